"""The commands where a manager answers. The manager is a stand-in; the dashboard that it runs is real."""

import pytest

from tests.support import processes

both = pytest.mark.parametrize("manager", ["systemd", "launchd"])


@both
def test_it_is_started_restarted_with_new_settings_and_stopped(user, hindsight, manager):
    user.has(manager)
    user.use(hindsight)
    report = user.install()
    assert [report[name] for name in ("installed", "enabled", "running", "answering")] == [True] * 4
    assert user.run("status").stdout.startswith("The service is running.")
    first = user.manager.process()

    assert user.install(DASHBOARD_THREADS="3")["answering"]
    assert user.manager.process() != first
    assert user.manager.process().environ()["DASHBOARD_THREADS"] == "3"
    user.port = processes.free_port()
    assert user.install()["url"] == f"http://127.0.0.1:{user.port}/"

    user.manager.stop()
    assert "Start it with: " in user.report("status", status=1)["notes"][0]
    assert user.install()["running"]
    report = user.report("uninstall")
    assert [report[name] for name in ("installed", "enabled", "running", "answering")] == [False] * 4
    assert user.manager.process() is None


@both
def test_a_service_that_fails_at_start_is_a_failure(user, manager):
    user.has(manager)
    report = user.install(status=1, DASHBOARD_PROBE_URLS="not a URL")
    assert (report["installed"], report["running"], report["answering"]) == (True, False, False)
    assert report["notes"][0].startswith("It keeps failing. Its log says why: ")


def test_a_manager_that_reads_another_folder_is_told_nothing(user):
    user.has("systemd")
    (user.manager.state / "deaf").touch()
    error = user.install(status=1)["error"]
    assert error.startswith("The service is installed, but was not started. systemd does not read")
    assert user.manager.process() is None
