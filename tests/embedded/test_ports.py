"""The port stays if it can, and if it has to move the user is told what to renew."""

import json
import socket
import time
from pathlib import Path

from dashboard import hooks
from dashboard.server import connection as connections
from dashboard.server import outdated_configs
from dashboard.server.embedded import ports


def write(name, config):
    (Path.home() / f".hindsight/{name}.json").write_text(json.dumps(config))


def move(folder, monkeypatch):
    monkeypatch.setattr(ports, "LISTENER_SECONDS", 0)
    with socket.create_server(("127.0.0.1", old := ports.remembered(folder))):
        return old, ports.claim(folder, lambda: time.sleep(0.01))


def test_a_new_port_is_not_one_that_outgoing_connections_get(stopped, tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "EPHEMERAL_FILE", tmp_path / "range")
    for low, high in [(32768, 60999), (10000, 60999)]:
        ports.EPHEMERAL_FILE.write_text(f"{low}\t{high}\n")
        stopped.write("port", "nonsense")
        assert not low <= ports.claim(stopped, lambda: None) <= high


def test_a_port_that_is_still_being_let_go_is_waited_for(stopped):
    port = ports.remembered(stopped)
    with socket.create_server(("127.0.0.1", port)) as previous:
        assert ports.claim(stopped, previous.close) == port
    assert ports.former(stopped) == []


def test_after_a_move_each_config_is_named_until_it_is_renewed(stopped, monkeypatch, client):
    old, new = move(stopped, monkeypatch)
    assert ports.former(stopped) == [old] != [new]
    token = stopped.read("token")
    write("cursor", {"hindsightApiUrl": f"localhost:{old}", "hindsightApiToken": token})
    write("cline", {"hindsightApiUrl": f"http://127.0.0.1:{old}", "hindsightApiToken": "a stranger's"})
    server = connections.current()
    [item] = hooks.attention.collect(server)
    for text in (item.text, client.get("/server/").text, *connections._advice()):
        assert all(words in text for words in ("~/.hindsight/cursor.json", f"port {old}", f":{new}", "connect cursor"))
        assert not any(words in text for words in (token, "connect cline"))
    write("cursor", {"hindsightApiUrl": f"localhost:{new}", "hindsightApiToken": token})
    assert hooks.attention.collect(server) == []


def test_the_old_port_is_found_in_a_configs_sections_in_the_agents_home(stopped, monkeypatch, settings):
    old, new = move(stopped, monkeypatch)
    stale = {"apiUrl": f"http://127.0.0.1:{old}"}
    sections = {"harnesses": {"codex": stale, "kilo": 5}, "paths": {"~/work": stale}, "banks": {"b": stale}}
    write("coding-agent", {"apiUrl": f"http://127.0.0.1:{new}", "apiToken": stopped.read("token"), **sections})
    write("opencode", ["not a config"])
    settings.AGENT_HOME = Path.home()
    monkeypatch.setenv("HOME", str(stopped.path))
    [outdated] = outdated_configs.find()
    assert outdated.sections == ["harnesses.codex", "paths.~/work", "banks.b"]
    assert outdated.commands[0].endswith(" connect codex")
