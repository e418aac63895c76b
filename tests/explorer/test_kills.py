"""A real dashboard process with its workers, ended in the middle of a paid exploration."""

import signal

import httpx
import psutil
import pytest

from tests.explorer import agents
from tests.explorer.scripted import FIVE, Reply, asked, one_claim_a_page
from tests.support.waiting import eventually


class Dashboard:
    def __init__(self, program):
        self.process = program.serve()
        self.http = httpx.Client(base_url=self.process.url, trust_env=False, timeout=120)
        self.http.get("/explore/")

    def post(self, url, **fields):
        return self.http.post(url, data=fields, headers={"X-CSRFToken": self.http.cookies["hindsight_dashboard_csrf"]})

    def ended(self, url):
        def report():
            found = self.http.get(url, headers={"Accept": "application/json"}).json()
            return found["status"] not in ("queued", "running") and found

        return eventually(report)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def midway(program, hindsight, scripted, shop):
    """Claude Code has finished two pages and waits for its model on the third."""
    program.use(hindsight).env |= agents.environment("claude", scripted.url, program.home)
    scripted.script = lambda request, number: one_claim_a_page(request, number) if number < 2 else Reply(hang=True)
    dashboard = Dashboard(program)
    url = dashboard.post("/explore/", repo=str(shop), runner="claude", dry_run="on").headers["Location"]
    eventually(lambda: len(scripted.requests) == 3, what="the third page to be started")
    assert agents.running(program.home)
    return dashboard, url


def test_a_killed_worker_leaves_no_agent_running_and_nothing_is_paid_twice(midway, program, scripted):
    dashboard, url = midway
    started = psutil.Process(dashboard.process.pid).children(recursive=True)

    dashboard.process.send_signal(signal.SIGKILL)
    dashboard.process.wait()

    eventually(lambda: not agents.running(program.home), 20, "the agent to end")
    eventually(lambda: not any(map(is_alive, started)), 20, "the dashboard's children to end")
    dashboard = Dashboard(program)
    report = dashboard.ended(url)
    assert (report["status"], report["spend"]["responses"], len(scripted.requests)) == ("interrupted", 2, 3)

    scripted.script = one_claim_a_page
    resumed = dashboard.ended(dashboard.post(f"{url}again/").headers["Location"])

    assert [asked(request)[0] for request in scripted.requests] == [*FIVE[:3], *FIVE[2:]]
    assert (resumed["status"], resumed["claims"]["carried"], resumed["claims"]["kept"]) == ("done", 2, 3)
    assert not list(program.tmp.glob("hindsight-explore-*"))


def test_a_crash_or_a_cancel_ends_the_exploration_and_its_agent_but_not_the_dashboard(midway, program, scripted):
    dashboard, url = midway
    (exploring,) = (each for each in psutil.Process(dashboard.process.pid).children() if "-P" in each.cmdline())

    exploring.kill()

    report = dashboard.ended(url)
    assert (report["status"], report["spend"]["responses"]) == ("failed", 2)
    assert "ended unexpectedly" in report["error"]
    eventually(lambda: not agents.running(program.home), 20, "the agent to end")

    resumed = dashboard.post(f"{url}again/").headers["Location"]
    eventually(lambda: len(scripted.requests) == 4)
    dashboard.post(resumed.replace("/explore/runs/", "/jobs/") + "cancel/")

    assert dashboard.ended(resumed)["status"] == "cancelled"
    assert not agents.running(program.home)
