"""Memory is stored and pages stay, with a language model and without."""

import io
from uuid import uuid4

import pytest

from dashboard.repos.connect import maintenance
from dashboard.repos.scan import scanner
from dashboard.server import extraction
from pages.editing import corrections
from tests.connect.unified import Unified, plugin_settings


def configure_as_the_plugin_does(server, bank):
    server.api("POST", bank, "/import", json={"version": "1", "bank": plugin_settings()})


def recalled(server, bank, question):
    server.settle(bank)
    return " ".join(memory.text for memory in server.client.memories.recall(bank, question))


def test_notes_uploads_and_corrections_are_stored_in_a_bank_that_the_plugin_configured(
    client, connection, hindsight, bank
):
    configure_as_the_plugin_does(hindsight, bank)
    before = hindsight.client.banks.config(bank)
    client.post(f"/banks/{bank}/console/retain/", {"text": "The note says quince."})
    files = [io.BytesIO(b"The text file says medlar."), io.BytesIO(b"<p>The web page says damson.</p>")]
    files[0].name, files[1].name = "a.txt", "b.html"
    client.post(f"/banks/{bank}/new-document/", {"upload": files})
    corrections.retain(connection.client, bank, "kp-1", "The correction says rowan.", [], {}, uuid4())
    hindsight.settle(bank)
    found = recalled(hindsight, bank, "What does it say?")
    assert [word for word in ("quince", "medlar", "damson", "rowan") if word not in found] == []
    assert hindsight.client.banks.config(bank) == before


def test_a_document_from_before_the_plugin_came_can_be_reprocessed(client, connection, hindsight, bank):
    hindsight.retain(bank, "The old note says sloe.", document_id="old")
    configure_as_the_plugin_does(hindsight, bank)
    client.post(f"/banks/{bank}/documents/old/reprocess/")
    assert "sloe" in recalled(hindsight, bank, "What does the note say?")
    assert {row["status"] for row in hindsight.api("GET", bank, "/operations")["operations"]} == {"completed"}


def test_the_early_plugin_stores_conversations_and_gets_its_git_log_from_us(
    computer, connection, hindsight, new_repo, explore, connect_agent
):
    repo, claude = new_repo(), Unified(computer, "0.4.1")
    repo.commit({"private/plan.md": "x"}, "Plan the takeover")
    explore(repo, exclude=("private/",))
    configure_as_the_plugin_does(hindsight, repo.bank)
    assert connect_agent("claude-code").unfit_banks == [repo.bank]
    claude.session("s", repo.path, "Which queue?", "We chose Zanzibar.")
    assert "Zanzibar" in recalled(hindsight, repo.bank, "Which queue did we choose?")

    repo.commit({"a.py": ""}, "Retry receipts with jitter\n\nUses token=ghp_0123456789abcdefghijABCDEFGHIJ012345")
    scanner.scan(connection)
    maintenance.maintain_changed_banks(connection)
    assert "jitter" in recalled(hindsight, repo.bank, "How are receipts retried?")
    log = hindsight.client.documents.get(repo.bank, f"gitlog:{repo.path.name}")
    assert f"gitlog-head:{repo.head}" in log.tags
    assert [text for text in ("Keep amounts in cents", "takeover", "ghp_0123") if text in log.text] == [
        "Keep amounts in cents"
    ]
    scanner.clear_caches(connection)
    [row] = [row for row in scanner.scan(connection).repos if row.path == str(repo)]
    assert (row.verdict, row.git.state) == ("healthy", "synced")


def test_a_long_conversation_is_stored_in_chunks_that_a_recall_has_room_for(
    computer, connection, new_repo, explore, connect_agent
):
    repo, claude = new_repo(), Unified(computer, "0.8.5")
    explore(repo)
    connect_agent("claude-code")
    claude.session("first", repo.path, "Hello", "Hello.")
    scanner.scan(connection)
    maintenance.maintain_changed_banks(connection)
    talk = " ".join(f"Step {number} of the refactoring moved one more helper into its module." for number in range(160))
    claude.session("long", repo.path, "Go on", f"{talk} For receipts we chose the Zanzibar queue.")
    assert "Zanzibar" in claude.session("next", repo.path, "Which queue did we choose for receipts?", "That one.")


def test_strategies_are_put_back_once_there_is_a_model(hindsight, hindsight_llm, bank):
    configure_as_the_plugin_does(hindsight, bank)
    extraction.fit_strategies(hindsight.client, bank)
    assert extraction.fitted_strategies(hindsight.client, bank) is None
    fitted = hindsight.client.banks.config(bank).overrides["retain_strategies"]
    hindsight_llm.client.banks.import_template(bank, {"version": "1", "bank": {"retain_strategies": fitted}})
    extraction.fit_strategies(hindsight_llm.client, bank)
    restored = hindsight_llm.client.banks.config(bank).overrides["retain_strategies"]
    assert restored == plugin_settings()["retain_strategies"]


@pytest.mark.parametrize("version", ["0.4.1", "0.8.5"])
def test_with_a_model_a_session_starts_no_survey_and_leaves_the_pages_questions(
    computer, connect, hindsight_llm, new_repo, explore, connect_agent, version
):
    connect(hindsight_llm)
    repo, claude = new_repo(), Unified(computer, version)
    explore(repo, max_facts=0)

    def pages():
        tree = hindsight_llm.client.knowledge.tree(repo.bank)
        return {node.name: node.question for node in tree if node.kind == "page"}

    before = pages()
    connect_agent("claude-code")
    claude.session("s", repo.path, "Which queue?", "We chose Zanzibar.")
    assert hindsight_llm.client.documents.get(repo.bank, "conversation:s").fact_count
    assert (pages(), claude.surveys) == (before, 0)


def test_repos_says_to_connect_again_after_an_upgrade(computer, connection, new_repo, connect_agent):
    repo, claude = new_repo(), Unified(computer, "0.4.1")
    connect_agent("claude-code")
    claude.session("s", repo.path, "Which queue?", "We chose Zanzibar.")
    Unified(computer, "0.8.5")

    def row():
        return next(each for each in computer.status(connection)["agents"] if each["path"] == str(repo))

    assert "(`autoSeed`, `autoReflect`) are those for another version" in row()["cause"]
    assert "connect claude-code" in row()["fix"]
    connect_agent("claude-code")
    assert (row()["verdict"], row()["fix"] or "") == ("healthy", "")


def test_a_reflect_that_timed_out_is_not_blamed_on_a_model_that_is_gone(computer, connection, hindsight, new_repo):
    repo = new_repo()
    computer.unified(hindsight.url, apiToken=hindsight.token, autoSeed=False)
    computer.session("s", repo.path, repo.bank, retained=False)
    computer.log("reflect_failed", error="This operation was aborted")
    [row] = [each for each in computer.status(connection)["agents"] if each["path"] == str(repo)]
    assert (row["verdict"], "has no language model" in row["cause"]) == ("failing", True)
