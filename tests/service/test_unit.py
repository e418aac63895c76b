"""What `service install` writes where no manager answers, and that its command line works."""

import json
import os
import plistlib
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.installed.conftest import installed, source  # noqa: F401
from tests.service.conftest import ODD
from tests.service.stand_in import unit_command
from tests.support import processes, servers
from tests.support.services import executable
from tests.support.waiting import eventually

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="It runs the real command, which picks systemd.")


def run_unit(user):
    """With nothing of the installing shell: neither its environment nor its folder."""
    return processes.Process(program=unit_command(user.unit), env={}, cwd="/")


def environment_of(report):
    show = [sys.executable, "-c", "import json, os; print(json.dumps(dict(os.environ)))"]
    return json.loads(subprocess.check_output([*report["command"][:2], *show], env={}))


def assert_sigterm_ends_it_cleanly(web):
    family = psutil.Process(web.pid).children(recursive=True)
    web.popen.send_signal(signal.SIGTERM)
    assert web.popen.wait(120) == 0
    assert not psutil.wait_procs(family, 10)[1]
    assert "Traceback" not in web.log


@linux_only
def test_systemd_accepts_the_unit_and_reads_the_same_words(user):
    analyze, config = executable("systemd-analyze"), user.folder / "config folder"
    (runtime := user.folder / "runtime").mkdir(0o700)
    env = {"HOME": str(user.home), "XDG_CONFIG_HOME": str(config), "XDG_RUNTIME_DIR": str(runtime)}
    # The real systemctl, for which no manager listens in that folder.
    user.program = processes.PROGRAM
    report = user.install(PATH=str(Path(executable("systemctl")).parent), **env)
    unit = config / "systemd/user/hindsight-dashboard.service"
    assert (report["file"], report["manager_answers"]) == (str(unit), False)

    def call(*words, **more):
        done = subprocess.run(words, env=env | more, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert call(analyze, "--user", "verify", unit) == (0, "")
    _, dump = call(analyze, "--user", "verify", "default.target", SYSTEMD_LOG_LEVEL="debug")
    assert re.search(r"Wants: hindsight-dashboard\.service", dump)
    _, dump = call(analyze, "--user", "verify", unit, SYSTEMD_LOG_LEVEL="debug")
    [line] = re.findall(r"Command Line: (/bin/sh .*)", dump)
    # It prints the words quoted for a shell. $$ becomes $ only when it runs them.
    words = subprocess.check_output(["/bin/sh", "-c", f"printf '%s\\n' {line}"], text=True).splitlines()
    assert [word.replace("$$", "$") for word in words] == report["command"]
    assert words[1] == f"{user.data}/service-settings.sh".replace("$", "$$")


def test_without_a_manager_it_is_enabled_and_said_not_to_run_and_its_command_serves(user, hindsight, bank):
    user.use(hindsight)
    hindsight.client.banks.create(bank)
    done = user.run("install", "--port", user.port)
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "The service is installed, but not running.")
    assert "systemctl --user start hindsight-dashboard.service" in done.stdout
    report = user.report("status", status=1)
    assert [report[name] for name in ("installed", "enabled", "running", "answering")] == [True, True, False, False]
    assert report["command"] == unit_command(user.unit)

    with run_unit(user) as web:
        assert web.url + "/" == report["url"]
        assert web.http.get(f"/banks/{bank}/", follow_redirects=True).status_code == 200
        assert (user.data / "static").is_dir()
        assert hindsight.token not in " ".join(psutil.Process(web.pid).cmdline())
        report = user.report("status", status=1)
        assert (report["running"], report["answering"], "by hand" in report["notes"][0]) == (False, True, True)
        before = user.files()
        assert "in use by a dashboard that was started by hand" in user.install(status=1)["error"]
        assert user.files() == before
        assert "still answers" in user.report("uninstall")["notes"][-1]
        assert_sigterm_ends_it_cleanly(web)


def test_sigterm_to_the_dashboard_alone_shuts_the_embedded_database_down(user, hindsight):
    user.install(DASHBOARD_DATA_DIR=str(data := user.folder / "my data"))
    with run_unit(user) as web:
        eventually(lambda: '"ready"' in "".join(f.read_text() for f in data.glob("hindsight/state.json")), 300)
        assert_sigterm_ends_it_cleanly(web)
    assert not servers.embedded_processes(data)
    assert "database system is shut down" in (data / "hindsight/postgres.log").read_text()


@linux_only
@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_the_service_of_an_installed_wheel_needs_no_checkout(user, installed, hindsight):  # noqa: F811
    user.use(hindsight)
    user.program = [installed]
    del user.env["PYTHONPATH"]
    assert Path(user.install()["command"][2]).parent == installed.parent
    with run_unit(user) as web:
        assert web.http.get("/server/").status_code == 200
        assert_sigterm_ends_it_cleanly(web)


@pytest.mark.parametrize("manager", ["systemd", "launchd"])
def test_settings_are_carried_over_and_secrets_are_in_one_private_file(user, manager):
    user.has(manager, answering=False)
    secret = f"secret {ODD} `id`\nsecond line"
    settings = {"HINDSIGHT_API_LLM_API_KEY": secret, "HINDSIGHT_API_LLM_LITELLMROUTER_CONFIG": "{}", "AWS_REGION": "x"}
    settings |= {"https_proxy": "http://me:secret@proxy.invalid", "DASHBOARD_PROBE_URLS": ""}
    (user.folder / "token").write_text("secret")
    relative = {"HINDSIGHT_API_TOKEN_FILE": "token", "DASHBOARD_EXPLORE_FOLDERS": "src, ~/work"}
    others = {"ANTHROPIC_API_KEY": "secret", "UNRELATED": "secret", "PATH": f"{user.bin}::bin:/usr/bin"}
    arguments = ["install", "--port", user.port, "--keep", "AWS_REGION", "--api-url", "hindsight.invalid:8888/"]
    done = user.run(*arguments, **settings, **relative, **others)
    report = user.report("status", status=1)

    found = environment_of(report)
    assert {name: found[name] for name in settings} == settings
    assert [found[name] for name in relative] == [f"{user.folder}/token", f"{user.folder}/src,{user.home}/work"]
    assert (found["DASHBOARD_DATA_DIR"], found["PATH"]) == (str(user.data), f"{user.bin}:/usr/bin")
    assert not {"ANTHROPIC_API_KEY", "UNRELATED"} & set(found)
    assert "Not taken over: ANTHROPIC_API_KEY." in done.stdout
    assert report["command"][-2:] == ["--api-url", "http://hindsight.invalid:8888"]

    assert "secret" not in (done.stdout + done.stderr + json.dumps(report)).replace(str(user.folder), "")
    holders = [path for path, content in user.files().items() if b"second line" in content or b"me:secret" in content]
    assert [(str(path), path.stat().st_mode & 0o777) for path in holders] == [(report["settings_file"], 0o600)]


def test_the_key_of_the_model_that_explores_is_carried_over(user):
    found = environment_of(user.install(DASHBOARD_EXPLORE_MODEL="openai:m", OPENAI_API_KEY="a", ANTHROPIC_API_KEY="b"))
    assert (found["OPENAI_API_KEY"], "ANTHROPIC_API_KEY" in found) == ("a", False)


def test_the_launchd_agent_runs_from_login_and_after_a_failure(user):
    user.has("launchd", answering=False)
    report = user.install()
    agent = plistlib.loads((user.home / "Library/LaunchAgents/local.hindsight-dashboard.plist").read_bytes())
    assert (agent["RunAtLoad"], agent["KeepAlive"], agent["ExitTimeOut"]) == (True, {"SuccessfulExit": False}, 90)
    assert agent["ProgramArguments"][1] == str(user.data / "service-settings.sh")
    assert (report["enabled"], report["running"], "launchctl bootstrap" in report["notes"][1]) == (True, False, True)


def test_installing_again_changes_only_what_differs_and_uninstalling_leaves_the_data(user):
    assert user.report("uninstall")["changed"] == []
    assert user.report("status", status=1)["installed"] is False
    first = user.install(DASHBOARD_THREADS="4")
    assert first["changed"] == [first["file"], first["settings_file"]]
    assert user.install(DASHBOARD_THREADS="4")["changed"] == []
    assert user.install()["changed"] == [first["settings_file"]]
    assert "DASHBOARD_THREADS" not in environment_of(first)

    moved = user.install(DASHBOARD_DATA_DIR="moved")
    assert (moved["settings_file"], os.path.exists(first["settings_file"])) == (
        f"{user.folder}/moved/service-settings.sh",
        False,
    )
    assert user.report("uninstall")["changed"] == [moved["file"], moved["settings_file"]]
    assert not [path for path in (user.home / ".config").rglob("*") if not path.is_dir()]
    assert (user.folder / "moved/dashboard.sqlite3").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--port", "0"], "needs a fixed --port"),
        (["--port", "70000"], "needs a fixed --port"),
        (["--api-url", "http://me:secret@hindsight.invalid"], "must not hold a user name or password"),
        (["--keep", "KEY=secret"], "takes the name of a variable"),
    ],
)
def test_bad_input_changes_nothing(user, arguments, message):
    error = user.install(*arguments, status=1)["error"]
    assert (message in error, "secret" in error, user.files()) == (True, False, {})


def test_a_port_that_another_program_holds_is_named(user):
    with socket.create_server(("127.0.0.1", user.port)):
        assert f"Port {user.port} is already in use by another program" in user.install(status=1)["error"]
    assert user.files() == {}


def test_a_folder_that_cannot_be_made_is_named(user):
    (user.home / ".config").write_text("")
    assert f"Cannot change {user.home}/.config" in user.install(status=1)["error"]
    assert not list(user.data.glob("service*"))


def test_status_names_a_lost_file_and_a_unit_that_is_not_ours(user):
    os.unlink(user.install()["settings_file"])
    assert "service-settings.sh is gone" in user.report("status", status=1)["notes"][0]
    user.unit.write_text(f"[Service]\nExecStart=/bin/sh {user.bin}/systemctl --host localhost --port 1\n")
    assert "is not as it was written" in user.report("status", status=1)["notes"][0]
    assert user.report("uninstall")["changed"] == [str(user.unit)]
