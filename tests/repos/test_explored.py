"""One bank for a repo: aliases, agents that miss the explored pages, and plugins that would spoil them."""

import pytest
from django.utils import timezone

from dashboard.mirror.changes import invalidate
from dashboard.repos import explorations
from dashboard.repos.plugin_rules.recommended import unified_settings
from dashboard.repos.scan import scanner
from tests.repos.machines import conversation, link, stamp, verdicts, warnings, words

BANK = "coding-agent::shop"
SHARING = {"dynamicBankId": True, "agentName": "coding-agent"}


@pytest.fixture
def explore(tenant, monkeypatch):
    found = []
    monkeypatch.setattr(explorations.hook, "_functions", [lambda connection: found])

    def add(folder, bank):
        tenant.fill({bank: {"documents": [], "pages": ["Component map"]}})
        found.append(explorations.ExplorationSummary(str(folder), bank, "done", timezone.now(), "/x", has_pages=True))

    return add


def configure(computer, tenant, plugin, **config):
    computer.write(f"home/.hindsight/{plugin}.json", {"hindsightApiUrl": tenant.url, **config})


def test_cursor_in_a_bank_of_its_own_is_told_of_both_banks(client, computer, tenant, connection, explore):
    tenant.fill(computer.unpack("cursor-success", tenant.url))
    explore(computer.home / "src/shop", BANK)
    status = computer.status(connection)
    [agent], [warning] = status["agents"], status["warnings"]
    assert (agent["verdict"], warning["kind"], status["repos"][0]["bank"]) == ("unconfirmed", "unread", BANK)
    for text in (agent["cause"] + agent["fix"], warning["text"] + warning["fix"]):
        assert all(part in text for part in ("`cursor::shop`", f"`{BANK}`", "connect cursor"))
    scanner.scan(connection)
    assert 'href="/repos/connect/?agent=cursor"' in client.get(link(connection, "shop")).text

    configure(computer, tenant, "cursor", **SHARING)
    status = computer.status(connection)
    assert ("Its config now names that bank" in words(status), status["warnings"]) == (True, [])
    document = {"document_id": "new-1798177999999", "context": "cursor", "metadata": {"session_id": "new"}}
    tenant.retain(BANK, document)
    retained = {"saved_at": stamp(), "status": "success", "bank_id": BANK, "document_id": document["document_id"]}
    computer.write("home/.hindsight/cursor-state/state/last_retain.json", retained)
    status = computer.status(connection)
    assert (verdicts(status), status["warnings"]) == ([("shop", "cursor", "healthy")], [])


def test_cursors_static_bank_is_named_in_the_repo_and_in_its_own_row(computer, tenant, connection, explore):
    computer.unpack("cursor-accepted-not-stored")
    configure(computer, tenant, "cursor")
    explore(computer.home / "src/shop", BANK)
    rows = scanner.scan_once(computer.machine, connection).repos
    assert len(rows) == 2
    assert all("reads the bank `cursor`, while the explored pages of shop" in row.cause for row in rows)


def test_a_static_bank_is_named_too(computer, tenant, connection, explore):
    computer.write("home/.config/opencode/opencode.json", {"plugin": ["@vectorize-io/opencode-hindsight"]})
    configure(computer, tenant, "opencode", retainEveryNTurns=1)
    tenant.retain("opencode", {"document_id": "ses_1", "context": "opencode", "metadata": {"session_id": "ses_1"}})
    explore(computer.repo("shop"), BANK)
    status = computer.status(connection)
    assert (verdicts(status), warnings(status)) == ([(None, "opencode", "unconfirmed")], [("shop", "unread")])
    assert f"reads the bank `opencode`, while the explored pages of shop are in `{BANK}`" in words(status["agents"])


@pytest.mark.parametrize("bank", [BANK, "coding-agent::upstream", "tools"])
def test_an_alias_is_judged_by_the_bank_that_it_reaches(computer, tenant, connection, explore, bank):
    held = computer.unpack("cursor-success", tenant.url)
    explore(shop := computer.home / "src/shop", bank)
    computer.write("home/.config/opencode/opencode.json", {"plugin": ["@vectorize-io/opencode-hindsight"]})
    configure(computer, tenant, "opencode", dynamicBankId=True, retainEveryNTurns=1)
    computer.unified(tenant.url, "0.8.5", **unified_settings((0, 8), has_model=False))
    for alias in {"cursor::shop", "opencode::shop", BANK} - {bank}:
        tenant.alias(bank, alias)
    computer.session("s", shop, BANK)
    by_opencode = {"document_id": "ses_1", "context": "opencode", "metadata": {"session_id": "ses_1"}}
    tenant.retain(bank, *held["cursor::shop"]["documents"], by_opencode, conversation("s"))
    status = computer.status(connection)
    assert verdicts(status) == [("shop", agent, "healthy") for agent in ("claude-code", "cursor", "opencode")]
    assert {agent["bank"] for agent in status["agents"]} == {bank}
    assert (status["agents"][1]["alias"], status["warnings"], len(status["repos"])) == ("cursor::shop", [], 1)


def test_cursors_encoded_id_joins_the_unified_plugins_bank(computer, tenant, connection, explore):
    cafe, bank, encoded = computer.repo("my café"), "coding-agent::my café", "coding-agent::my%20caf%C3%A9"
    explore(cafe, bank)
    tenant.alias(bank, encoded)
    configure(computer, tenant, "cursor", **SHARING)
    computer.write("home/my café/.cursor/hooks.json", {"hooks": [".cursor-plugin/hindsight-memory"]})
    computer.write("home/my café/.cursor-plugin/hindsight-memory/settings.json", {})
    tenant.retain(bank, {"document_id": "s-1798177999999", "context": "cursor", "metadata": {"session_id": "s"}})
    status = computer.status(connection)
    assert (verdicts(status), status["warnings"]) == ([("my café", "cursor", "healthy")], [])


def test_a_failed_retain_in_a_bank_of_several_plugins_is_blamed_on_its_own(computer, tenant, connection):
    computer.repo("shop")
    for plugin in ("cline", "opencode"):
        configure(computer, tenant, plugin, **SHARING)
    tenant.retain(BANK, {"document_id": "1798177999999", "context": "cline", "metadata": {"task_id": "1798177999999"}})
    tenant.ask_for_model(BANK)
    item = {"content": "Hi.", "document_id": "ses_1234567890"}
    tenant.server.api("POST", tenant.prefix + BANK, "/memories", json={"async": True, "items": [item]})
    tenant.server.settle(tenant.prefix + BANK)
    tenant.ask_for_model(BANK, "chunks")
    assert verdicts(computer.status(connection)) == [("shop", "opencode", "unconfirmed"), ("shop", "cline", "healthy")]


def test_an_idle_server_is_asked_about_an_alias_once(computer, tenant, connection, explore):
    computer.unpack("cursor-empty", tenant.url)
    explore(computer.home / "src/shop", BANK)
    scanner.scan(connection)
    tenant.alias(BANK, "cursor::shop")
    tenant.proxy.requests.clear()
    assert scanner.scan(connection).repos[0].warnings
    assert [request.path for request in tenant.proxy.requests] == ["/v1/default/banks"]
    invalidate(connection, BANK)
    assert not scanner.scan(connection).repos[0].warnings


@pytest.mark.parametrize(
    ("version", "config", "kinds"),
    [
        ("0.8.5", {}, ["rebuild", "survey"]),
        ("0.8.5", {"pages": False, "codebaseSurvey": False}, ["rebuild"]),
        ("0.8.5", unified_settings((0, 8), has_model=True), []),
        ("0.4.1", unified_settings((0, 8), has_model=True), ["rebuild"]),
        ("0.4.1", unified_settings((0, 4), has_model=True), []),
        ("0.8.5", {"disabled": True}, []),
    ],
)
def test_settings_that_would_spoil_explored_pages_are_warned_of_before_any_session(
    computer, tenant, connection, explore, version, config, kinds
):
    computer.unified(tenant.url, version, **config)
    explore(computer.repo("shop"), BANK)
    assert warnings(computer.status(connection)) == [("shop", kind) for kind in kinds]
