"""Two web processes and two workers on PostgreSQL and Redis. They share no folder, as if on four machines."""

import contextlib
import re
import sys

import httpx
import pytest

from tests.explorer.repos import SHOP, Repo
from tests.support import processes, services
from tests.support.waiting import eventually

PASSWORD = "plum-harbour-lantern"


class Team:
    def __init__(self, stack, folder, hindsight):
        self.stack, self.folder, self.hindsight = stack, folder, hindsight
        self.journal = folder / "journal"
        self.journal.touch()
        self.current_folder = folder / "current"
        self.current_folder.mkdir()
        self.redis_port, self.git_port = processes.free_port(), processes.free_port()
        self.start_redis()
        self.shared = {
            "DATABASE_URL": stack.enter_context(services.postgresql()),
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{self.redis_port}/0",
            "DASHBOARD_SECRET_KEY": "the same for every process of this test",
            "DASHBOARD_LOGIN": "true",
            "DASHBOARD_EXPLORE_HOSTS": f"127.0.0.1:{self.git_port}",
            "DJANGO_SETTINGS_MODULE": "tests.team.probe.settings",
            "PROBE_JOURNAL": self.journal,
        }
        # All at once, so that they race to migrate the empty database.
        self.webs = [stack.enter_context(processes.serve(env=self.env(f"web{n}"))) for n in (1, 2)]
        self.workers = [self.start_worker(f"worker{n}") for n in (1, 2)]
        for worker in self.workers:
            worker.wait_for("Worker ready")
        self.command("user", "add", "boss", "--role", "admin", "--password-stdin", input=PASSWORD)
        token = self.command("user", "token", "boss", "tests", "--role", "editor").strip()
        for web in self.webs:
            web.http.headers["Authorization"] = f"Bearer {token}"

    def env(self, name):
        return processes.environment(self.folder / name, self.hindsight, **self.shared)

    def command(self, *arguments, **options):
        done = processes.command(*arguments, env=self.env("terminal"), **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start_redis(self):
        self.redis = self.stack.enter_context(services.redis(self.folder, self.redis_port))

    def start_worker(self, name):
        return self.stack.enter_context(processes.Process("worker", env=self.env(name), cwd=self.current_folder))

    def submit(self, web, kind, gate=""):
        return self.webs[web].http.post("/probe/", data={"kind": kind, "gate": gate}).raise_for_status().json()["id"]

    def status(self, job):
        return self.webs[job % 2].http.get("/probe/").json()[str(job)]

    def pids(self, event, job):
        return [int(pid) for pid in re.findall(rf"^{event} {job} (\d+)$", self.journal.read_text(), re.M)]


@pytest.fixture(scope="module")
def team(tmp_path_factory, hindsight):
    with contextlib.ExitStack() as stack:
        yield Team(stack, tmp_path_factory.mktemp("team"), hindsight)


def test_a_session_from_one_web_process_holds_on_the_other(team):
    first, second = (web.url for web in team.webs)
    with httpx.Client(trust_env=False, timeout=60) as browser:
        csrf = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(f"{first}/login/").text)[1]
        browser.post(f"{second}/login/", data={"username": "boss", "password": PASSWORD, "csrfmiddlewaretoken": csrf})
        assert "Added boss as admin" in browser.get(f"{first}/audit/").text


def test_jobs_from_both_run_once_each_on_the_workers_and_two_beats_run_a_periodic_task_once(team):
    jobs = [team.submit(number % 2, "free") for number in range(20)]
    eventually(lambda: all(team.status(job) == "done" for job in jobs))
    assert all(len(team.pids("began", job)) == 1 for job in jobs)
    assert {pid for job in jobs for pid in team.pids("began", job)} <= {worker.pid for worker in team.workers}
    assert len(eventually(lambda: team.pids("hourly", 0))) == 1
    # Beat has run by now, and keeps its schedule in memory.
    assert list(team.current_folder.iterdir()) == []


def test_a_repo_explored_by_url_on_a_worker_is_read_and_searched_on_the_other_web_process(team, hindsight, bank):
    shop = Repo(team.folder / "shop", SHOP)
    shop.git("update-server-info")
    (team.folder / "shop.git").symlink_to(shop.path / ".git")
    files = ["-m", "http.server", "--bind", "127.0.0.1", "--directory", team.folder, team.git_port]
    first, second = (web.http for web in team.webs)
    with processes.Process(*files, program=[sys.executable], env={}) as git:
        git.answers_at(team.git_port)
        assert first.post("/explore/", data={"repo": str(shop.path), "bank": bank}).status_code != 302
        assert first.post("/explore/", data={"repo": f"{git.url}/shop.git", "bank": bank}).status_code == 302
        eventually(lambda: not {"queued", "running"} & set(second.get("/probe/").json().values()))
    assert "Core concepts" in second.get(f"/banks/{bank}/", follow_redirects=True).text

    def found():
        answer = second.get("/search/", params={"q": "Ledger", "bank": bank}, headers={"Accept": "application/json"})
        return "Core concepts" in {result["title"] for result in answer.json()["results"]}

    eventually(found)


def test_a_job_sent_while_redis_is_down_is_not_lost(team):
    team.redis.stop()
    job = team.submit(0, "free")
    team.start_redis()
    eventually(lambda: team.status(job) == "done", 180)
    assert len(team.pids("began", job)) == 1
    assert [worker.popen.poll() for worker in team.workers] == [None, None]


def test_when_a_worker_is_killed_mid_job_no_job_is_lost_or_done_twice(team):
    gate = team.folder / "gate"
    # The second worker is replaced, so that both kinds of job are sure to be on the one that dies.
    victim = team.workers[0]
    team.workers.pop().stop()
    free, paid = (team.submit(web, kind, gate) for web, kind in enumerate(["free", "paid"]))
    eventually(lambda: team.pids("began", free) == team.pids("began", paid) == [victim.pid])
    survivor = team.start_worker("worker3")
    survivor.wait_for("Worker ready")
    others = [team.submit(number % 2, "free", gate) for number in range(4)]
    eventually(lambda: all(team.pids("began", job) for job in others))

    victim.popen.kill()
    victim.popen.wait()
    gate.touch()
    eventually(lambda: all(team.status(job) == "done" for job in [free, *others]), 180)
    assert all(team.pids("ended", job) == [survivor.pid] for job in [free, *others])
    # Paid work is never started again by itself: it is shown as interrupted.
    assert (team.status(paid), team.pids("began", paid), team.pids("ended", paid)) == ("interrupted", [victim.pid], [])
    assert survivor.stop() == 0
    assert not any("Traceback" in web.log for web in team.webs)
