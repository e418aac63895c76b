"""Each plugin's order of precedence, and the bank that it gives a repo."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.git.checkouts import Checkout, checkout_of
from dashboard.plugins.catalog import PLUGINS
from dashboard.plugins.installs import folder_installs, machine_installs
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import load_setup
from dashboard.repos.agents import banks_for, recall_settings
from dashboard.repos.plugin_rules import bank_ids

DYNAMIC = {"dynamicBankId": True}


@pytest.mark.parametrize(
    ("plugin", "config", "in_repo", "in_worktree"),
    [
        ("coding-agents", {}, "coding-agent::my app", "coding-agent::my app"),
        ("coding-agents", {"bankId": "one"}, "one", "one"),
        ("coding-agents", {"dynamicBankId": False}, "coding", "coding"),
        ("coding-agents", {"bankIdTemplate": "{harness}.{project}.{x}"}, "codex.my app.unknown", "codex.fix.unknown"),
        ("coding-agents", {"mapPathToBank": {"~": "all", "~/src/my app": "mine"}}, "mine", "all"),
        ("coding-agents", {"mapPathToBank": {"~/src/my app": "mine", "~/src/my": "no"}}, "mine", "mine"),
        ("coding-agents", {"bankId": "a", "banks": {"a": {"bank": "b"}, "b": {"bank": "c"}}}, "b", "b"),
        ("coding-agents", {"bankId": "a", "harnesses": {"codex": {"bankId": "b"}}}, "b", "b"),
        ("cursor", {}, "cursor", "cursor"),
        ("cursor", {**DYNAMIC, "bankIdPrefix": "x"}, "x-cursor::my%20app", "x-cursor::fix"),
        ("claude-code", {}, "claude_code", "claude_code"),
        ("claude-code", DYNAMIC, "claude-code::my app", "claude-code::my app"),
        ("claude-code", {"directoryBankMap": {"~/src/my app": "mine"}}, "mine", "claude_code"),
        ("codex", {**DYNAMIC, "dynamicBankGranularity": ["user", "project"]}, "anonymous::my app", "anonymous::fix"),
        ("cursor-cli", DYNAMIC, "cursor-cli::my app", "cursor-cli::fix"),
        ("copilot-cli", DYNAMIC, "copilot-cli::my app", "copilot-cli::fix"),
        ("cline", {"dynamic_bank_id": True}, "cline::my app", "cline::fix"),
        ("opencode", {**DYNAMIC, "dynamicBankGranularity": ["gitProject"]}, "my app", "my app"),
        ("kitsonk-cline", {}, "cline::my app", "cline::fix"),
    ],
)
def test_the_bank_of_a_repo_and_of_its_worktree(computer, plugin, config, in_repo, in_worktree):
    repo, worktree = computer.repo("src/my app"), computer.home / "fix"
    computer.git(repo, "worktree", "add", "-q", str(worktree))
    computer.write(f"home/.hindsight/{PLUGINS[plugin].config_name}", config)
    setup = load_setup(computer.machine, PLUGINS[plugin], "codex" if plugin == "coding-agents" else "")
    banks = [bank_ids.bank_for(setup, checkout_of(folder, computer.machine)) for folder in (repo, worktree)]
    assert banks == [in_repo, in_worktree]


def test_a_variable_loses_to_the_unified_plugins_file_and_beats_the_others(computer):
    hooks = {"Stop": ["node coding-agents/hook.js", "python hindsight-memory/retain.py"]}
    computer.write("home/.claude/settings.json", {"hooks": hooks, "env": {"HINDSIGHT_BANK_ID": "variable"}})
    computer.write("home/.hindsight/coding-agent.json", {"bankId": "file"})
    computer.write("home/.hindsight/claude-code.json", {"bankId": "file"})
    assert [choice.bank for choice in banks_for("shop", computer.machine)] == ["file", "variable"]


def test_opencodes_own_options_beat_the_file_and_may_have_comments(computer):
    computer.write("home/.hindsight/opencode.json", {"bankId": "file", "recallBudget": "high"})
    options = '{"plugin": [["@vectorize-io/opencode-hindsight", {"bankId": "host"}],], // Memory\r\n}'
    computer.write("home/.config/opencode/opencode.jsonc", b"\xef\xbb\xbf" + options.encode())
    assert banks_for("shop", computer.machine)[0].bank == "host"
    assert [(each.plugin, each.budget) for each in recall_settings(computer.machine)] == [("opencode", "high")]


def test_without_any_plugin_a_repo_gets_the_bank_that_the_unified_one_would_read(computer):
    [choice] = banks_for(computer.repo("shop"), computer.machine)
    assert (choice.bank, choice.agents) == ("coding-agent::shop", ())


def test_hooks_whose_script_is_gone_are_a_problem(computer):
    computer.unified()
    (computer.home / ".hindsight/coding-agents/dist/claude-hook.js").unlink()
    assert "which is gone" in machine_installs(computer.machine)[0].problem


def test_both_cline_plugins_are_found(computer):
    computer.unpack("cline-success")
    computer.write("home/src/shop/.cline/plugins/memory/package.json", {"name": "@kitsonk/hindsight-cline"})
    installs = folder_installs(computer.machine, computer.home / "src/shop")
    assert [install.plugin.id for install in installs] == ["cline", "kitsonk-cline"]


NAMES = st.text(st.characters(categories=["L", "N", "Zs"], include_characters="%-_.{}"), min_size=1, max_size=20)


@given(name=NAMES.filter(lambda name: name not in (".", "..", "unknown")), plugin=st.sampled_from(sorted(PLUGINS)))
def test_a_dynamic_bank_gives_back_its_repos_name(tmp_path_factory, name, plugin):
    home = tmp_path_factory.getbasetemp() / "no-home"
    setup = load_setup(Machine(home, home), PLUGINS[plugin]).over(DYNAMIC, "test")
    assert bank_ids.project_named(bank_ids.bank_for(setup, Checkout(home / name)), setup) == name


def test_the_unified_plugin_recalls_when_it_is_told_to(computer):
    computer.unified(autoInject="recall", recallOptions={"types": ["world"], "max_tokens": 500})
    [sent] = recall_settings(computer.machine)
    assert (sent.uses_reflect, sent.enabled, sent.types, sent.max_tokens) == (False, True, ("world",), 500)
    computer.unified(autoInject="none")
    assert not recall_settings(computer.machine)[0].enabled
