"""Adding repos while the real embedded server is still being installed."""

import contextlib
import re
import shutil

import httpx

from dashboard.server.embedded import locks
from tests.explorer.repos import SHOP, Repo
from tests.support import servers
from tests.support.waiting import eventually

JSON = {"Accept": "application/json"}


@contextlib.contextmanager
def visit(web):
    with httpx.Client(base_url=web.url, trust_env=False, timeout=120) as http:
        http.headers["X-CSRFToken"] = http.get("/explore/").cookies["hindsight_dashboard_csrf"]
        yield http


def test_pages_are_read_during_the_install_and_published_after_a_restart_and_a_failure(program, proxy, tmp_path):
    # More repos than workers, so one that waited in a worker would keep the last from being read.
    repos = [Repo(tmp_path / name, SHOP) for name in ("shop", "till", "vault")]
    install = servers.borrowed_installation(tmp_path / "install", ["venv", "postgres"])
    proxy.status(404)
    program.env |= {"DASHBOARD_INSTALL_DIR": str(install), "HF_ENDPOINT": proxy.url, "DASHBOARD_EXPLORE_WORKERS": "1"}

    with locks.take(install / "install.lock"):
        web = program.serve()
        with visit(web) as http:
            eventually(lambda: "Hindsight is being installed" in http.get("/explore/").text)
            added = http.post("/explore/", data={"repo": list(map(str, repos)), "max_facts": 0}, headers=JSON)
            runs = [f"/explore/runs/{each['id']}/" for each in added.json()["explorations"]]
            eventually(lambda: http.get("/explore/runs/").text.count("Waiting for Hindsight<") == 3, 120)
            assert "Read the wiki" in http.get(runs[0]).text
            page = http.get(f"{runs[0]}pages/1/").text
            assert "Prices baskets" in page and "Hindsight is being installed" in page
            assert "Ledger" in http.get(re.search(r'rel="next" href="([^"]+)"', page)[1]).text
            assert f"{runs[0]}pages/1/" in http.get("/banks/coding-agent::shop/").text
            http.post(runs.pop().replace("/explore/runs/", "/jobs/") + "cancel/")
        assert re.search(r"\[0:\d\d\] Waiting for another process", web.log.read_text())
        web.terminate()
        web.wait(90)

    web = program.serve()
    with visit(web) as http:
        eventually(lambda: "Hindsight could not start" in http.get(runs[0]).text, 120)
        assert "Try again" in http.get("/explore/server/").text
        assert "Prices baskets" in http.get(f"{runs[0]}pages/1/").text
        eventually(lambda: "Hindsight could not start. The model" in web.log.read_text())

        shutil.rmtree(install / "model", ignore_errors=True)
        (install / "model").symlink_to(servers.INSTALL_DIR / "model")
        shutil.copy(servers.INSTALL_DIR / "model.done", install)
        http.post("/server/retry/")

        eventually(lambda: all(http.get(run, headers=JSON).json()["status"] == "done" for run in runs), 300)
        published = re.search(r'It is published: <a href="([^"]+)"', http.get(f"{runs[0]}pages/1/").text)[1]
        assert "Prices baskets" in http.get(published).text
        assert not http.get("/explore/server/").text.strip()
        assert http.get("/banks/coding-agent::vault/").status_code == 404
    assert "Hindsight is ready." in web.log.read_text() and "Traceback" not in web.log.read_text()
