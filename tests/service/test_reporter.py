"""The reporter as a service. The team's dashboard is a receiver on loopback; the reporter is real."""

import json
import plistlib
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from tests.service.stand_in import unit_command
from tests.service.test_unit import assert_sigterm_ends_it_cleanly, environment_of, linux_only
from tests.support import loopback, processes
from tests.support.services import executable
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow
TOKEN = "hsd_for-reports"


class Receiver(loopback.Handler):
    def do_POST(self):
        report = json.loads(self.read_body())
        if self.server.is_down:
            return self.reply(503, b"{}")
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply(401, b'{"error": "The token is unknown."}')
        self.server.reports.append(report)
        return self.reply(200, b'{"person": "dev", "machine": "laptop"}')


@pytest.fixture
def team(user):
    user.env["DASHBOARD_REPORT_TOKEN"] = TOKEN
    server = loopback.Server(Receiver)
    server.reports, server.is_down = [], False
    yield server
    server.close()


@linux_only
def test_the_unit_verifies_and_its_command_reports_with_nothing_but_its_settings(user, team):
    unneeded = {"HINDSIGHT_API_TOKEN": "secret", "DASHBOARD_SECRET_KEY": "secret", "HINDSIGHT_API_LLM_API_KEY": "x"}
    report = user.report(
        "install", "--report", team.url + "/", "--machine", "build $box", CURSOR_PLUGIN_DATA="state", **unneeded
    )
    assert (report["url"], report["enabled"], report["running"], len(team.reports)) == (team.url, True, False, 1)
    assert (report["notes"][0], user.unit.exists()) == ("Reported as dev on laptop.", False)
    found = environment_of(report)
    assert (found["CURSOR_PLUGIN_DATA"], set(unneeded) & set(found)) == (f"{user.folder}/state", set())
    holders = [
        (str(path), path.stat().st_mode & 0o777) for path, text in user.files().items() if TOKEN in text.decode()
    ]
    assert (holders, TOKEN in json.dumps(report)) == ([(f"{user.data}/reporter-settings.sh", 0o600)], False)

    (runtime := user.folder / "runtime").mkdir(0o700)
    verify = [executable("systemd-analyze"), "--user", "verify", user.reporter.unit]
    done = subprocess.run(verify, env={"HOME": user.home, "XDG_RUNTIME_DIR": runtime}, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")

    with processes.Process(program=unit_command(user.reporter.unit), env={}, cwd="/") as reporter:
        eventually(lambda: len(team.reports) == 2, 120, "the service's own report")
        assert_sigterm_ends_it_cleanly(reporter)
    assert (team.reports[1]["machine"], team.reports[1]["repeats"]) == (team.reports[0]["machine"], True)
    assert team.reports[1]["machine"]["name"] == "build $box"
    assert not (user.data / "hindsight").exists()


def test_it_installs_while_the_dashboard_is_down_and_status_tells_how_reports_go(user, team):
    user.has("launchd")
    team.is_down = True
    report = user.report("install", "--report", team.url)
    assert (report["running"], "503" in report["last_error"], "unproven" in report["notes"][0]) == (True, True, True)
    agent = user.home / "Library/LaunchAgents/local.hindsight-dashboard-reporter.plist"
    assert plistlib.loads(agent.read_bytes())["StandardErrorPath"] == str(user.data / "reporter.log")
    done = user.run("status")
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "The reporter is running.")
    assert "failed (503)" in done.stdout

    team.is_down = False
    (user.folder / "token").write_text(TOKEN)
    user.report("install", "--report", team.url, DASHBOARD_REPORT_TOKEN="", DASHBOARD_REPORT_TOKEN_FILE="token")
    assert [each["repeats"] for each in team.reports][-2:] == [False, True]
    report = user.report("status")
    assert (report["installed"], report["reporter"]["last_error"]) == (False, None)

    yesterday = (datetime.now(UTC) - timedelta(days=1)).isoformat()
    (user.data / "last-report.json").write_text(json.dumps({"at": yesterday, "url": team.url}))
    assert "sent nothing lately" in user.report("status", "--report", status=1)["notes"][0]
    assert user.report("uninstall", "--report", team.url)["changed"][0] == str(agent)
    assert user.reporter.process() is None


def test_the_two_services_are_independent_and_a_plain_uninstall_removes_both(user, team):
    assert "DASHBOARD_REPORT_TOKEN" not in environment_of(user.install())
    before = user.files()
    user.report("install", "--report", team.url)
    assert user.files().items() > before.items()
    user.report("uninstall", "--report")
    assert user.files() == before
    user.report("install", "--report", team.url)
    report = user.report("uninstall")
    assert (len(report["changed"]), len(report["reporter"]["changed"]), user.files()) == (2, 2, {})


@pytest.mark.parametrize(
    ("arguments", "token", "message"),
    [
        ([], "", "Set DASHBOARD_REPORT_TOKEN"),
        ([], "hsd_wrong", "The token is unknown."),
        (["--port", "8000"], TOKEN, "goes with none of"),
        (["--report", ""], TOKEN, "needs the address"),
    ],
)
def test_bad_input_installs_nothing(user, team, arguments, token, message):
    error = user.report("install", "--report", team.url, *arguments, status=1, DASHBOARD_REPORT_TOKEN=token)["error"]
    assert (message in error, user.files(), team.reports) == (True, {}, [])
