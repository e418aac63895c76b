import json
import re
import socket

import psutil
import pytest

from dashboard.server.embedded import unprivileged
from tests.installed.conftest import commit_all
from tests.support import processes, servers
from tests.support.waiting import eventually


def assert_serves_a_screen_and_its_files(web):
    screen = web.http.get("/server/")
    assert screen.status_code == 200
    files = re.findall(r'(?:href|src)="(/static/[^"]+)"', screen.text)
    assert files
    assert {web.http.get(file).status_code for file in files} == {200}


def assert_ctrl_c_leaves_no_process(web):
    family = psutil.Process(web.pid).children(recursive=True)
    assert web.stop() == 0
    assert not psutil.wait_procs(family, 10)[1]
    assert "Traceback" not in web.log


def test_the_installed_command_explores_a_repo_and_serves_its_pages(installed, tmp_path, hindsight, bank):
    (repo := tmp_path / "tiny").mkdir()
    (repo / "ledger.py").write_text('class Ledger:\n    """Keeps the books."""\n')
    (repo / "app.py").write_text("from ledger import Ledger\n\nbooks = Ledger()\n")
    commit_all(repo)
    here = {"program": [installed], "cwd": tmp_path, "env": processes.environment(tmp_path, hindsight)}
    explored = processes.command("explore", repo, "--bank", bank, "--json", **here)
    assert explored.returncode == 0, explored.stderr
    assert len(json.loads(explored.stdout)["pages"]) == 6
    assert "Keeps the books" in explored.stdout
    with processes.serve(**here) as web:
        assert_serves_a_screen_and_its_files(web)
        assert "Component map" in web.http.get(f"/banks/{bank}/", follow_redirects=True).text
        assert web.http.get("/templates/").status_code == 200
        assert_ctrl_c_leaves_no_process(web)


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_an_ordinary_user_gets_an_embedded_server_that_commands_share(installed, tmp_path, hindsight):
    """Root runs this as `nobody`. Only the download is spared, by borrowing the tests' installation."""
    folder = tmp_path / "user"
    install = servers.borrowed_installation(folder / "install", ["venv", "model"])
    env = processes.environment(folder, DASHBOARD_INSTALL_DIR=install)
    unprivileged.hand_over(folder)
    ordinary = unprivileged.command_prefix([folder, installed.with_name("python").resolve(), servers.INSTALL_DIR])
    here = {"program": [*ordinary, installed], "cwd": folder, "env": env}
    with processes.serve(**here) as web:
        waiting = web.http.get("/")
        assert (waiting.status_code, "hindsight" in servers.embedded_processes(folder / "data")) == (200, False)
        assert re.search("Unpacking|Starting", waiting.text)

        written = processes.command("page", "put", "notes", "Ports", input="The gateway listens on 8443.", **here)
        assert written.returncode == 0, written.stderr
        running = servers.embedded_processes(folder / "data")
        assert 0 not in {process.uids().effective for process in running.values()}
        eventually(lambda: "Ports" in web.http.get("/banks/notes/", follow_redirects=True).text)
        assert_ctrl_c_leaves_no_process(web)
    assert not servers.embedded_processes(folder / "data")


def test_runserver_migrates_and_serves(tmp_path, hindsight):
    env = processes.environment(tmp_path, hindsight)
    with processes.Process("runserver", "127.0.0.1:0", program=processes.MANAGE, env=env) as web:
        assert_serves_a_screen_and_its_files(web)
        assert_ctrl_c_leaves_no_process(web)


def test_a_port_in_use_is_named_before_anything_is_started(program):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = program.run("--port", port, "--no-browser")
    assert (done.returncode, f"Port {port} is already in use" in done.stderr) == (1, True)
    assert not (program.data / "hindsight").exists()
