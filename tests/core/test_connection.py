import json

import pytest

from dashboard.server import connection as connections
from dashboard.server import discovery


@pytest.fixture
def plugin_names(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".hindsight").mkdir()

    def write(server):
        config = {"apiUrl": server.url, "apiToken": server.token}
        (tmp_path / ".hindsight/coding-agent.json").write_text(json.dumps(config))

    return write


def source():
    connections.reset()
    return connections.current().candidate.source


def test_servers_are_preferred_in_the_documented_order(db, settings, hindsight, plugin_names):
    settings.PROBE_URLS = [hindsight.url]
    assert connections.current().url == hindsight.url
    plugin_names(hindsight)
    assert source() == "plugin"
    connections.choose(hindsight.url, hindsight.token)
    assert source() == "chosen"
    settings.HINDSIGHT_API_URL = hindsight.url
    assert source() == "environment"
    connections.reset(hindsight.url)
    assert connections.current().candidate.source == "flag"


def test_a_token_goes_only_to_the_url_that_it_came_with(settings, hindsight, proxy):
    settings.HINDSIGHT_API_URL, settings.HINDSIGHT_API_TOKEN = hindsight.url, "secret"
    assert discovery.named(proxy.url).token == ""
    assert discovery.named(f"{hindsight.url}/").token == "secret"


def test_a_named_server_that_is_down_is_an_error_and_no_switch(client, db, settings, hindsight, proxy, plugin_names):
    settings.PROBE_URLS = [hindsight.url]
    plugin_names(proxy)
    proxy.drop()
    text = client.get("/server/").text
    assert "Failing" in text
    assert "amed in ~/.hindsight/coding-agent.json" in text
    assert proxy.token not in text


def test_a_server_is_tested_before_it_is_used(client, db, hindsight):
    form = {"url": hindsight.url, "token": "wrong-key", "action": "use"}
    refusal = client.post("/server/choose/", form).text
    assert "401" in refusal
    assert "wrong-key" not in refusal
    assert source() != "chosen"
    screen = client.post("/server/choose/", form | {"token": hindsight.token}, follow=True).text
    assert all(words in screen for words in ("Connected", "1.2.0", "hosen on the connection screen"))
    assert hindsight.token not in screen
    client.post("/server/switch/", {"to": "automatic"})
    assert source() != "chosen"


def test_a_choice_cannot_pretend_to_beat_the_environment(client, connection, proxy):
    response = client.post("/server/choose/", {"url": proxy.url, "token": proxy.token, "action": "use"})
    assert (response.status_code, "HINDSIGHT_API_URL" in response.text) == (400, True)


@pytest.mark.parametrize("url", ["ftp://host", "http://", "http://host:port", "http://me:hunter2@host", "a b"])
def test_a_malformed_url_names_its_setting(program, url):
    done = program.run("serve", "--port", 0, HINDSIGHT_API_URL=url)
    assert (done.returncode, "HINDSIGHT_API_URL" in done.stderr) == (1, True)
    assert "hunter2" not in done.stderr
    assert "Traceback" not in done.stderr
