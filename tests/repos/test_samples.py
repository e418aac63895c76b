"""Every recorded machine reaches its conclusion: from its files alone, and with its banks on the real server."""

import pytest

from dashboard.repos.scan import scanner
from tests.reports.people import Person
from tests.repos.machines import SAMPLES, SECRETS, Computer, verdicts, words

CURSOR, CLAUDE = ("shop", "cursor"), ("shop", "claude-code")
NOWHERE = (None, "cursor")
UNUSED = {(None, "cursor-cli"): "waiting", (None, "copilot-cli"): "waiting", (None, "opencode"): "waiting"}

#: The verdict of each repo and agent, and phrases that the report must hold.
OFFLINE = {
    "cursor-success": ({CURSOR: "unconfirmed"}, "only means queued"),
    "cursor-empty": ({CURSOR: "waiting"}, "new or empty"),
    "cursor-never-ran": ({CURSOR: "waiting"}, "never fired", "Restart Cursor"),
    "cursor-turn-window": ({CURSOR: "waiting"}, "turn 3 of 10", "flushes"),
    "cursor-skipped-after-success": ({CURSOR: "unconfirmed"}, "accepted"),
    "cursor-disabled": ({CURSOR: "off", NOWHERE: "off"}, "`autoRetain` is false", "`autoRecall`"),
    "cursor-no-transcript": ({CURSOR: "failing"}, "empty transcript"),
    "cursor-401": ({NOWHERE: "failing"}, "rejected the plugin's token (401)", "`hindsightApiToken`"),
    "cursor-500": ({NOWHERE: "failing"}, "internal server error (500)"),
    "cursor-killed-by-host": ({NOWHERE: "unknown"}, "recall left no record"),
    "cursor-refused": ({NOWHERE: "failing"}, "nothing listens at http://127.0.0.1:8899"),
    "cursor-bank-missing": ({CURSOR: "waiting"}, "the first retain creates it"),
    "cursor-accepted-not-stored": ({NOWHERE: "unconfirmed"}, "accepted"),
    "cursor-error-masked": ({NOWHERE: "failing"}, "due at turn 10"),
    "cursor-two-repos": ({CURSOR: "unconfirmed", ("my café", "cursor"): "unconfirmed"}, "cursor::my%20caf%C3%A9"),
    "cursor-old-unknown-bank": ({NOWHERE: "failing"}, "shared by every repo", "--upgrade"),
    "cursor-broken-config": ({NOWHERE: "failing"}, "cursor.json` is invalid JSON", "Hindsight Cloud"),
    "cursor-env-override": ({NOWHERE: "failing"}, "environment variable", "`scratch` instead of `cursor`"),
    "unified-healthy": ({CLAUDE: "unconfirmed", ("shop", "codex"): "unconfirmed", **UNUSED}, "never fired"),
    "unified-first-session": ({CLAUDE: "unconfirmed"}, "deferred"),
    "unified-git-behind": ({CLAUDE: "unconfirmed"}, "accepted"),
    "unified-empty-extraction-failed": ({CLAUDE: "unconfirmed"}, "Extraction failed for 1 git", "reflect was empty"),
    "unified-401": ({CLAUDE: "failing"}, "Reflect and retain fail", "`apiToken`"),
    "unified-500": ({CLAUDE: "failing"}, "(500)", "not stored"),
    "unified-timeout": ({CLAUDE: "failing"}, "too slow", "Whether anything was stored is unknown"),
    "unified-daemon-no-uv": ({CLAUDE: "failing"}, "needs `uv`", "`apiUrl` is ignored"),
    "unified-404-retain-ok": ({CLAUDE: "failing"}, "ends in `/v1`"),
    "unified-opt-out": (
        {CLAUDE: "off", ("client-x", "claude-code"): "off", ("notes", "claude-code"): "off"},
        *("git history only", "`disabled` is set", "not opted in"),
    ),
    "unified-shared-bank": ({CLAUDE: "unconfirmed", ("blog", "claude-code"): "unconfirmed"}, "`gitlog:shop`"),
    "unified-untagged-document": ({CLAUDE: "failing"}, "Data loss", "`team-notes`"),
    "unified-opencode-cline": (
        {("shop", "opencode"): "unconfirmed", ("shop", "cline-cli"): "unconfirmed"},
        *("too late", "bank was new"),
    ),
    "unified8-healthy": ({CLAUDE: "unconfirmed"}, "only means queued", '"notices": []', '"warnings": []'),
    "unified8-401-after-success": ({CLAUDE: "failing"}, "Reflect and retain fail", "rejected the plugin's token"),
    "unified8-reflect-timeout-fallback": ({CLAUDE: "unconfirmed"}, "timed out, so the session got 5 page hits"),
    "unified8-paths-other-server": (
        {CLAUDE: "unconfirmed", ("client-x", "claude-code"): "unconfirmed"},
        '"server": "http://127.0.0.1:8890"',
    ),
    "unified8-no-model-default": (
        {CLAUDE: "failing"},
        *("has no language model", "connect claude-code", "retainExtractionMode", "give the server a model"),
    ),
    "claude-code-success": ({CLAUDE: "unconfirmed"}, "deprecated"),
    "claude-code-401-after-success": ({CLAUDE: "unconfirmed"}, "1 of 3 sessions", "old success"),
    "claude-code-500": ({(None, "claude-code"): "failing"}, "never answered", "cause is unknown"),
    "codex-success": ({("shop", "codex"): "unconfirmed"}, "deprecated"),
    "codex-short-sessions": ({("shop", "codex"): "failing"}, "2 short sessions", "retainEveryNTurns"),
    "copilot-cli-success": ({("shop", "copilot-cli"): "unconfirmed"}, "bank was not read"),
    "cline-success": ({("shop", "cline"): "unconfirmed"}, "bank was not read"),
    "opencode-success": ({(None, "opencode"): "unknown"}, "leaves no state files"),
}
ONLINE = {
    "cursor-success": ({CURSOR: "healthy"}, "The bank holds"),
    "cursor-empty": OFFLINE["cursor-empty"],
    "cursor-turn-window": OFFLINE["cursor-turn-window"],
    "cursor-skipped-after-success": ({CURSOR: "healthy"},),
    "cursor-two-repos": ({CURSOR: "healthy", ("my café", "cursor"): "healthy"},),
    "cursor-old-unknown-bank": OFFLINE["cursor-old-unknown-bank"],
    "cursor-accepted-not-stored": ({NOWHERE: "unconfirmed"}, "another server (http://127.0.0.1:8899)"),
    "unified-healthy": ({CLAUDE: "healthy", ("shop", "codex"): "healthy", **UNUSED}, '"pages": 5'),
    "unified-first-session": ({CLAUDE: "healthy"}, "which is normal"),
    "unified-git-behind": ({CLAUDE: "healthy"}, '"git": "stored"'),
    "unified-404-retain-ok": OFFLINE["unified-404-retain-ok"],
    "unified-opt-out": OFFLINE["unified-opt-out"],
    "unified-shared-bank": (
        {CLAUDE: "healthy", ("blog", "claude-code"): "healthy"},
        *("`blog` deleted this repo's git log", '"git": "missing"'),
    ),
    "unified-untagged-document": ({CLAUDE: "failing"}, "Data loss", '"git": "missing"'),
    "unified-opencode-cline": ({("shop", "opencode"): "healthy", ("shop", "cline-cli"): "healthy"}, "too late"),
    "claude-code-success": ({CLAUDE: "healthy"}, "counts 8 messages as sent, but the bank holds 6", "deprecated"),
    "claude-code-401-after-success": OFFLINE["claude-code-401-after-success"],
    "codex-success": ({("shop", "codex"): "healthy"}, "deprecated"),
    "codex-short-sessions": OFFLINE["codex-short-sessions"],
    "copilot-cli-success": ({("shop", "copilot-cli"): "healthy"}, '"last_recall": null'),
    "cline-success": ({("shop", "cline"): "healthy"}, '"last_recall": null'),
    "opencode-success": ({("shop", "opencode"): "healthy"}, '"last_recall": null'),
}
#: These record no session, and their conversations name nobody, so the bank cannot speak for one machine.
REPORTED = {
    "codex-success": {("shop", "codex"): "unconfirmed"},
    "cline-success": {("shop", "cline"): "unconfirmed"},
    "opencode-success": {(None, "opencode"): "unknown"},
}


def check(status, expected, *phrases):
    assert sorted(verdicts(status), key=str) == sorted(((*who, verdict) for who, verdict in expected.items()), key=str)
    assert [phrase for phrase in phrases if phrase not in words(status)] == []
    assert [secret for secret in SECRETS if secret in words(status)] == []


@pytest.mark.parametrize("sample", sorted(path.stem for path in SAMPLES.glob("*.json")))
def test_files_alone_give_the_conclusion_and_never_healthy(computer, sample):
    computer.unpack(sample)
    check(computer.status(), *OFFLINE[sample])


@pytest.mark.parametrize("sample", ONLINE)
def test_the_bank_gives_the_conclusion(computer, tenant, connection, sample, settings, tmp_path):
    tenant.fill(computer.unpack(sample, tenant.url))
    check(computer.status(connection), *ONLINE[sample])
    assert all(request.method == "GET" for request in tenant.proxy.requests if "probe" not in request.path)

    # Reported to a dashboard elsewhere, it gets the same verdicts.
    settings.AGENT_HOME, settings.AGENT_TMP = (empty := Computer(tmp_path / "dashboard")).home, empty.tmp
    (dev := Person("dev")).report_on(computer)
    scanner.scan(connection)
    reported = {"agents": [row for row in dev.status()["agents"] if row["person"]]}
    check(reported, REPORTED.get(sample, ONLINE[sample][0]))


def test_an_accepted_retain_that_our_server_lacks_was_not_stored(computer, tenant, connection):
    computer.unpack("cursor-accepted-not-stored")
    computer.write("home/.hindsight/cursor.json", {"hindsightApiUrl": tenant.url})
    check(computer.status(connection), {NOWHERE: "failing"}, "accepted but not stored")


def test_a_server_under_another_address_is_known_by_the_session_that_it_holds(computer, tenant, connection):
    tenant.fill(computer.unpack("cursor-success", "http://hindsight.invalid"))
    check(computer.status(connection), {CURSOR: "healthy"}, "another address")


def test_without_its_logs_the_unified_plugin_is_judged_by_its_session_files(computer):
    computer.unpack("unified-401")
    computer.machine.event_log.unlink()
    check(computer.status(), {CLAUDE: "unconfirmed"}, "begun and never confirmed")


def test_a_reflect_in_a_shared_bank_is_placed_by_its_session_file_and_dated_by_the_log(computer):
    computer.unpack("unified-shared-bank")
    recalls = {agent["repo"]: agent["last_recall"] for agent in computer.status()["agents"]}
    assert (recalls["shop"], f"{recalls['blog']:%M:%S}") == (None, "52:48")
