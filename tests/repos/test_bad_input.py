"""Whatever a file holds, it spoils at most its own row, with a reason."""

import json
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dashboard.plugins import files
from dashboard.repos.records import faults, logs
from dashboard.repos.views import plugin_files
from tests.repos.machines import stamp, verdicts, words

STATE = "home/.hindsight/cursor-state/state"
RETAIN, CONFIG = f"{STATE}/last_retain.json", "home/.hindsight/cursor.json"
BOM = b"\xef\xbb\xbf"


@pytest.fixture
def two_plugins(computer):
    computer.unpack("cursor-success")
    computer.unpack("unified-first-session")

    def cursor_row():
        status = computer.status()
        assert ("shop", "claude-code", "unconfirmed") in verdicts(status)
        [row] = [agent for agent in status["agents"] if agent["agent"] == "cursor"]
        return row

    return cursor_row


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        ('{"saved_at": "2026-', "is invalid JSON (line 1"),
        ("[1]", "is not a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (" " * (files.MAX_BYTES + 1), "larger than 4 MB"),
        (b"\xff\x00\xfe", "is invalid JSON"),
        ({"status": "success", "saved_at": 5}, "no valid `saved_at`"),
        ({"status": "paused", "saved_at": "2026-01-01T00:00:00Z"}, "does not know"),
        ({"status": "success", "saved_at": "2999-01-01T00:00:00Z", "bank_id": "cursor::shop"}, "in the future"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " in value.strip() else "",
)
def test_a_bad_state_file(computer, two_plugins, content, reason):
    computer.write(RETAIN, content)
    row = two_plugins()
    assert row["verdict"] == "unknown"
    assert reason in row["cause"]


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_something_else_under_a_files_name_does_not_hang_the_scan(computer, two_plugins, make):
    (computer.folder / RETAIN).unlink()
    make(computer.folder / RETAIN)
    assert "cannot be read" in two_plugins()["cause"]


def test_a_bom_line_ends_and_unknown_fields_do_not_matter_in_a_state_file(computer, two_plugins):
    before = two_plugins()
    record = json.loads((computer.folder / RETAIN).read_text()) | {"new": {"field": 1}}
    computer.write(RETAIN, BOM + json.dumps(record, indent=1).replace("\n", "\r\n").encode())
    assert two_plugins() == before


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (BOM + b'{"dynamicBankId": true}', "byte-order mark"),
        ('{"dynamicBankId": true} // A comment', "invalid JSON"),
        ({"dynamicBankId": True, "hindsightApiUrl": "localhost:8888"}, "not a valid http or https URL"),
        ({"dynamicBankId": True, "retainEveryNTurns": "3"}, "not a number"),
    ],
)
def test_a_config_that_the_plugin_cannot_use_is_a_finding(computer, content, reason):
    computer.unpack("cursor-never-ran")
    computer.write(CONFIG, content)
    [agent] = computer.status()["agents"]
    assert agent["verdict"] == "failing"
    assert reason in agent["cause"]


def test_a_half_written_file_is_named_beside_a_failure_too(computer):
    computer.unpack("unified-401")
    next(computer.tmp.glob("*/*.retain.json")).write_text('{"turns": 4, "ba')
    [agent] = computer.status()["agents"]
    assert (agent["repo"], agent["verdict"]) == ("shop", "failing")
    assert ".retain.json` is invalid JSON" in agent["cause"]


def test_bad_lines_of_a_log_are_counted_and_the_rest_is_read(computer):
    computer.unpack("unified-401")
    log = computer.machine.event_log
    junk = [b"{", b"[]", b"\x00\xff", b'{"ts": 1, "harness": 2, "event": []}', b"x" * 600_000]
    unknown = json.dumps({"ts": stamp(), "harness": "claude-code", "event": "teleported"}).encode()
    log.write_bytes(BOM + b"\r\n".join([*log.read_bytes().splitlines(), *junk, unknown, b'{"ts": "20']))
    status = computer.status()
    assert verdicts(status) == [("shop", "claude-code", "failing")]
    assert [notice.rpartition(" ")[2] for notice in status["notices"]] == ["5.", "1."]


def test_a_success_from_the_future_does_not_hide_a_later_failure(computer):
    computer.unified()
    computer.session("a", computer.home / "shop", "coding-agent::shop", stamp(hours=1))
    computer.log("retain_ok", "2999-01-01T00:00:00Z", session="a")
    assert verdicts(computer.status()) == [("shop", "claude-code", "unknown")]
    computer.log("retain_failed", session="a", error="fetch failed: connect ECONNREFUSED")
    assert verdicts(computer.status()) == [("shop", "claude-code", "failing")]


def test_a_password_in_a_url_is_not_shown(computer):
    url = "http://dev:hunter2@127.0.0.1:8899"
    computer.unpack("cursor-401")
    computer.write(CONFIG, {"hindsightApiUrl": url})
    reason = f"HTTP 401 from {url}/v1/default/banks/cursor/memories: hunter2"
    computer.write(RETAIN, {"saved_at": stamp(), "status": "error", "reason": reason, "bank_id": "cursor"})
    shown = words(computer.status()) + repr(plugin_files.plugins_of(computer.machine))
    assert "127.0.0.1:8899" in shown
    assert "hunter2" not in shown


@given(st.sampled_from(["", "HTTP 500 from http://h/v1/default/banks/b/memories: ", "reflect 401 "]), st.text())
def test_nothing_of_a_servers_answer_survives_in_a_fault(start, body):
    assert "SECRET" not in repr(faults.classify(f"{start}{{SECRET{body}SECRET"))


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=8)
    | st.sampled_from(["\0", "\ud800", "/", "~", "{x}"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3) | st.just("\0"), inner, max_size=2),
    max_leaves=4,
)
KEYS = [
    *plugin_files._SETTINGS,
    "apiUrl",
    "hindsightApiUrl",
    "apiToken",
    "banks",
    "harnesses",
    "apiPort",
    "paths",
    "pages",
]
FIELDS = ["bank", "bank_id", "session", "error", "reason", "turn", "turns", "document_id", "dirty", "cwd"]
FIELDS += ["count", "directory", "pending", "result_count", "port"]
KEYS += ["recallOptions"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    config=st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=6),
    record=st.dictionaries(st.sampled_from(FIELDS), VALUES),
    event=st.sampled_from(sorted(logs.EVENT_KINDS)),
    status=st.sampled_from(["success", "error", "skipped"]),
)
def test_values_of_any_type_give_a_verdict_and_never_healthy(computer, config, record, event, status):
    if not computer.machine.event_log.exists():
        computer.unpack("cursor-success")
        computer.unpack("unified-first-session")
    for name in ("cursor", "coding-agent", "claude-code"):
        computer.write(f"home/.hindsight/{name}.json", config)
    computer.write(RETAIN, {"saved_at": stamp(), "status": status, **record})
    computer.write(f"{STATE}/sessions.json", {"s": record})
    computer.log(event, **record)
    assert {"cursor", "claude-code"} <= {
        agent for _, agent, verdict in verdicts(computer.status()) if verdict != "healthy"
    }
    assert plugin_files.plugins_of(computer.machine, computer.home / "src/shop")
