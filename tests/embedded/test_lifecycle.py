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
from dashboard.server.embedded.model_choice import NO_MODEL, ModelChoice
from tests.program import Program
from tests.support import processes, servers
from tests.support.model import NAME, Model, ModelServer
from tests.support.servers import Server, embedded_processes
from tests.support.waiting import eventually

HOLD = """
import sys, time, pathlib
from dashboard.server.embedded import Embedded
print("ready at", Embedded(pathlib.Path(sys.argv[1])).wait().url, flush=True)
time.sleep(900)
"""
KEYS = {"OPENAI_API_KEY": "sk-lying-around", "HINDSIGHT_API_LLM_API_KEY": "sk-also-lying-around"}
MODEL_KEY = "sk-typed-into-the-form"


@pytest.fixture(scope="module")
def life(tmp_path_factory, hindsight):
    """The first start is killed halfway through installing, in a folder that only its owner may enter."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    data = closed / "my data"
    install = servers.borrowed_installation(closed / "install", ["model"])
    env = (
        servers.BASE_ENV
        | KEYS
        | {"DASHBOARD_INSTALL_DIR": str(install), "HINDSIGHT_API_MAINTENANCE_START_JITTER_SECONDS": "0"}
    )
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


@pytest.fixture(scope="module")
def provider():
    """A scripted model of this module's own, since the test call has no marker to tell it from other tests' calls."""
    with contextlib.closing(ModelServer()) as server, contextlib.closing(Model(server.url)) as model:
        yield model


@pytest.fixture
def dashboard(life, tmp_path):
    """Another process that shares the server, and names it by another spelling and without its token."""
    shared = {
        "DASHBOARD_DATA_DIR": str(life.data),
        "HINDSIGHT_API_URL": life.first.url.replace("127.0.0.1", "localhost"),
    }
    with Program(tmp_path) as program:
        site = program.serve(**life.env | shared | {"HOME": str(program.home)}).url
        with httpx.Client(base_url=site, trust_env=False, timeout=300) as http:
            http.headers["X-CSRFToken"] = http.get("/server/").cookies["hindsight_dashboard_csrf"]
            yield http


def model_form(provider, **changes):
    form = {"provider": "openai", "model": NAME, "key": MODEL_KEY, "base_url": f"{provider.url}/v1"}
    return form | {"usd": 1, "action": "save"} | changes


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


def test_a_wrong_key_or_a_provider_that_is_down_changes_nothing(life, dashboard, provider):
    before = life.handle.status().run
    provider.on("Say 'ok'", status=401, raw=f"Incorrect API key provided: {MODEL_KEY}", times=1)
    down = {"base_url": f"http://127.0.0.1:{processes.free_port()}/v1"}
    for changes, cause in [({}, "rejected the key"), (down, "cannot be reached")]:
        screen = dashboard.post("/server/model/", data=model_form(provider, **changes)).text
        assert cause in screen
        assert MODEL_KEY not in screen
    assert (life.handle.status().run, life.handle.chosen_model) == (before, NO_MODEL)


def test_a_model_chosen_in_the_browser_consolidates_the_facts_that_were_announced(life, dashboard, provider):
    with connected(life) as server:
        server.retain("spared", "This bank wants no observations.")
        server.api("PATCH", "spared", "/config", json={"updates": {"enable_observations": False}})
    screen = dashboard.get("/server/model/").text
    assert "1 stored fact in 1 bank will be consolidated" in screen
    assert '<option value="" selected>' in screen
    assert "Needs a language model" in dashboard.get("/server/").text

    assert dashboard.post("/server/model/", data=model_form(provider)).status_code == 302
    after = life.handle.wait()
    assert (after.url, after.token) == (life.first.url, life.first.token)
    assert "Needs a language model" not in dashboard.get("/server/").text
    screen = dashboard.get("/server/model/").text
    assert "connect your agents again" in screen
    assert MODEL_KEY not in screen
    assert not any(MODEL_KEY in " ".join(each.cmdline()) for each in embedded_processes(life.data).values())
    assert 'name="usd" value="1.0"' in dashboard.get("/banks/kept/spend/").text
    eventually(lambda: provider.calls("The note first must survive", kind="consolidate"))
    assert not provider.calls("This bank wants no observations")


def test_it_goes_back_to_the_model_before_if_it_cannot_start_with_a_new_one(life, dashboard):
    life.handle.change_model(ModelChoice("no-such-provider", "model", key="sk-for-nobody"))
    assert life.handle.wait().url == life.first.url
    assert f"went back to {NAME}" in dashboard.get("/server/model/").text
    assert life.handle.chosen_model.key == MODEL_KEY


@pytest.mark.parametrize("victim", ["postgres", "supervisor"])
def test_it_comes_back_at_the_same_address_with_its_data_after_a_kill(life, victim):
    remember(life, victim)
    before = embedded_processes(life.data)
    before[victim].kill()
    eventually(lambda: life.handle.status().phase != "ready")
    assert life.handle.wait().url == life.first.url
    assert victim in remembered(life)
    assert life.handle.status().model.name == f"{NAME} (openai)"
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

    # Meanwhile a stranger has taken its port, and another process has the database's old id. The model is removed.
    (life.data / "hindsight/database/postmaster.pid").write_text(f"{os.getpid()}\n")
    life.handle.change_model(NO_MODEL)
    steps = []
    with socket.create_server(("127.0.0.1", old := httpx.URL(life.first.url).port)):
        again = life.handle.wait(steps.append)
    assert f"because port {old} is taken" in steps[-1]
    assert (again.model.name, MODEL_KEY in (life.data / "hindsight/model.json").read_text()) == ("", False)
    assert (again.url != life.first.url, again.token) == (True, life.first.token)
    assert "shared" in remembered(life)
    life.handle.release()
    assert not embedded_processes(life.data)
