"""One embedded server, taken through its life. A start takes 20 s, so these tests share it and run in order."""

import contextlib
import os
import socket
import sys
from types import SimpleNamespace

import httpx
import psutil
import pytest

from dashboard.server.embedded import Embedded
from tests.support import processes, servers
from tests.support.servers import Server, embedded_processes
from tests.support.waiting import eventually

HOLD = """
import sys, time, pathlib
from dashboard.server.embedded import Embedded
print("ready at", Embedded(pathlib.Path(sys.argv[1])).wait().url, flush=True)
time.sleep(900)
"""
KEYS = {"OPENAI_API_KEY": "sk-lying-around", "HINDSIGHT_API_LLM_API_KEY": "sk-also-lying-around"}


@pytest.fixture(scope="module")
def life(tmp_path_factory, hindsight):
    """The first start is killed halfway through installing, in a folder that only its owner may enter."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    data = closed / "my data"
    install = servers.borrowed_installation(closed / "install", ["model"])
    env = servers.BASE_ENV | KEYS | {"DASHBOARD_INSTALL_DIR": str(install)}
    handle = Embedded(data, env=env)
    steps = []
    try:
        handle.start()
        eventually((install / "venv/bin/python").exists)
        embedded_processes(data)["supervisor"].kill()
        interrupted = not (install / "venv.done").exists()
        first = handle.wait(steps.append)
        yield SimpleNamespace(handle=handle, data=data, env=env, first=first, steps=steps, interrupted=interrupted)
    finally:
        handle.release()


@contextlib.contextmanager
def connected(life):
    status = life.handle.wait()
    with contextlib.closing(Server(status.url, status.token)) as server:
        yield server


def remember(life, document_id):
    with connected(life) as server:
        server.retain("kept", f"The note {document_id} must survive.", document_id=document_id)


def remembered(life):
    with connected(life) as server:
        return {document["id"] for document in server.api("GET", "kept", "/documents")["items"]}


def test_an_interrupted_install_is_finished_and_tells_its_progress(life):
    assert life.interrupted
    assert life.steps[-1].startswith("Starting Hindsight")
    assert any(step.startswith("Installing Hindsight") for step in life.steps)
    assert httpx.get(f"{life.first.url}/version", trust_env=False).json()["api_version"].startswith("1.2")


def test_it_listens_on_loopback_only_and_wants_its_token(life):
    running = embedded_processes(life.data)
    sockets = [each for name in ("hindsight", "postgres") for each in running[name].net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    assert httpx.get(f"{life.first.url}/v1/default/banks", trust_env=False).status_code == 401
    assert life.handle.token_file.stat().st_mode & 0o777 == 0o600
    assert not any(life.first.token in " ".join(process.cmdline()) for process in running.values())


def test_the_database_never_runs_as_root_and_no_folder_was_opened_for_it(life):
    assert embedded_processes(life.data)["postgres"].uids().effective != 0
    assert life.data.parent.stat().st_mode & 0o777 == 0o700


def test_a_key_in_the_environment_does_not_turn_a_model_on(life):
    assert not set(KEYS.values()) & set(embedded_processes(life.data)["hindsight"].environ().values())
    remember(life, "first")
    with connected(life) as server:
        assert server.http.post("/v1/default/banks/kept/reflect", json={"query": "Why?"}).status_code == 400


@pytest.mark.parametrize("victim", ["postgres", "supervisor"])
def test_it_comes_back_at_the_same_address_with_its_data_after_a_kill(life, victim):
    remember(life, victim)
    before = embedded_processes(life.data)
    before[victim].kill()
    eventually(lambda: life.handle.status().phase != "ready")
    assert life.handle.wait().url == life.first.url
    assert victim in remembered(life)
    assert not {process.pid for process in before.values() if process is not before["supervisor"]} & {
        process.pid for process in embedded_processes(life.data).values()
    }


def test_processes_share_it_and_it_ends_with_the_last_even_if_that_is_killed(life, tmp_path):
    remember(life, "shared")
    pid = embedded_processes(life.data)["hindsight"].pid
    env = life.env | {"HOME": str(tmp_path)}
    with processes.Process("-c", HOLD, life.data, program=[sys.executable], env=env) as other:
        assert other.wait_for(r"ready at (\S+)\n")[1] == life.first.url
        life.handle.release()
        assert httpx.get(f"{life.first.url}/health", trust_env=False).status_code == 200
        assert embedded_processes(life.data)["hindsight"].pid == pid
        other.popen.kill()
    eventually(lambda: not embedded_processes(life.data))

    # Meanwhile a stranger has taken its port, and another process has the database's old id.
    (life.data / "hindsight/database/postmaster.pid").write_text(f"{os.getpid()}\n")
    with socket.create_server(("127.0.0.1", httpx.URL(life.first.url).port)):
        again = life.handle.wait()
    assert (again.url != life.first.url, again.token) == (True, life.first.token)
    assert "shared" in remembered(life)
    life.handle.release()
    assert not embedded_processes(life.data)
