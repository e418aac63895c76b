"""The unified plugin's later releases beside 0.4: where they log, what they log, and their settings."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.git.checkouts import Checkout
from dashboard.plugins import installs
from dashboard.plugins.catalog import AGENT_LABELS, UNIFIED
from dashboard.plugins.settings import load_setup
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.records import sessions, tail
from dashboard.repos.scan import scanner
from tests.repos.machines import conversation, stamp, verdicts, warnings, words

BANK = "coding-agent::shop"
FAILING, UNCONFIRMED = ([("shop", "claude-code", verdict)] for verdict in ("failing", "unconfirmed"))


@pytest.fixture
def shop(computer):
    computer.unified(version="0.8.5")
    computer.session("s", folder := computer.repo("shop"), BANK, stamp(hours=1))
    return folder


@given(st.lists(st.sampled_from(["write", "write", "rotate", "read"]), max_size=30))
def test_a_log_that_rotates_between_scans_gives_each_line_once(tmp_path_factory, steps):
    folder = tmp_path_factory.getbasetemp() / "rotating"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    log, position, written, read, unread_rotation = folder / "diag.jsonl", {}, [], [], False
    for step in [*steps, "read"]:
        if step == "write":
            written.append(f"line {len(written)}\n".encode())
            with log.open("ab") as stream:
                stream.write(written[-1])
        elif step == "read" or unread_rotation:  # A second rotation would delete lines.
            read += tail.new_lines(log, position)
            position, unread_rotation = json.loads(json.dumps(position)), False
        elif log.exists():
            log.replace(tail.rotated(log))
            unread_rotation = True
    assert read == written


def test_a_failure_just_before_a_rotation_is_found_and_counted_once(computer, connection, shop):
    scanner.scan(connection, bank_seconds=0)
    computer.log("retain_failed", session="s", error="reflect 401")
    computer.event_log.replace(tail.rotated(computer.event_log))
    computer.log("retain_mode")
    for _ in range(2):
        [repo] = scanner.scan(connection, bank_seconds=0).repos
        assert repo.verdict == "failing"
        assert (sum(day.retains for day in repo.days), sum(day.failures for day in repo.days)) == (1, 1)
    assert verdicts(computer.status()) == FAILING


@pytest.mark.parametrize("where", ["env", "command", "repo", "original home", "temp"])
def test_a_log_is_found_where_the_agents_settings_put_it(computer, shop, where):
    computer.event_log = (computer.tmp if where == "temp" else computer.home) / "logs/events.jsonl"
    named = {"original home": "/home/dev/logs/events.jsonl", "temp": "/tmp/logs/events.jsonl"}
    env = {"env": {"HINDSIGHT_DIAG_FILE": named.get(where, str(computer.event_log))}}
    hook = "HINDSIGHT_DIAG_FILE=$HOME/logs/events.jsonl " * (where == "command") + "node coding-agents/hook.js"
    computer.write(
        "home/.claude/settings.json", {"hooks": {"Stop": [hook]}} | ({} if where in ("command", "repo") else env)
    )
    computer.write("home/shop/.claude/settings.local.json", env if where == "repo" else {})
    computer.log("retain_failed", session="s", error="reflect 401")
    assert verdicts(computer.status()) == FAILING


def test_the_config_and_the_temp_folder_move_too(computer):
    env = {"HINDSIGHT_CONFIG": "~/other.json", "TMPDIR": "~/temp"}
    computer.write("home/.claude/settings.json", {"hooks": {"Stop": ["coding-agents"]}, "env": env})
    computer.write("home/other.json", {"disabled": True})
    computer.write("home/temp/hindsight-claude-code/s.root", str(computer.repo("shop")))
    assert verdicts(computer.status()) == [("shop", "claude-code", "off")]


TIMEOUT = ("reflect_failed", {"bank": BANK, "error": "reflect timed out"})


@pytest.mark.parametrize(
    ("events", "expected", "phrase"),
    [
        ([("inject_recall", {"count": 0})], UNCONFIRMED, "last recall was empty"),
        ([("inject_pages_failed", {"error": "timeout"})], FAILING, "too slow"),
        ([("inject_recall_failed", {"error": "timeout"}), ("inject_recall", {"count": 2})], UNCONFIRMED, ""),
        ([TIMEOUT, ("reflect_fallback_pages", {"count": 0})], FAILING, "too slow"),
        ([TIMEOUT, ("reflect_fallback_pages_failed", {"error": "x"})], FAILING, "too slow"),
        ([TIMEOUT, ("reflect_fallback_observations", {"count": 1})], UNCONFIRMED, "got 1 observation instead"),
        ([("reflect_pending", {}), ("reflect_late_ok", {})], UNCONFIRMED, "too late for the first prompt"),
        ([("reflect_pending", {}), ("reflect_late_failed", {"error": "reflect 500"})], FAILING, "(500)"),
        ([("hook_input_invalid", {})], FAILING, "could not read its input"),
        ([("bank_unresolved", {"directory": "~/shop", "error": "x"})], FAILING, "could not tell which repo"),
        ([("legacy_plugin_active", {"plugin": "hindsight-memory"})], UNCONFIRMED, "retained twice"),
    ],
)
def test_the_newer_events(computer, shop, events, expected, phrase):
    for seconds, (name, fields) in enumerate(events):
        computer.log(name, stamp(seconds=5 - seconds), **fields)
    status = computer.status()
    assert (verdicts(status), status["notices"]) == (expected, [])
    assert phrase in words(status)


def test_a_usage_file_is_no_session_and_pending_turns_are_not_kept(computer):
    computer.unpack("unified8-401-after-success")
    found = sessions.read_sessions(computer.machine)
    assert [session.dirty for session in found.values()] == [True, True]
    assert "rounding test" not in repr(found)


def test_paths_come_after_harnesses_and_before_banks_and_the_longest_wins(computer):
    paths = {
        "~/jobs": {"apiToken": "jobs", "retainSessions": False},
        "~/jobs/x": {"apiToken": "x", "bankId": "no", "bank": "no", "gitIngest": "none"},
    }
    more = {"harnesses": {"codex": {"apiToken": "codex"}}, "banks": {"coding-agent::y": {"apiToken": "y"}}}

    def settings(folder, version="0.8.5"):
        computer.unified(version=version, paths=paths, **more)
        setup, checkout = load_setup(computer.machine, UNIFIED, "codex"), Checkout(computer.home / folder)
        local = bank_ids.setup_in(setup, checkout, "")
        return bank_ids.bank_for(local, checkout), local.token, local.values["retainSessions"]

    assert settings("jobs/x") == ("coding-agent::x", "x", True)
    assert settings("jobs/y") == ("coding-agent::y", "y", False)
    assert settings("jobs/xx") == ("coding-agent::xx", "jobs", False)
    assert settings("play/z") == ("coding-agent::z", "codex", True)
    assert settings("jobs/x", "0.4.1") == ("coding-agent::x", "codex", True)


def test_one_servers_answer_says_nothing_about_another(computer):
    computer.unified(version="0.8.5", paths={"~/client": {"apiUrl": "http://127.0.0.1:8890", "apiToken": "other"}})
    computer.session("a", computer.repo("shop"), BANK, stamp(minutes=9))
    computer.session("b", computer.repo("client"), "coding-agent::client", stamp(minutes=8), retained=False)
    computer.log("reflect_failed", stamp(minutes=7), bank="coding-agent::client", error="reflect 401")
    for _ in range(2):
        status = computer.status()
        assert verdicts(status) == [("client", "claude-code", "failing"), *UNCONFIRMED]
        assert [agent["server"][-4:] for agent in status["agents"]] == ["8890", "8888"]
        assert "since failed" not in words(status)
        computer.log("reflect_ok")


@pytest.mark.parametrize(
    ("version", "config", "way"),
    [
        ("0.8.5", {"autoInject": "pages", "autoReflect": False}, "pages"),
        ("0.8.5", {"autoInject": "none", "autoReflect": True}, "none"),
        ("0.8.5", {"autoInject": "Recall", "autoReflect": False}, "none"),
        ("0.4.1", {"autoInject": "recall"}, "reflect"),
    ],
)
def test_auto_inject_overrules_auto_reflect(computer, version, config, way):
    computer.unified(version=version, **config)
    assert load_setup(computer.machine, UNIFIED).injects == way
    assert ("Nothing is read back" in words(computer.status())) == (way == "none")


@pytest.mark.parametrize(("agent", "names"), installs._UNIFIED_HOSTS.items())
def test_each_agents_file_shows_an_install(computer, agent, names):
    computer.write(f"home/{names[-1]}", {"hooks": ["node coding-agents/hook.js"]})
    assert agent in AGENT_LABELS
    assert verdicts(computer.status()) == [(None, agent, "waiting")]


def test_opencode_2_counts_as_installed_once_it_has_run(computer):
    computer.write("home/.config/opencode/opencode.json", {"plugin": ["coding-agents"]})
    computer.log("session_start", harness="opencode2", bank=BANK, cold=False)
    [agent] = scanner.scan_once(computer.machine).repos[0].agents
    assert (agent.label, agent.chain[0].state) == ("OpenCode 2", "proven")


@pytest.mark.parametrize(
    ("version", "config", "deletes"), [("0.4.1", {}, True), ("0.4.1", {"autoSeed": False}, False), ("0.8.5", {}, False)]
)
def test_only_a_release_that_deletes_documents_is_said_to(computer, tenant, connection, version, config, deletes):
    computer.unified(tenant.url, version, bankId="all", **config)
    for name in ("shop", "blog"):
        computer.session(name, computer.repo(name), "all")
    tenant.retain("all", conversation("shop"), {"document_id": "notes"}, {"document_id": "gitlog:shop", "tags": ["x"]})
    status = computer.status(connection)
    assert (("shop", "untagged") in warnings(status), "deletes" in words(status)) == (deletes, deletes)


def test_a_newer_release_without_records_is_said_to_be_that(computer, shop):
    computer.unified(version="0.9.2")
    assert "newer than" not in words(computer.status())
    computer.event_log.unlink()
    [agent] = computer.status()["agents"]
    assert agent["verdict"] == "unknown"
    assert "version 0.9.2, newer than this dashboard knows (0.8)" in agent["cause"]


@pytest.mark.parametrize(
    ("name", "config", "phrase"),
    [
        ("coding-agent", {"bankIdTemplate": "work-{repoName}"}, "every repo goes to the bank `work-unknown`"),
        ("coding-agent", {"bankIdTemplate": "{gitproject}"}, "put `{gitProject}` in the place of `{gitproject}`"),
        ("coding-agent", {"bankIdTemplate": "{User}-{project}"}, "put `{user}` in the place"),
        ("coding-agent", {"bankIdTemplate": "a-{git-project}"}, "stays as it is written"),
        ("coding-agent", {"bankId": "a-{project}"}, "takes no placeholder"),
        ("cursor", {"dynamicBankGranularity": ["agent", "Project"]}, "goes to the bank `cursor::unknown`"),
        ("cursor", {"dynamicBankGranularity": ["gitProject"]}, "no field of the Cursor plugin"),
        ("opencode", {"dynamicBankGranularity": "project"}, "needs a list"),
    ],
)
def test_a_name_that_the_plugin_does_not_know_is_warned_of(computer, name, config, phrase):
    computer.write(f"home/.hindsight/{name}.json", config | ({} if name == "coding-agent" else {"dynamicBankId": True}))
    status = computer.status()
    assert warnings(status) == [(None, "template")]
    assert phrase in words(status)
    assert "0.2.0" not in words(status)


@pytest.mark.parametrize(
    ("config", "bank"),
    [
        ({"banks": {"coding-agent::charts": {"bank": "coding-agent::garden"}}}, "coding-agent::garden"),
        (
            {"banks": {f"coding-agent::{n}": {"bank": "coding-agent::x"} for n in ("charts", "garden")}},
            "coding-agent::x",
        ),
        ({"mapPathToBank": {"~/src/charts": "coding-agent::garden"}}, "coding-agent::garden"),
        ({"mapPathToBank": {"~/src": "coding-agent::team"}}, "coding-agent::team"),
        ({"bankId": "coding-agent::garden"}, "coding-agent::garden"),
        ({"bankIdTemplate": "coding-agent::{user}"}, "coding-agent::anonymous"),
    ],
)
def test_a_bank_that_is_shared_on_purpose_is_no_collision(computer, config, bank):
    computer.unified(**config)
    for name in ("charts", "garden"):
        computer.session(name, computer.repo(f"src/{name}"), bank)
    assert warnings(computer.status()) == [("charts", "shared"), ("garden", "shared")]


def test_namesakes_that_are_mapped_to_one_bank_do_not_collide(computer):
    computer.unified(mapPathToBank={"~/y/api": "coding-agent::api"})
    for name in "xy":
        computer.session(name, computer.repo(f"{name}/api"), "coding-agent::api")
    assert warnings(computer.status()) == [("x/api", "shared"), ("y/api", "shared")]


@pytest.mark.parametrize(
    "folder", ["Documents/Cline/Hooks", "Dokumente/Cline/Hooks", "Cline/Hooks", ".cline/hooks", "shop/.cline/hooks"]
)
def test_clines_hooks_are_found_in_each_of_its_places(computer, folder):
    computer.write("home/.config/user-dirs.dirs", 'XDG_DOCUMENTS_DIR="$HOME/Dokumente"\n')
    computer.write(f"home/{folder}/TaskComplete", "# hindsight").chmod(0o755)
    assert [verdict for _, *verdict in verdicts(computer.status())] == [["cline", "waiting"]]
