"""`status` as a user runs it."""

import json

import httpx

from tests.repos.machines import Computer, verdicts
from tests.support.waiting import eventually


def test_offline_needs_no_server_and_exits_1_on_a_failure(program, computer, proxy):
    computer.unpack("unified-401")
    done = program.use(proxy).run("status", "--home", computer.home, "--tmp", computer.tmp, "--offline", "--json")
    [agent] = json.loads(done.stdout)["agents"]
    assert (agent["repo"], agent["bank"], agent["verdict"]) == ("shop", "coding-agent::shop", "failing")
    assert "apiToken" in agent["fix"]
    assert (done.returncode, done.stderr, proxy.requests) == (1, "", [])


def test_a_home_that_is_not_there_is_an_error(program):
    done = program.run("status", "--home", program.folder / "nowhere", "--offline")
    assert done.returncode == 1
    assert "is not a folder" in done.stderr


def test_a_server_that_is_down_still_gives_what_the_files_say(program, computer, proxy):
    computer.unpack("cursor-success", proxy.url)
    proxy.down()
    done = program.use(proxy).run("status", "--home", computer.home)
    assert done.returncode == 1
    assert "1 unconfirmed" in done.stdout
    assert "The banks could not be read" in done.stderr


def test_the_running_dashboard_notices_hooks_by_itself_and_answers_as_the_command_does(program, tenant):
    url = program.use(tenant).serve().url

    def listed():
        return httpx.get(f"{url}/repos/", headers={"accept": "application/json"}, trust_env=False, timeout=90).json()

    assert listed()["agents"] == []
    tenant.fill(Computer(program.folder).unpack("cursor-success", tenant.url))
    eventually(lambda: verdicts(listed()) == [("shop", "cursor", "healthy")], 120, "the scan to see the hooks")
    done = program.run("status", "--json")
    assert (done.returncode, json.loads(done.stdout)["agents"]) == (0, listed()["agents"])
