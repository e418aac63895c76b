"""Three home folders with the real Cursor hooks report to one running dashboard that has login on."""

import contextlib
import json
import re
import sys

import httpx

from tests.access.conftest import PASSWORD
from tests.alerts.webhook import Webhook
from tests.program import Program
from tests.repos.machines import Computer
from tests.repos.test_real_cursor import Cursor
from tests.support.waiting import eventually


class Laptop:
    def __init__(self, stack, folder, database, token, clone):
        self.program = stack.enter_context(Program(folder, database))
        self.program.env["DASHBOARD_REPORT_TOKEN"] = token
        computer = Computer(folder)
        repo = computer.repo(clone[0])
        computer.git(repo, "remote", "add", "origin", clone[1])
        self.cursor = Cursor(computer, repo)

    def install(self, url, token):
        self.cursor.configure(url, token)
        self.cursor.run([sys.executable, "-m", "hindsight_cursor.cli", "init", "--no-mcp"])


def signed_in(url):
    web = httpx.Client(base_url=url, trust_env=False, timeout=120)

    def post(screen, action, **fields):
        csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', web.get(screen).text)[1]
        assert web.post(action, data=fields | {"csrfmiddlewaretoken": csrf}).status_code == 302

    post("/login/", "/login/", username="lead", password=PASSWORD)
    return web, post


def test_the_lead_learns_whose_memory_is_broken_and_when_it_works_again(program, tenant, tmp_path, _migrated):
    clones = {
        "dev-1": ("src/shop", "git@example.com:acme/shop.git"),
        "dev-2": ("work/shop", "https://dev:remote-secret@example.com/acme/shop"),
        "dev-3": ("shop-clone", "ssh://git@example.com/Acme/shop.git"),
    }
    program.run("user", "add", "lead", "--role", "admin", "--password-stdin", input=PASSWORD)
    url = program.use(tenant).serve(DASHBOARD_LOGIN="true").url
    web, post = signed_in(url)

    def rows():
        agents = web.get("/repos/", headers={"Accept": "application/json"}).json()["agents"]
        return sorted((row["person"] or "", row["repo"], row["verdict"]) for row in agents)

    with contextlib.ExitStack() as stack:
        stack.callback(web.close)
        webhook, laptops = stack.enter_context(Webhook()), {}
        post("/alerts/", "/alerts/add/", address=webhook.url)
        for name, clone in clones.items():
            program.run("user", "add", name)
            token = program.run("user", "token", name, "laptop", "--role", "reporter").stdout.strip()
            laptops[name] = laptop = Laptop(stack, tmp_path / name, _migrated, token, clone)
            laptop.install(tenant.url, "a-wrong-key" if name == "dev-2" else tenant.token)
            laptop.cursor.session(f"{name}-first")

        preview = laptops["dev-2"].program.run("status", "--report", url, "--dry-run").stdout
        assert [agent["verdict"] for agent in json.loads(preview)["agents"]] == ["failing"]
        assert not re.search(f"a-wrong-key|hsd_|remote-secret|(?i:refunds)|{tmp_path}", preview)
        for name in ("dev-1", "dev-3"):
            sent = laptops[name].program.run("status", "--report", url)
            assert (sent.returncode, f"as {name} on" in sent.stdout) == (0, True), sent.stderr
            assert not (laptops[name].program.data / "embedded").exists()
        watcher = laptops["dev-2"].program.start("status", "--report", url, "--watch")

        expected = [("dev-1", "shop", "healthy"), ("dev-2", "shop", "failing"), ("dev-3", "shop", "healthy")]
        eventually(lambda: rows() == expected, 120, "each report to be checked")
        alert = webhook.wait_for("rejected the plugin's token")
        assert "dev-2" in alert["title"]
        assert "hindsightApiToken" in alert["message"]
        assert web.get(re.search(r"/team/machines/\d+/", alert["message"])[0]).status_code == 200

        laptops["dev-2"].cursor.configure(tenant.url, tenant.token)
        laptops["dev-2"].cursor.session("dev-2-second")
        eventually(lambda: {verdict for *_, verdict in rows()} == {"healthy"}, 120, "the watcher to report the mend")
        assert len(webhook.messages) == 1
        watcher.terminate()
        assert watcher.wait(60) == 0
