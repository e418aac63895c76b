"""The whole loop on the default install: no key, no server, and HOME as the agents' home."""

import json
import sys

import httpx

from tests.connect.unified import Unified
from tests.explorer.repos import SHOP, Repo
from tests.repos.machines import Computer
from tests.repos.test_real_cursor import Cursor
from tests.support import processes
from tests.support.waiting import eventually


def test_agents_remember_and_still_do_after_a_restart(program, hindsight):
    """`hindsight` only sees to it that the embedded server's packages are installed."""
    computer = Computer(program.folder)
    repo = Repo(computer.home / "src/my café", SHOP).path
    claude, cursor = Unified(computer, "0.8.5"), Cursor(computer, repo)

    def run(*words):
        done = program.run(*words, "--json")
        assert done.returncode == 0, done.stderr + done.stdout
        return json.loads(done.stdout)

    def repos(dashboard):
        return dashboard.http.get("/repos/", headers={"accept": "application/json"}).json()

    def both_are_healthy(dashboard):
        rows = sorted((row["repo"], row["agent"], row["verdict"]) for row in repos(dashboard)["agents"])
        return rows == [("my café", "claude-code", "healthy"), ("my café", "cursor", "healthy")]

    with processes.serve(env=program.env) as dashboard:
        explored = run("explore", repo)
        assert run("connect", "claude-code", "--yes")["changed"] == [
            str(computer.home / ".hindsight/coding-agent.json")
        ]
        assert run("connect", "cursor", "--yes")["banks"] == {str(repo): "coding-agent::my café"}
        cursor.run([sys.executable, "-m", "hindsight_cursor.cli", "init", "--no-mcp"])
        claude.session("monday", repo, "Which queue shall we use?", "We chose Zanzibar as the queue for receipts.")
        cursor.session("tuesday")
        eventually(lambda: both_are_healthy(dashboard), 120, "both agents to be healthy")
        # The running dashboard makes the chunks of the plugin's new strategies small enough to be recalled.
        eventually(lambda: run("connect", "claude-code", "--dry-run")["status"] == "unchanged", 120, "smaller chunks")
    try:
        httpx.get(claude.config["apiUrl"], trust_env=False)
        raise AssertionError("The embedded server outlived the dashboard.")
    except httpx.ConnectError:
        pass

    with processes.serve(env=program.env) as dashboard:
        assert dashboard.wait_for("Hindsight: (.*)")[1].startswith("Embedded server")
        assert run("connect", "claude-code")["status"] == "unchanged"
        assert "Zanzibar" in claude.session("wednesday", repo, "Which queue did we choose for receipts?", "That one.")
        assert "billing/refunds.py" in claude.session("thursday", repo, "Where do refunds live?", "In billing.")
        page = claude.search_and_read("Ledger whole cents")
        assert page["body"].strip() in [each["markdown"].strip() for each in explored["pages"]]
        cursor.session("friday")
        recalled = (repo / ".cursor/rules/hindsight-session.mdc").read_text()
        assert [text for text in ("billing/refunds.py", "Zanzibar", "Ledger") if text not in recalled] == []

        eventually(lambda: both_are_healthy(dashboard), 120, "both agents to be healthy again")
        status = run("status")
        assert all("The bank holds its conversation" in row["cause"] for row in status["agents"])
        assert [(row["bank"], row["git"]) for row in status["repos"]] == [("coding-agent::my café", "synced")]
        assert (status["warnings"], claude.surveys) == ([], 0)
