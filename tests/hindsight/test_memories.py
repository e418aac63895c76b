"""Memories, documents, entities and the operations that make them."""

import io
import uuid
from datetime import UTC, datetime

import pytest

from dashboard.hindsight import errors
from dashboard.hindsight.replies import Listing
from dashboard.hindsight.resource import walk
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, Note


def test_retained_text_becomes_facts_entities_and_observations(hindsight_llm, llm_api, bank):
    llm_api.banks.create(bank)
    note = Note("We run Postgres behind Pgbouncer.", "chat/1?", "a chat", ["db"], {"harness": "codex"})
    done = llm_api.operations.complete(bank, llm_api.memories.retain(bank, [note]))
    hindsight_llm.settle(bank)
    # The server reads a parent before its children. If the last one ends in between, it answers "completed" with the
    # parent's counts still missing, so they are taken from the child.
    [child] = [llm_api.operations.get(bank, each.id) for each in done.children]
    assert (child.facts_stored, child.extraction_errors) == (1, 0)

    [fact] = llm_api.memories.list(bank, type="world").items
    [observation] = llm_api.memories.list(bank, type="observation").items
    assert (fact.document_id, fact.tags, set(fact.entities)) == ("chat/1?", ("db",), {"Postgres", "Pgbouncer"})
    assert [source.id for source in llm_api.memories.get(bank, observation.id).sources] == [fact.id]
    assert llm_api.memories.history(bank, observation.id) == []

    document = llm_api.documents.get(bank, "chat/1?")
    assert (document.text, document.context, document.metadata) == (note.text, "a chat", {"harness": "codex"})
    assert [chunk.text for chunk in llm_api.documents.chunks(bank, document.id).items] == [note.text]

    entity = next(each for each in llm_api.entities.list(bank).items if each.name == "Postgres")
    assert llm_api.entities.get(bank, entity.id).mentions == 1
    assert [neighbour.name for neighbour in llm_api.entities.neighbours(bank, entity.id)] == ["Pgbouncer"]
    assert fact.id in [memory.id for memory in llm_api.memories.all(bank, entity_id=entity.id)]

    stats = llm_api.banks.stats(bank, fresh=True)
    assert (stats.memories, stats.documents) == (2, 1)
    assert sum(llm_api.banks.activity(bank).values()) == 2
    assert [tag.name for tag in llm_api.banks.tags(bank)] == ["db"]

    answer = llm_api.memories.reflect(bank, "What runs behind Pgbouncer?")
    assert "Postgres" in answer.text
    assert answer.citations
    assert answer.usage.total_tokens


def test_memories_are_filtered_corrected_invalidated_and_reinstated(api, bank):
    facts = [
        ArchiveFact("Port 8080.", tags=["net"], mentioned_at=datetime(2024, 1, 5, tzinfo=UTC)),
        ArchiveFact("Tabs are banned.", type="experience", mentioned_at=datetime(2024, 3, 5, tzinfo=UTC)),
    ]
    api.archive.write(bank, documents=[ArchiveDocument("notes", "Text.", facts)])

    def texts(**filters):
        return [memory.text for memory in api.memories.all(bank, **filters)]

    assert texts(tags=["net"]) == texts(query="port") == texts(type="world") == ["Port 8080."]
    if api.abilities().date_filter:
        assert texts(since=datetime(2024, 2, 1, tzinfo=UTC)) == ["Tabs are banned."]
    [port] = api.memories.list(bank, query="port").items
    api.memories.edit(bank, port.id, text="Port 9090.")
    api.memories.invalidate(bank, port.id, "Moved")
    assert (texts(), texts(invalidated=True)) == (["Tabs are banned."], ["Port 9090."])
    assert api.memories.get(bank, port.id).invalidation_reason == "Moved"
    api.memories.reinstate(bank, port.id)
    assert not api.memories.get(bank, port.id).invalidated


def test_a_document_is_retagged_reprocessed_and_deleted(api, bank):
    api.banks.create(bank)
    api.memories.retain_now(bank, [Note("We run Postgres.", "notes")])
    api.documents.set_tags(bank, "notes", ["db"])
    assert [document.id for document in api.documents.all(bank, tags=["db"])] == ["notes"]
    api.operations.complete(bank, api.documents.reprocess(bank, "notes"))
    assert api.documents.delete(bank, "notes") == 1
    with pytest.raises(errors.NotFound):
        api.documents.get(bank, "notes")


def test_an_uploaded_file_becomes_a_document(hindsight, api, bank):
    api.banks.create(bank)
    [operation] = api.documents.upload(bank, [("notes.md", io.BytesIO(b"We run Postgres."))], tags=["db"])
    assert api.operations.complete(bank, operation).filename == "notes.md"
    hindsight.settle(bank)
    [document] = api.documents.all(bank, tags=["db"])
    assert "Postgres" in api.documents.get(bank, document.id).text


def test_a_failed_operation_is_listed_retried_and_forgotten(hindsight_llm, llm_api, model, bank):
    llm_api.banks.create(bank)
    model.on(status=401)
    parent = llm_api.operations.wait(bank, llm_api.memories.retain(bank, [Note(f"We run {model.marker} here.")]))
    [child] = llm_api.operations.list(bank, status="failed", exclude_parents=True).items
    assert (parent.status, llm_api.operations.get(bank, child.id).parent_id) == ("failed", parent.id)
    assert child.error

    model.reset()
    llm_api.operations.retry(bank, child.id)
    assert llm_api.operations.complete(bank, child.id).facts_stored == 1
    with pytest.raises(errors.Conflict):
        llm_api.operations.cancel(bank, child.id)
    llm_api.operations.forget(bank, child.id)
    assert child.id not in [operation.id for operation in llm_api.operations.all(bank)]


@pytest.mark.parametrize("identifier", ["nonsense", str(uuid.UUID(int=7))])
def test_an_unknown_id_is_not_found(api, bank, identifier):
    api.banks.create(bank)
    for resource in (api.memories, api.operations, api.entities, api.directives, api.documents, api.models):
        with pytest.raises(errors.NotFound):
            resource.get(bank, identifier)


def test_paging_gives_each_row_once_while_new_rows_arrive():
    rows = list(range(7))

    def fetch(offset):
        listing = Listing(rows[offset : offset + 3], len(rows), offset)
        rows.insert(0, -len(rows))
        return listing

    assert list(walk(fetch, lambda row: row)) == list(range(7))
