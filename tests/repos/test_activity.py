"""Sessions, injections, page searches and reads, and credits: counted once, and never zero where nothing measures."""

import json
import shutil
import tempfile
from dataclasses import astuple
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from django.core import serializers
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.plugins.machine import Machine
from dashboard.repos.models import RepoStatus, SeenSession, SignalCount
from dashboard.repos.records import activity, tail
from dashboard.repos.records.events import EventHistory
from dashboard.repos.records.locations import locations_of
from dashboard.repos.reports.activity_totals import Source, add_up
from dashboard.repos.reports.assembly import assemble
from dashboard.repos.reports.report import DayActivity
from dashboard.repos.scan import inventory, scanner
from tests.repos.machines import SECRETS, Computer, age, link, stamp

BANK = "coding-agent::shop"
USAGE = ".hindsight/coding-agents-logs/usage.jsonl"
SEARCH, READ = "hindsight_search_pages", "hindsight_read_knowledge_page"
NO = "not measured"
JSON = {"accept": "application/json"}


@pytest.fixture(autouse=True)
def noon(time_machine):
    """Files carry the real time, so the day stays the real one."""
    time_machine.move_to(datetime.now(UTC).replace(hour=12))


def line(session="s", turn=1, calls=(), credited=False, at=None, **fields):
    row = {"ts": at or stamp(), "harness": "claude-code", "session": session, "bank": BANK, "turn": turn}
    return json.dumps({**row, "calls": calls, "credited": credited, **fields}) + "\n"


def append(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as log:
        log.writelines(lines)


def shown(amounts):
    return [*map(str, amounts.values())]


def totals(report):
    today = report.at.date()
    return {
        (repo.name, agent.agent): shown(add_up([Source("", agent.plugin, "", "", agent.activity)], today).totals)
        for repo in report.repos
        for agent in repo.agents
    }


def rows(report):
    """The only agent's, each led by how many days ago it was."""
    [agent] = [agent for repo in report.repos for agent in repo.agents]
    return [((report.at.date() - row.day).days, *astuple(row)[1:]) for row in agent.activity]


def scan_with(history, machine):
    history.now = datetime.now(UTC)
    return assemble(inventory.read_inventory(machine, history, []), None)


CLAUDE, CURSOR = ("shop", "claude-code"), ("shop", "cursor")
SAMPLES = {
    "unified8-healthy": {CLAUDE: "2 2 3 2 2"},
    "unified8-401-after-success": {CLAUDE: "2 1 1 1 1"},
    "unified8-reflect-timeout-fallback": {CLAUDE: "1 1 0 1 1"},
    "unified8-paths-other-server": {CLAUDE: "1 1 1 1 1", ("client-x", "claude-code"): "1 1 1 1 1"},
    "unified8-no-model-default": {CLAUDE: "1 0 0 0 0"},
    "unified-healthy": {CLAUDE: "1 1 - - -", ("shop", "codex"): "1 1 - - -"},
    "unified-401": {CLAUDE: "1 0 - - -"},
    "unified-shared-bank": {CLAUDE: "1 0 - - -", ("blog", "claude-code"): "1 1 - - -"},
    "unified-opencode-cline": {("shop", "opencode"): "1 0 - - -", ("shop", "cline-cli"): "1 1 - - -"},
    "cursor-success": {CURSOR: "1+ 1+ - - -"},
    "cursor-empty": {CURSOR: "1+ 0+ - - -"},
    "claude-code-success": {CLAUDE: "1+ 1+ - - -"},
    "copilot-cli-success": {("shop", "copilot-cli"): "- - - - -"},
    "cline-success": {("shop", "cline"): "- - - - -"},
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_recorded_machine_is_counted_without_a_database(computer, sample):
    computer.unpack(sample)
    words = {"-": NO, "0+": "none seen", "1+": "at least 1"}
    expected = {who: [words.get(each, each) for each in row.split()] for who, row in SAMPLES[sample].items()}
    assert totals(scanner.scan_once(computer.machine)) == expected


@pytest.mark.django_db(transaction=True)
def test_the_last_line_of_a_turn_wins_through_rotation_a_reboot_and_a_replay(computer, connection, time_machine):
    usage = computer.home / USAGE

    def scan():
        return rows(scanner.scan(connection, bank_seconds=0))

    computer.unified(version="0.8.5")
    computer.session("s", computer.repo("shop"), BANK, stamp(days=1))
    computer.write("tmp/hindsight-claude-code/s.json", {"reflectAnswer": "Totals: cents"})
    append(usage, line(calls=[SEARCH], at=stamp(days=1)))
    assert scan() == scan() == [(1, 1, 1, 1, 0, 0)]

    usage.rename(tail.rotated(usage))
    shutil.rmtree(computer.tmp)
    computer.log("session_start", bank=BANK, cold=False)
    replay = [line(calls=[SEARCH, SEARCH, READ], credited=True), line(turn=2, calls=[READ])]
    append(usage, *replay)
    assert scan() == scan() == [(1, 1, 1, 2, 1, 1), (0, 0, 0, 0, 1, 0)]
    tail.rotated(usage).unlink()
    usage.write_text(line(turn=2))
    assert scan() == [(1, 1, 1, 2, 1, 1), (0, 0, 0, 0, 0, 0)]

    time_machine.shift(timedelta(days=20))
    assert scan() == []
    append(usage, line(calls=[SEARCH]), line(turn=2, calls=[SEARCH]), line(turn=3, calls=[READ]))
    assert scan() == [(0, 0, 0, 0, 1, 0)]
    time_machine.shift(timedelta(days=80))
    assert scan() == []
    assert not SeenSession.objects.exists() and not SignalCount.objects.exists()


TURNS = st.tuples(
    st.sampled_from("abc"), st.integers(1, 3), st.lists(st.sampled_from([SEARCH, READ, "x"]), max_size=3), st.booleans()
)


@settings(max_examples=40, deadline=None)
@given(steps=st.lists(st.tuples(TURNS, st.sampled_from(["", "scan", "half", "rotate", "rewrite"])), max_size=12))
def test_chunked_repeated_and_rotated_reading_counts_as_one_reading_does(steps):
    with tempfile.TemporaryDirectory() as folder:
        whole, pieces = Computer(Path(folder, "whole")), Computer(Path(folder, "pieces"))
        history, usage = EventHistory(datetime.now(UTC)), pieces.home / USAGE
        for index, (turn, step) in enumerate(steps):
            text = line(*turn, at=stamp(hours=8 * (len(steps) - index)))
            append(whole.home / USAGE, text)
            append(usage, text[:40])
            if step == "half":
                scan_with(history, pieces.machine)
            append(usage, text[40:])
            if step == "rotate":
                usage.replace(tail.rotated(usage))
            elif step == "rewrite":
                usage.write_text("\n" + usage.read_text())
            if step:
                scan_with(history, pieces.machine)
        if steps:
            counted, last = rows(scan_with(history, pieces.machine)), {turn[:2]: turn for turn, _ in steps}.values()
            assert counted == rows(scanner.scan_once(whole.machine))
            assert [sum(row[column] for row in counted) for column in (1, 3, 4, 5)] == [
                len({turn[0] for turn in last}),
                *(sum(turn[2].count(tool) for turn in last) for tool in (SEARCH, READ)),
                sum(turn[3] for turn in last),
            ]


def test_bad_lines_are_named_and_spoil_nothing(computer):
    wrong = [{"turn": -1}, {"turn": 10**8}, {"calls": SEARCH}, {"credited": "no"}, {"session": 7}, {"harness": "<b>"}]
    bad = [
        *(line(**{"calls": [READ], **fields}) for fields in wrong),
        line(at="soon"),
        "[]\n",
        "{\n",
        "[" * 9999 + "\n",
    ]
    good = line(
        calls=[None, {}, f"mcp__hindsight__{SEARCH}", "hindsight_search_knowledge_pages", "hindsight_read_page"]
    )
    append(computer.home / USAGE, good, *bad, line(turn=2, credited=True, at="2999-01-01T00:00:00Z"))
    report = scanner.scan_once(computer.machine)
    assert totals(report) == {CLAUDE: ["1", NO, "2", "1", "1"]}
    assert report.notices == [f"`~/{USAGE}`: lines skipped because they are not whole, valid events: 10."]


def test_the_oldest_sessions_go_when_there_are_too_many(computer, monkeypatch):
    monkeypatch.setattr(activity, "MAX_SESSIONS", 3)
    monkeypatch.setattr(activity, "MAX_TURNS", 4)
    append(computer.home / USAGE, *(line(f"s{days}", at=stamp(days=days)) for days in range(5, -1, -1)))
    assert [row[0] for row in rows(scanner.scan_once(computer.machine))] == [2, 1, 0]
    append(computer.home / USAGE, line("s0", 2), line("s0", 3))
    assert [row[0] for row in rows(scanner.scan_once(computer.machine))] == [1, 0]


@pytest.mark.parametrize("event", ["reflect_ok", "inject_pages", "inject_recall", "reflect_fallback_observations"])
def test_without_session_files_the_log_says_who_was_given_memory(computer, event):
    computer.unified(version="0.8.5")
    for days, found in ((2, 3), (1, 0)):
        computer.log("session_start", stamp(days=days), bank=BANK, cold=False)
        computer.log(event, stamp(days=days), count=found)
    assert rows(scanner.scan_once(computer.machine)) == [(2, 1, 1, None, None, None), (1, 1, 0, None, None, None)]


def test_an_injection_that_could_be_another_repos_is_not_guessed(computer):
    computer.unified(version="0.8.5")
    for name in ("shop", "blog"):
        computer.log("session_start", bank=f"coding-agent::{name}", cold=False)
        append(computer.home / USAGE, line(name, bank=f"coding-agent::{name}"))
    computer.log("reflect_ok")
    unsure = ["1", NO, "0", "0", "0"]
    assert totals(scanner.scan_once(computer.machine)) == {CLAUDE: unsure, ("blog", "claude-code"): unsure}


def test_an_upgrade_and_a_move_to_another_bank_keep_the_earlier_days(computer):
    computer.unified(version="0.8.5")
    shop = computer.repo("shop")
    computer.session("old", shop, "earlier-bank", stamp(days=3))
    computer.session("s", shop, BANK)
    append(computer.home / USAGE, line(calls=[SEARCH]))
    report = scanner.scan_once(computer.machine)
    assert rows(report) == [(3, 1, 0, None, None, None), (0, 1, 0, 1, 0, 0)]
    assert totals(report) == {CLAUDE: ["2", "0", "at least 1", "none seen", "none seen"]}


def test_a_repo_is_not_given_the_sessions_of_a_bank_that_all_repos_share(computer):
    computer.unpack("cursor-empty")
    computer.write("home/.hindsight/cursor.json", {})
    state = "home/.hindsight/cursor-state/state"
    computer.write(f"{state}/bank_missions.json", {"cursor": True})
    computer.write(f"{state}/last_recall.json", {"saved_at": stamp(), "status": "success", "bank_id": "cursor"})
    (computer.folder / state / "last_retain.json").unlink(missing_ok=True)
    seen = ["at least 1", "at least 1", NO, NO, NO]
    assert totals(scanner.scan_once(computer.machine)) == {CURSOR: [NO] * 5, ("", "cursor"): seen}
    rules = f"Current time - {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    computer.write("home/src/shop/.cursor/rules/hindsight-session.mdc", rules)
    assert totals(scanner.scan_once(computer.machine))[CURSOR] == seen


def test_the_usage_log_can_be_moved_and_a_write_to_it_is_noticed(computer, monkeypatch, settings):
    computer.unified(version="0.8.5")
    computer.write("home/.claude/settings.local.json", {"env": {"HINDSIGHT_USAGE_FILE": "$HOME/used.jsonl"}})
    append(computer.home / "used.jsonl", line(calls=[READ]))
    assert totals(scanner.scan_once(computer.machine))[CLAUDE][3] == "1"

    append(computer.home / USAGE, line())
    age(computer.home / USAGE, days=2)
    before = scanner.modification_times(computer.machine)
    append(computer.home / USAGE, line())
    assert scanner.modification_times(computer.machine) != before

    monkeypatch.setenv("HINDSIGHT_USAGE_FILE", str(computer.home / "own.jsonl"))
    assert computer.home / "own.jsonl" not in locations_of(Machine.at(), []).usage_logs
    settings.AGENT_HOME = settings.AGENT_TMP = None
    monkeypatch.setenv("HOME", str(computer.home))
    assert computer.home / "own.jsonl" in locations_of(Machine.at(), []).usage_logs


def test_a_sum_says_when_some_of_it_is_not_measured():
    today = date(2030, 1, 20)
    days = [DayActivity(today - timedelta(days=ago), 2, 1, 3, 0, 1) for ago in (14, 13, 0, -1)]
    busy, idle = Source("Codex", "coding-agents", "a", "one", days), Source("pi", "coding-agents", "b", "two", [])
    assert shown(add_up([busy, idle, busy], today).totals) == ["8", "4", "12", "0", "4"]
    assert shown(add_up([idle], today).totals) == ["0", "0", NO, NO, NO]
    assert shown(add_up([], today).totals) == [NO] * 5

    found = add_up([busy, Source("Cursor", "cursor", "b", "two", [DayActivity(today, 1, 1)])], today)
    assert shown(found.totals) == ["at least 5", "at least 3", "at least 6", "none seen", "at least 2"]
    assert [(day.day.day, len(day.agents), shown(day.totals)[0]) for day in found.days] == [
        (20, 2, "at least 3"),
        (7, 1, "2"),
    ]
    assert [proof.state for proof in found.agents[1].chain] == ["proven", "unmeasured", "unmeasured"]
    for plugin in ("opencode", "from-a-later-release"):
        found = add_up([busy, Source("Other", plugin, "", "", [])], today)
        assert (shown(found.totals)[0], shown(found.days[0].totals)[0]) == ("at least 4", "at least 2")
        assert found.agents[1].note


def test_the_screens_show_that_memory_reached_the_agent(client, computer, tenant, connection):
    computer.unpack("unified8-healthy", tenant.url)
    tenant.fill(computer.unpack("opencode-success", tenant.url))
    [repo] = scanner.scan(connection).repos
    assert sum(day.recalls for day in repo.days) == 2 + 3 + 2
    url, calls = link(connection, "shop"), len(tenant.proxy.requests)
    screen, details = client.get(url).text, client.get(f"{url}activity/").text
    for words in ("2 of 2 sessions in 14 days", "3 searches, 2 reads", "2 replies", "Not measured", f"{url}activity/"):
        assert words in screen
    assert all(words in details for words in ("at least 3", NO, "leaves no records"))
    answer = client.get(f"{url}activity/", headers=JSON).json()
    counts = {"sessions": 2, "given_memory": 2, "searches": 3, "reads": 2, "credited": 2}
    assert answer["totals"] == {**counts, "at_least": [*counts]}
    assert {agent["agent"]: (agent["totals"]["reads"], agent["chain"][2]["state"]) for agent in answer["agents"]} == {
        "Claude Code": (2, "proven"),
        "OpenCode": (None, "unmeasured"),
    }
    assert len(tenant.proxy.requests) == calls
    stored = serializers.serialize("json", [*SeenSession.objects.all(), *SignalCount.objects.all()])
    assert [secret for secret in SECRETS if secret in stored + screen + details] == []
    assert client.get("/repos/nothing/activity/").status_code == 404

    row = RepoStatus.objects.get()
    for agent in row.report["agents"]:
        del agent["activity"]
    row.save()
    assert "did not count activity" in client.get(url).text
    assert client.get(f"{url}activity/", headers=JSON).json()["totals"]["sessions"] is None
