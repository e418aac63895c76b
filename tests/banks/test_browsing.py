"""Memories, documents, entities, models and directives."""

import codecs
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from dashboard.banks import uploads
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact
from dashboard.problems import Problem

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def fact(api, bank):
    api.archive.write(bank, documents=[ArchiveDocument("notes", "Text.", [ArchiveFact("The port is 8080.")])])
    return api.memories.list(bank).items[0]


def test_memories_page_through_everything_and_filter(screens, api, bank):
    facts = [ArchiveFact(f"Fact {number}.") for number in range(54)]
    old = ArchiveFact(SCRIPT, "experience", tags=["a&b"], mentioned_at=datetime(2024, 1, 5, 23, 30, tzinfo=UTC))
    api.archive.write(bank, documents=[ArchiveDocument("notes", "Text.", [*facts, old])])

    first, second = screens.get("memories"), screens.get("memories", page=2)
    assert "1–50 of 55" in first
    assert len({memory.id for page in (first, second) for memory in page.context["page"]}) == 55
    for query in ({"q": "alert"}, {"type": "experience"}, {"tag": "a&b"}, {"until": "2024-01-05"}):
        found = screens.get("memories", **query)
        assert [memory.text for memory in found.context["page"]] == [SCRIPT]
        assert SCRIPT not in found.html
    assert "No memory matches" in screens.get("memories", since="2024-01-06", until="2024-01-07")
    refusal = screens.get("memories", since="yesterday")
    assert "Enter a valid date" in refusal
    assert "No memor" not in refusal


def test_a_fact_is_corrected_invalidated_and_reinstated(screens, api, bank, fact):
    form = screens.get("edit_memory", fact.id).form(text="The port is 9090.")
    assert "The port is 9090." in screens.post("edit_memory", fact.id, **form)
    assert "Moved away" in screens.post("memory_validity", fact.id, reason="Moved away")
    assert api.memories.recall(bank, "port") == []
    assert "9090" in screens.get("memories", state="invalidated")
    screens.post("memory_validity", fact.id, reinstate="")
    assert [memory.text for memory in api.memories.recall(bank, "port")] == ["The port is 9090."]


def test_a_stale_form_warns_once_and_a_deleted_fact_keeps_the_typing(screens, api, bank, fact):
    form = screens.get("edit_memory", fact.id).form(text="Mine.")
    api.memories.edit(bank, fact.id, text="Theirs.")
    warning = screens.post("edit_memory", fact.id, expect=400, **form)
    assert "Someone changed this to “Theirs.”" in warning
    assert api.memories.get(bank, fact.id).text == "Theirs."
    screens.post("edit_memory", fact.id, **warning.form())
    assert api.memories.get(bank, fact.id).text == "Mine."

    api.documents.delete(bank, "notes")
    gone = screens.post("edit_memory", fact.id, expect=400, **form | {"text": "Typed at length."})
    assert "is not in this bank" in gone
    assert "Typed at length." in gone


def test_a_page_leads_down_to_its_document_and_back(screens, hindsight_llm, llm, bank):
    hindsight_llm.retain(bank, "We run Postgres behind Pgbouncer.", document_id="chat/1", tags=["harness:codex"])
    hindsight_llm.settle(bank)
    page = llm.client.knowledge.create_page(bank, "Databases", "What do we run?")
    hindsight_llm.settle(bank)
    [observation] = llm.client.models.get(bank, page.model_id).citations
    [fact] = llm.client.memories.list(bank, type="world").items

    assert screens.get("memory", observation.id).links_to(screens.url("memory", fact.id))
    assert screens.get("memory", fact.id).links_to(screens.url("document", "chat/1"))
    assert "Written by Codex" in screens.get("document", "chat/1")
    feed = screens.client.get(reverse("feed:learned", args=[bank]), headers={"Accept": "application/json"}).json()
    learned = {(entry["kind"], entry["agent"]) for entry in feed["entries"]}
    assert learned >= {("observations", "hindsight"), ("document", "codex")}
    for query in ({"document": "chat/1"}, {"memory": fact.id}, {"memory": observation.id}):
        assert screens.get("uses", **query).links_to(screens.url("model", page.model_id))
    [(url, _)] = screens.get("model", page.model_id).response.redirect_chain
    assert url == reverse("pages:page", args=[bank, page.id])
    assert "cannot be edited" in screens.get("edit_memory", observation.id, expect=400)

    [entity] = screens.get("entities", q="postg").context["page"]
    shown = screens.get("entity", entity.id)
    assert "Pgbouncer 1" in shown
    assert shown.links_to(screens.url("memory", fact.id))


def test_an_observation_shows_its_earlier_wording(screens, hindsight_llm, llm, model, bank):
    hindsight_llm.retain(bank, "The gateway listens on port 8080.")
    hindsight_llm.settle(bank)
    [observation] = llm.client.memories.list(bank, type="observation").items
    change = {"observation_id": "O1", "observation_about": "port", "effect": "changes", "text": "The port is now 9090."}
    update = {"fact_id": "F1", "about": "port", "kind": "lasting", "existing": [change], "adds": "no", "new": []}
    model.on(kind="consolidate", raw={"facts": [update], "deletes": []})
    hindsight_llm.retain(bank, f"The gateway now listens on port 9090, says {model.marker}.")
    hindsight_llm.settle(bank)
    shown = screens.get("memory", observation.id)
    assert "Observation The port is now 9090." in shown
    assert "Earlier wordings The gateway listens on port 8080." in shown


@pytest.mark.parametrize("document_id", ["a/b//c", "x#1?%2F", "my café/text", SCRIPT])
def test_a_document_with_an_odd_id_opens_and_is_deleted(screens, api, bank, document_id):
    api.archive.write(bank, documents=[ArchiveDocument(document_id, f"Say {SCRIPT}", [ArchiveFact("A fact.")])])
    assert screens.get("documents").links_to(screens.url("document", document_id))
    for part, words in [("text", "Say <script>"), ("chunks", "Say <script>"), ("facts", "A fact.")]:
        shown = screens.get("document", document_id, show=part)
        assert words in shown
        assert SCRIPT not in shown.html
    assert screens.get("document_text", document_id).response["Content-Type"].startswith("text/plain")
    assert "with its 1 fact" in screens.get("delete_document", document_id)
    assert "No documents yet" in screens.post("delete_document", document_id)
    assert "deleted already" in screens.post("delete_document", document_id)


def test_text_and_files_are_added_and_never_replace_by_accident(screens, hindsight, api, bank):
    files = [
        SimpleUploadedFile("Notes.MD", "Café one.\r\nTwo.".encode("utf-16")),
        SimpleUploadedFile("page.html", b"<html><body><p>We run Redis.</p></body></html>"),
    ]
    assert "Queued 3 documents" in screens.post("add_document", text="Typed.", id="typed", upload=files, tags="a, b")
    hindsight.settle(bank)
    stored = {each.id: api.documents.get(bank, each.id).text for each in api.documents.all(bank, tags=["b"])}
    assert stored == {"typed": "Typed.", "Notes.MD": "Café one.\nTwo.", "page.html": "We run Redis."}

    assert "already has a document “typed”" in screens.post("add_document", expect=400, text="Other.", id="typed")
    screens.post("add_document", text="Other.", id="typed", replace="on")
    hindsight.settle(bank)
    assert api.documents.get(bank, "typed").text == "Other."
    assert "Queued “typed”" in screens.post("reprocess", "typed")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ([("tool.exe", b"MZ\x90\x00\x03")], "not a kind of file"),
        ([("report.pdf", b"Just text")], "not really a .pdf"),
        ([("empty.txt", b"")], "is empty"),
        ([("old.txt", b"one\ncaf\xe9")], "see line 2"),
        ([("big.log", b"x" * (uploads.MAX_TEXT_BYTES + 1))], "more than 5 MB"),
        ([(f"{number}.txt", b"x") for number in range(11)], "at most 10"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_upload_is_named_and_nothing_is_sent_or_lost(screens, api, bank, files, why):
    upload = [SimpleUploadedFile(*file) for file in files]
    refusal = screens.post("add_document", expect=400, text="Typed at length.", upload=upload)
    assert why in refusal
    assert "Typed at length." in refusal
    assert api.operations.list(bank).total == 0


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "P"]), min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(
        [
            ("utf-8", b""),
            ("utf-8", codecs.BOM_UTF8),
            ("utf-16-le", b"\xff\xfe"),
            ("utf-16-be", b"\xfe\xff"),
            ("utf-32", b""),
        ]
    ),
)
def test_text_reads_the_same_however_it_was_saved(lines, line_end, saved_as):
    encoding, mark = saved_as
    assert uploads.decode("a.txt", mark + line_end.join(lines).encode(encoding)) == "\n".join(lines)


@given(st.binary(max_size=40))
def test_any_bytes_are_storable_text_or_a_problem(content):
    try:
        text = uploads.decode("a.txt", content)
    except Problem as problem:
        assert "a.txt" in str(problem)
    else:
        assert b"\0" not in text.encode()


def test_a_mental_model_is_created_edited_refreshed_and_deleted(screens, hindsight_llm, llm, bank):
    hindsight_llm.retain(bank, "We deploy with Argo.")
    screens.post("add_model", name="Deploys", question="How do we deploy?", max_tokens=512)
    hindsight_llm.settle(bank)
    [model] = screens.get("models").context["page"]
    shown = screens.get("model", model.id)
    assert "We deploy with Argo." in shown
    assert "Only when asked" in shown

    form = screens.get("edit_model", model.id).form(name="Shipping", automatic="on")
    assert "On new memories" in screens.post("edit_model", model.id, **form)
    assert "Refresh Shipping" in screens.post("refresh_model", model.id)
    assert "Deleted “Shipping”" in screens.post("delete_model", model.id)
    assert llm.client.models.list(bank) == []


def test_a_server_without_a_model_says_so_in_place(screens, api):
    assert "HINDSIGHT_API_LLM_PROVIDER" in screens.get("models")
    assert "HINDSIGHT_API_LLM_PROVIDER" in screens.post("add_model", expect=400, name="A", question="B", max_tokens=512)


def test_a_directive_is_added_edited_and_deleted(screens, api, bank):
    screens.post("add_directive", **screens.get("add_directive").form(name="Brief", text="Be brief.\r\nAlways."))
    [directive] = api.directives.list(bank)
    assert (directive.text, directive.active) == ("Be brief.\nAlways.", True)
    form = screens.get("edit_directive", directive.id).form(active=False, tags="style")
    assert "Brief Inactive" in screens.post("edit_directive", directive.id, **form)
    assert api.directives.get(bank, directive.id).tags == ("style",)
    assert "No directives yet" in screens.post("delete_directive", directive.id)


LISTS = ["memories", "documents", "entities", "models", "directives", "operations", "spend", "settings", "delete"]


def test_no_screen_draws_a_failure_or_an_unknown_bank_as_empty(screens, hindsight, proxy, connect, bank):
    connect(proxy)
    for name in LISTS:
        screens.get(name, expect=404)
    hindsight.client.banks.create(bank)
    proxy.status(500, path="/banks/")
    for name in LISTS:
        assert "internal error" in screens.get(name, expect=502)
