"""What a person did to a fact is not undone, or left half done, without a word."""

import pytest

from dashboard.hindsight.types import ArchiveDocument, ArchiveFact


@pytest.fixture
def facts(api, bank):
    stored = [
        ArchiveFact("Alice runs Postgres on the Postgres-based cluster.", entities=["Alice", "Postgres", "area:data"]),
        ArchiveFact("Bob runs Redis.", entities=["Bob", "Redis"]),
    ]
    api.archive.write(bank, documents=[ArchiveDocument("notes", "Alice and Bob run things.", stored)])
    return sorted(api.memories.all(bank), key=lambda fact: fact.text)


def test_reprocessing_first_lists_the_corrections_that_it_would_undo(screens, hindsight, api, bank, facts):
    api.memories.edit(bank, facts[0].id, text="Alice runs nothing.")
    hindsight.settle(bank)
    earlier = screens.post("reprocess", "notes", expect=409)
    api.memories.invalidate(bank, facts[1].id)
    warning = screens.post("reprocess", "notes", expect=409, undo=earlier.context["undo"])
    assert "Corrected Alice runs nothing." in warning
    assert "Invalidated Bob runs Redis." in warning
    hindsight.settle(bank)
    assert [fact.text for fact in api.memories.all(bank)] == ["Alice runs nothing."]

    assert "Queued “notes”" in screens.post("reprocess", "notes", undo=warning.context["undo"])
    hindsight.settle(bank)
    assert [fact.text for fact in api.memories.all(bank)] == ["Alice and Bob run things."]


def test_replacing_a_document_warns_of_the_corrections_too(screens, api, bank, facts):
    assert "undoes corrections and invalidations" in screens.get("add_document")


def test_a_corrected_fact_is_about_the_entities_that_it_now_names(screens, api, bank, facts):
    def correct(**typed):
        screens.post("edit_memory", facts[0].id, **screens.get("edit_memory", facts[0].id).form(**typed))
        return set(api.memories.get(bank, facts[0].id).entities)

    # A label that the text never named stays, and "Bobby" is not Bob.
    assert correct(text="Alice runs redis for Bobby.") == {"Alice", "Redis", "area:data"}
    assert correct(text="Alicia runs MySQL.", entities="Alicia, MySQL") == {"Alicia", "MySQL"}
    assert correct(context="Asked her.") == {"Alicia", "MySQL"}
    assert correct(text="Nobody runs it.") == set()


def test_correcting_a_deleted_fact_says_so_and_keeps_what_was_typed(screens, api, bank, facts):
    typed = screens.get("edit_memory", facts[0].id).form(text="Alice runs MySQL.")
    api.documents.delete(bank, "notes")
    screen = screens.post("edit_memory", facts[0].id, expect=400, **typed)
    assert "That memory is not in this bank. It may have been deleted." in screen
    assert "Alice runs MySQL." in screen
    assert "Memory unit" not in screen
