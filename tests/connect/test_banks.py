"""Every connected agent reads the bank that holds the repo's pages."""

import io
import json
import shutil
import sys

import pytest

from dashboard.plugins.machine import Machine
from dashboard.repos.connect import mcp, plans
from dashboard.repos.reports.report_json import summary
from dashboard.repos.scan import scanner
from explorer.models import ExploredPage, Placement
from tests.connect.unified import Unified
from tests.explorer.repos import SHOP, Repo
from tests.repos.machines import words
from tests.repos.test_real_cursor import Cursor

INSTALL = [sys.executable, "-m", "hindsight_cursor.cli", "init"]


def test_pages_in_a_bank_of_another_name_reach_every_agent(computer, hindsight, new_repo, bank, explore, connect_agent):
    repo = new_repo()
    explore(repo, bank)
    claude = Unified(computer, "0.8.5")
    assert connect_agent("claude-code").routes.banks == {str(repo): bank}
    assert "Ledger" in claude.session("s", repo.path, "What is the Ledger?", "A class.")
    assert hindsight.client.banks.resolve(repo.bank) == ""

    assert connect_agent("cline").routes.aliases == [(repo.bank, bank)]
    assert hindsight.client.banks.resolve(repo.bank) == bank
    for agent in ("cursor", "opencode"):
        plan = connect_agent(agent)
        assert (plan.routes.banks, plan.routes.aliases) == ({str(repo): bank}, [])
    assert not connect_agent("cline").has_changes


def test_the_advice_for_a_worktree_with_a_bank_of_its_own_joins_the_two(
    computer, connection, hindsight, new_repo, explore, connect_agent
):
    repo = new_repo()
    explore(repo)
    connect_agent("cursor")
    worktree, stray = repo.path.with_name(f"{repo.path.name}-fix"), f"{repo.bank}-fix"
    repo.git("worktree", "add", worktree)
    cursors = [Cursor(computer, folder) for folder in (repo.path, worktree)]
    cursors[0].run([*INSTALL, "--api-url", hindsight.url, "--api-token", hindsight.token, "--bank-id", repo.bank])
    cursors[1].run([*INSTALL, "--no-mcp"])

    def warnings_after_sessions(name):
        for number, cursor in enumerate(cursors):
            cursor.session(f"{name}-{number}")
            hindsight.settle(repo.bank if number == 0 else stray)
            scanner.clear_caches(connection)
            report = scanner.scan(connection)
        return next(row.warnings for row in report.repos if row.path == str(repo))

    advice = f"back it up, restore the backup into `{repo.bank}`, and delete `{stray}`"
    found = warnings_after_sessions("before")
    assert sorted((risk.kind, advice in risk.fix) for risk in found) == [("split", True), ("unread", True)]
    assert advice in connect_agent("cursor").routes.notes[0]

    client, backup = hindsight.client, io.BytesIO()
    client.backups.save(stray, backup)
    client.operations.complete(repo.bank, client.backups.merge(backup, repo.bank))
    client.banks.delete(stray)
    assert connect_agent("cursor").routes.aliases == [(stray, repo.bank)]
    assert warnings_after_sessions("after") == []
    assert client.documents.list(repo.bank, query="before-1").items


def test_deleting_the_bank_of_a_repo_with_the_same_name_is_not_advised(
    computer, new_repo, bank, explore, connect_agent
):
    repo = new_repo()
    twin = Repo(computer.home / "other" / repo.path.name, SHOP)
    explore(repo)
    explore(twin, bank)
    [note] = connect_agent("cursor").routes.notes
    assert note.endswith(f"explore {twin} --bank {repo.bank}`.")


def test_cursor_keeps_its_earlier_bank_or_is_told_that_it_leaves_it(
    computer, hindsight, new_repo, new_bank, explore, connect_agent
):
    plain, explored, prefix = new_repo(), new_repo(), new_bank("agent")
    explore(explored)
    config = {"hindsightApiUrl": hindsight.url, "dynamicBankId": True, "agentName": prefix}
    computer.write("home/.hindsight/cursor.json", config)
    kept, left = (f"{prefix}::{repo.path.name}" for repo in (plain, explored))
    for repo, bank in ((plain, kept), (explored, left)):
        Cursor(computer, repo.path).run([*INSTALL, "--no-mcp"])
        hindsight.retain(bank, "An earlier conversation.")
    [note] = connect_agent("cursor").routes.notes
    assert f"no longer reads `{left}`, where" in note
    assert hindsight.client.banks.resolve(plain.bank) == kept


def test_exploring_through_an_alias_renews_the_same_pages(connection, new_repo, bank, explore, connect_agent):
    repo = new_repo()
    explore(repo, bank)
    connect_agent("cline")
    repo.commit({"shop/tax.py": '"""Works out tax."""\n\n\nclass Rate:\n    """A rate of tax."""\n'})
    explore(repo)
    assert [*Placement.objects.values_list("bank", "commit")] == [(bank, repo.head)]
    assert not ExploredPage.objects.filter(conflict=True).exists()


def test_a_package_opened_by_itself_is_warned_of_and_led_to_the_repos_bank(
    computer, connection, new_repo, explore, connect_agent
):
    repo = new_repo()
    explore(repo)
    connect_agent("cursor")
    (package := repo.path / "packages" / f"{repo.path.name}-web").mkdir(parents=True)
    Cursor(computer, package).run([*INSTALL, "--no-mcp"])
    [row] = [row for row in scanner.scan(connection).repos if row.path == str(repo)]
    assert [risk.kind for risk in row.warnings] == ["unread"]
    assert connect_agent("cursor").routes.aliases == [(f"{repo.bank}-web", repo.bank)]


def test_a_folder_that_is_gone_is_not_mapped_and_collides_with_nothing(
    computer, connection, settings, monkeypatch, new_repo, bank, explore, connect_agent
):
    settings.AGENT_HOME = None
    monkeypatch.setenv("HOME", str(computer.home))
    repo, claude = new_repo(), Unified(computer, "0.8.5")
    twin = Repo(computer.home / "other" / repo.path.name, SHOP)
    connect_agent("claude-code")
    for number, each in enumerate((repo, twin)):
        claude.session(f"s{number}", each.path, "Hello", "Hello.")
    assert "collision" in words(summary(scanner.scan_once(Machine.at(), connection)))
    explore(twin, bank)
    shutil.rmtree(twin.path)
    said = words(summary(scanner.scan_once(Machine.at(), connection)))
    assert ("collision" in said, "folder is no longer there" in said) == (False, True)
    assert connect_agent("claude-code").routes.path_map == {}


def test_a_repo_explored_after_connecting_is_joined_unless_its_bank_was_named(
    computer, hindsight, new_repo, bank, explore, connect_agent
):
    connect_agent("cursor")
    usual, apart = new_repo("my café"), new_repo("my café")
    explore(usual)
    explore(apart, bank)
    assert hindsight.client.banks.aliases(usual.bank) == [usual.bank.replace("my café", "my%20caf%C3%A9")]
    assert hindsight.client.banks.aliases(bank) == []


def test_cursors_mcp_entry_and_worktrees_lead_to_the_pages(computer, hindsight, new_repo, explore, connect_agent):
    repo = new_repo()
    explore(repo)
    worktree = repo.path.with_name(f"{repo.path.name}-fix")
    repo.git("worktree", "add", worktree)
    Cursor(computer, repo.path).run([*INSTALL, "--api-url", hindsight.url, "--api-token", hindsight.token])
    Cursor(computer, worktree).run([*INSTALL, "--no-mcp"])

    plan = connect_agent("cursor")
    assert hindsight.client.banks.resolve(f"{repo.bank}-fix") == repo.bank
    entry = json.loads((repo.path / ".cursor/mcp.json").read_text())["mcpServers"]["hindsight"]
    assert entry["url"] == mcp.url_of(plan.server, repo.bank)
    assert not [*repo.path.rglob("*.bak")]
    call = {"name": "search_knowledge_base", "arguments": {"query": "Ledger"}}
    headers = entry["headers"] | {"accept": "application/json, text/event-stream"}
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    for method, params in (("initialize", hello), ("tools/call", call)):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = hindsight.http.post(entry["url"], json=request, headers=headers)
        headers |= {name: value for name, value in reply.headers.items() if name == "mcp-session-id"}
    assert "Core concepts" in reply.text


@pytest.mark.parametrize(
    ("files", "config"),
    [
        ({}, "opencode.json"),
        ({".hindsight/coding-agents/package.json": {"version": "0.8.5"}}, "coding-agent.json"),
        ({".config/opencode/opencode.json": {"plugin": ["/x/.hindsight/coding-agents"]}}, "coding-agent.json"),
        ({".config/opencode/opencode.json": {"plugin": ["@vectorize-io/opencode-hindsight"]}}, "opencode.json"),
    ],
)
def test_opencode_is_connected_through_the_plugin_that_it_has(computer, connection, connect_agent, files, config):
    for name, content in files.items():
        computer.write(f"home/{name}", content)
    assert [edit.file.path.name for edit in connect_agent("opencode").edits] == [config]


def test_a_plan_lists_the_banks_once(computer, connect, proxy):
    connection = connect(proxy)
    computer.repo("src/shop")
    plan = plans.for_agent(connection, *plans.prepare(connection, "cursor"))
    assert plan.has_changes
    assert [request.path for request in proxy.requests].count("/v1/default/banks") == 1
