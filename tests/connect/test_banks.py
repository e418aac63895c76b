"""Every connected agent reads the bank that holds the repo's pages."""

import json
import sys

import pytest

from dashboard.repos.connect import mcp
from tests.connect.unified import Unified
from tests.repos.test_real_cursor import Cursor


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


def test_a_bank_that_cannot_be_joined_is_named_with_the_fix(hindsight, new_repo, bank, explore, connect_agent):
    repo = new_repo()
    hindsight.retain(repo.bank, "An earlier conversation.")
    explore(repo, bank)
    [note] = connect_agent("cursor").routes.notes
    assert f"reads `{repo.bank}`, but the repo's pages are in `{bank}`" in note
    assert f"explore {repo} --bank {repo.bank}" in note
    explore(repo, repo.bank)
    assert connect_agent("cursor").routes.notes == []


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
    install = [sys.executable, "-m", "hindsight_cursor.cli", "init"]
    Cursor(computer, repo.path).run([*install, "--api-url", hindsight.url, "--api-token", hindsight.token])
    Cursor(computer, worktree).run([*install, "--no-mcp"])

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
