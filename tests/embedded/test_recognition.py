"""The embedded server is itself under any spelling of its address, and no other server is taken for it."""

import json
import socket
from pathlib import Path

import pytest

from dashboard.models import ChosenServer
from dashboard.server import connection as connections
from dashboard.server.embedded import ports

SPELLINGS = [
    "http://127.0.0.1:{}",
    "http://localhost:{}/",
    "HTTP://LocalHost:{}",
    "localhost:{}",
    "http://[::1]:{}",
    "0.0.0.0:{}/",
]


@pytest.fixture(params=["flag", "environment", "chosen", "plugin"])
def named(request, settings, stopped):
    """Names a server in one of the ways, and returns the connection of a process that starts then."""

    def name(url, token):
        if request.param == "chosen":
            ChosenServer.objects.update_or_create(pk=1, defaults={"url": url, "token": token})
        elif request.param == "plugin":
            (Path.home() / ".hindsight/coding-agent.json").write_text(json.dumps({"apiUrl": url, "apiToken": token}))
        else:
            settings.HINDSIGHT_API_TOKEN = token
            settings.HINDSIGHT_API_URL = url if request.param == "environment" else ""
        connections.reset(url if request.param == "flag" else "")
        assert connections.current().candidate.source == request.param
        return connections.current()

    return name


def test_it_is_recognised_while_it_is_stopped_with_its_token_another_or_none(stopped, named):
    for spelling in SPELLINGS:
        for token in (stopped.read("token"), "mistyped", ""):
            server = named(spelling.format(stopped.read("port")), token)
            assert (server.is_embedded, server.key) == (True, "embedded")


def test_its_token_names_it_on_a_former_port_whoever_holds_that_now(stopped, named):
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        url = f"http://localhost:{stranger.getsockname()[1]}"
        assert named(url, stopped.read("token")).is_embedded
        assert named(url, "another").key == url
        assert named(url, "").key == url


def test_a_stranger_on_its_port_stays_another_server_even_once_it_is_down(stopped, named, monkeypatch):
    url = f"http://127.0.0.1:{stopped.read('port')}"
    with socket.create_server(("127.0.0.1", ports.remembered(stopped))):
        assert named(url, stopped.read("token")).is_embedded
        assert named(url, "theirs").key == url
        assert named(url, "").key == url
    monkeypatch.setattr(connections, "RECHECK_SECONDS", -1)
    assert connections.current().key == url
    assert named(url, "theirs").key == url


@pytest.mark.parametrize("url", ["http://hindsight.invalid:{}", "http://localhost.invalid:{}", "", "a b:{}", "[:{}"])
def test_no_address_beyond_this_machine_is_it(stopped, url):
    assert not connections.is_embedded_address(url.format(stopped.read("port")), stopped.read("token"))


def test_a_probe_of_its_address_finds_it(stopped, settings):
    settings.PROBE_URLS = [f"localhost:{stopped.read('port')}"]
    assert connections.current().is_embedded


def test_the_connection_screen_takes_its_address_without_a_token(stopped, client):
    form = {"url": f"LOCALHOST:{stopped.read('port')}/"}
    assert "That is the embedded server" in client.post("/server/choose/", form, headers={"HX-Request": "true"}).text
    screen = client.post("/server/choose/", form | {"action": "use"}, follow=True).text
    assert "Now using the embedded server" in screen
    assert ChosenServer.objects.get().url == ""
