"""Faults that users have reported, and the warnings."""

import contextlib

import pytest

from dashboard.repos.scan import bank_contents
from tests.repos.machines import age, conversation, stamp, verdicts, warnings, words
from tests.repos.tenants import Tenant

BANK = "coding-agent::shop"
HEALTHY, FAILING = [("shop", "claude-code", "healthy")], [("shop", "claude-code", "failing")]


@pytest.fixture
def shop(computer, tenant):
    """A repo whose session of an hour ago is in its bank."""
    folder = computer.repo("src/shop")
    computer.unified(tenant.url, apiToken="the-plugins-key")
    computer.session("old", folder, BANK, stamp(hours=1))
    tenant.retain(BANK, conversation("old"))
    return folder


def test_rejections_after_a_success_are_failing_until_a_request_works(computer, connection, shop):
    assert verdicts(computer.status(connection)) == HEALTHY
    for _ in range(3):
        computer.log("reflect_failed", error="reflect 401 (the configured apiToken was rejected)")
    assert verdicts(computer.status(connection)) == FAILING
    computer.log("reflect_ok")
    assert verdicts(computer.status(connection)) == HEALTHY


def test_hooks_that_were_just_uninstalled_are_not_healthy(computer, connection, shop):
    settings = computer.write("home/.claude/settings.json", {"hooks": {}})
    status = computer.status(connection)
    assert verdicts(status) == [("shop", "claude-code", "unconfirmed")]
    assert "`~/.claude/settings.json` has changed" in words(status)
    # Hooks that ran after the file's last change are registered somewhere else.
    age(settings, hours=2)
    assert verdicts(computer.status(connection)) == HEALTHY
    settings.unlink()
    assert verdicts(computer.status(connection)) == HEALTHY


def test_a_reflect_of_overlapping_sessions_is_blamed_on_no_repo(computer, tenant, connection, shop):
    computer.session("b", computer.repo("src/blog"), "coding-agent::blog", stamp(minutes=5))
    tenant.retain("coding-agent::blog", conversation("b"))
    computer.log("reflect_failed", error="reflect 500")
    assert [(repo, verdict) for repo, _, verdict in verdicts(computer.status(connection))] == [
        (None, "failing"),
        ("blog", "healthy"),
        ("shop", "healthy"),
    ]
    computer.log("reflect_failed", error="reflect 401")
    assert [verdict for *_, verdict in verdicts(computer.status(connection))] == ["failing", *["unconfirmed"] * 2]
    computer.log("reflect_ok")
    assert [verdict for *_, verdict in verdicts(computer.status(connection))] == ["healthy"] * 2


def test_a_retain_that_completed_with_extraction_errors_and_no_facts_is_failing(computer, tenant, connection, shop):
    queued = tenant.server.api(
        "POST",
        tenant.prefix + BANK,
        "/memories",
        json={"async": True, "items": [{"content": "Hi.", **conversation("new")}]},
    )
    tenant.server.client.operations.wait(tenant.prefix + BANK, queued["operation_id"])
    computer.session("new", shop, BANK)
    tenant.rewrite(lambda reply: reply["items"][0].update(memory_unit_count=0), "/documents$")
    assert verdicts(computer.status(connection)) == [("shop", "claude-code", "unconfirmed")]
    errors = {"extraction_errors_count": 1, "extraction_errors_sample": ["429 quota, for: a private prompt"]}
    tenant.rewrite(lambda reply: reply["result_metadata"].update(errors), "/operations/")
    status = computer.status(connection)
    assert verdicts(status) == FAILING
    assert "out of quota" in words(status)
    assert "private prompt" not in words(status)


def test_a_server_whose_model_rejects_its_key_is_named_as_the_cause(computer, connect, proxy_for, hindsight_llm, model):
    model.on(status=401)
    with contextlib.closing(Tenant(hindsight_llm, proxy_for(hindsight_llm))) as tenant:
        computer.write("home/.hindsight/opencode.json", {"hindsightApiUrl": tenant.url, "dynamicBankId": True})
        bank, item = tenant.prefix + "opencode::shop", {"content": model.marker, "document_id": "ses_91ab"}
        hindsight_llm.api("POST", bank, "/memories", json={"async": True, "items": [item]})
        hindsight_llm.settle(bank)
        status = computer.status(connect(tenant))
    assert verdicts(status) == [("shop", "opencode", "failing")]
    assert "HINDSIGHT_API_LLM_API_KEY" in status["agents"][0]["fix"]


def test_a_fresh_recall_with_a_retain_85_days_old_is_flagged(computer, tenant, connection):
    tenant.fill(computer.unpack("codex-success", tenant.url))
    tenant.rewrite(lambda reply: [row.update(updated_at=stamp(days=85)) for row in reply["items"]], "/documents$")
    [agent] = computer.status(connection)["agents"]
    assert agent["verdict"] == "unconfirmed"
    assert "last retain is 85 days old" in agent["cause"]


def test_git_is_in_sync_then_some_commits_behind(computer, tenant, connection, shop):
    tags = ["source:git", "source:git-log", f"gitlog-head:{computer.commit(shop)}"]
    tenant.retain(BANK, {"document_id": "gitlog:shop", "tags": tags})
    tenant.retain(BANK, {"document_id": "survey-baseline:abc", "tags": ["source:survey-baseline"]})
    [repo] = computer.status(connection)["repos"]
    assert (repo["git"], repo["survey"]) == ("synced", "started")
    computer.commit(shop)
    computer.commit(shop)
    computer.git(shop, "pack-refs", "--all")
    [repo] = computer.status(connection)["repos"]
    assert (repo["git"], repo["commits_behind"]) == ("behind", 2)


def test_a_session_and_untagged_documents_are_found_behind_many_newer_ones(
    computer, tenant, connection, shop, monkeypatch
):
    monkeypatch.setattr(bank_contents, "LIST_LIMIT", 2)
    tenant.retain(BANK, {"document_id": "notes"})
    tenant.retain(BANK, *({"document_id": f"git:{n}", "tags": ["source:git"]} for n in range(3)))
    status = computer.status(connection)
    assert verdicts(status) == HEALTHY
    assert warnings(status) == [("shop", "untagged")]


def test_a_bank_that_cannot_be_read_spoils_only_its_own_row(computer, tenant, connection, shop):
    tenant.retain("coding-agent::blog", conversation("elsewhere", "codex"))
    tenant.proxy.status(500, path="shop/documents")
    assert verdicts(computer.status(connection)) == [
        ("shop", "claude-code", "unconfirmed"),
        ("blog", "codex", "healthy"),
    ]


def test_bare_repos_with_worktrees_collide(computer):
    computer.unified()
    origin = computer.repo(".origin")
    for name in "ab":
        computer.git(computer.home, "clone", "-q", "--bare", str(origin), f"{name}/.bare")
        computer.git(computer.home / name / ".bare", "worktree", "add", "-q", "../work")
        computer.session(name, computer.home / name / "work", "coding-agent::.bare")
    assert warnings(computer.status()) == [("a", "collision"), ("b", "collision")]


def test_repos_of_one_name_collide_even_before_the_second_is_used(computer):
    computer.unified()
    first, second = computer.repo("x/api"), computer.repo("y/api")
    computer.session("x", first, "coding-agent::api")
    assert "to `~/y/api` too" in words(computer.status())
    computer.session("y", second, "coding-agent::api")
    status = computer.status()
    assert warnings(status) == [("x/api", "collision"), ("y/api", "collision")]
    assert '"mapPathToBank": {"~/x/api": "x-api"}' in status["warnings"][0]["fix"]


def test_two_plugins_with_a_bank_each_split_a_repo(computer, tenant, connection):
    for agent in ("opencode", "claude-code"):
        tenant.retain(f"{agent}::app", {"document_id": "s", "context": agent, "metadata": {"session_id": "s"}})
    assert warnings(computer.status(connection)) == [("app", "split")]


def test_the_old_plugin_beside_the_unified_one_retains_twice_and_is_off_once_removed(computer):
    computer.unpack("claude-code-success")
    hooks = ["node coding-agents/hook.js", "python hindsight-memory/retain.py"]
    computer.write("home/.claude/settings.json", {"hooks": {"Stop": hooks}})
    assert ("shop", "double") in warnings(computer.status())
    computer.write("home/.claude/settings.json", {"hooks": {"Stop": hooks[:1]}})
    assert ("shop", "claude-code", "off") in verdicts(computer.status())


def test_cursors_tools_are_fixed_to_another_bank_than_its_hooks(computer):
    computer.unpack("cursor-success")
    computer.write("home/src/shop/.cursor/mcp.json", {"mcpServers": {"hindsight": {"url": "http://h/mcp/cursor/"}}})
    assert warnings(computer.status()) == [("shop", "mcp")]


def test_a_plugin_that_is_disabled_everywhere_is_off_though_it_left_no_file(computer):
    computer.unified(disabled=True)
    assert verdicts(computer.status()) == [(None, "claude-code", "off")]


def test_a_failure_in_a_bank_that_the_repo_has_left_is_dropped(computer):
    folder = computer.repo("shop")
    computer.unified(bankId="new")
    computer.session("a", folder, "old", stamp(days=1))
    computer.log("retain_failed", stamp(hours=23), session="a", error="timeout")
    computer.session("b", folder, "new")
    assert [(agent["bank"], agent["verdict"]) for agent in computer.status()["agents"]] == [("new", "unconfirmed")]


def test_a_leftover_cline_transcript_is_unconfirmed_and_is_never_read(computer, tenant, connection):
    tenant.fill(computer.unpack("cline-success", tenant.url))
    computer.write("home/.hindsight/cline/state/transcript_1798177999999.json", [{"content": "a private prompt"}])
    status = computer.status(connection)
    assert verdicts(status) == [("shop", "cline", "unconfirmed")]
    assert "private prompt" not in words(status)


def test_a_session_that_starts_against_a_hung_server_is_not_healthy(computer, connection, shop):
    computer.log("session_start", bank=BANK, ms=300)  # As in a folder without git.
    assert verdicts(computer.status(connection)) == HEALTHY
    computer.log("session_start", bank=BANK, ms=30_000)
    assert verdicts(computer.status(connection)) == [("shop", "claude-code", "unknown")]


def test_any_path_after_our_servers_address_is_named_as_the_fault(computer, tenant, connection, shop):
    computer.unified(f"{tenant.url}/api")
    [agent] = computer.status(connection)["agents"]
    assert agent["verdict"] == "failing"
    assert f'"apiUrl": "{tenant.url}"' in agent["fix"]


def test_an_old_failure_stops_failing_once_retains_work_in_another_repo(computer):
    computer.unified()
    computer.session("a", computer.repo("shop"), BANK, stamp(days=9))
    computer.log("retain_failed", stamp(days=8), session="a", error="reflect 500")
    assert verdicts(computer.status()) == FAILING
    computer.session("b", computer.repo("blog"), "coding-agent::blog")
    assert "the last retain failed and none has been accepted since" in words(computer.status())


def test_cursors_second_retain_of_a_session_can_be_masked_too(computer):
    computer.unpack("cursor-error-masked")
    computer.write("home/.hindsight/cursor-state/state/turns.json", {"s": 21})
    computer.write("home/.hindsight/cursor-state/state/retained.json", {"s": 20})
    assert "due at turn 20" in words(computer.status())
    computer.write("home/.hindsight/cursor-state/state/retained.json", {"s": 40})
    assert "failing" not in words(computer.status())


def test_a_retain_whose_hook_was_killed_is_not_covered_by_an_earlier_success(computer, tenant, connection, shop):
    sessions = computer.tmp / "hindsight-claude-code"
    computer.session("new", shop, BANK, stamp(minutes=30), retained=False)
    computer.write("tmp/hindsight-claude-code/new.retain.json", {"turns": 2, "bank": BANK, "dirty": True})
    assert verdicts(computer.status(connection)) == HEALTHY  # It may be under way.
    for path in sessions.iterdir():
        age(path, minutes=20 if path.name.startswith("new") else 60)
    status = computer.status(connection)
    assert verdicts(status) == [("shop", "claude-code", "unconfirmed")]
    assert "never confirmed" in words(status)
    tenant.retain(BANK, conversation("new"))
    assert verdicts(computer.status(connection)) == HEALTHY


@pytest.mark.parametrize(("turn", "accepted"), [(2, {}), (13, {"newer": 4})], ids=["followed", "resumed"])
def test_a_masked_failure_is_found_in_a_session_that_is_not_the_newest(computer, turn, accepted):
    computer.unpack("cursor-error-masked")
    state = "home/.hindsight/cursor-state/state"
    computer.write(f"{state}/turns.json", {"older": 13, "newer": 2})
    computer.write(f"{state}/retained.json", accepted)
    skipped = {"saved_at": stamp(), "status": "skipped", "reason": "turn_window", "turn": turn}
    computer.write(f"{state}/last_retain.json", skipped)
    (agent,) = computer.status()["agents"]
    assert agent["verdict"] == "failing" and "turn 13" in agent["cause"]


def test_a_token_in_the_place_of_the_url_is_not_shown(computer):
    computer.unified("hsk_the-plugins-key")
    status = computer.status()
    assert verdicts(status) == [(None, "claude-code", "failing")]
    assert "the-plugins-key" not in words(status)
