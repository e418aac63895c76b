"""How our copies and the index follow the server."""

import shutil
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage
from dashboard.mirror import page_sync, poller
from dashboard.mirror.models import PageCopy, Poll
from pages.editing import writing
from pages.search import tasks
from pages.search.index import indexing
from pages.search.query.parsing import parse
from pages.search.query.passages import unmarked
from pages.search.search import Search
from tests.polling import run_round
from tests.search.conftest import by_words
from tests.search.damage import overwrite


@pytest.fixture
def typed(library):
    """The titles that a keystroke finds."""
    return lambda text: sorted(unmarked(hit.title) for hit in Search(library.connection, parse(text)).by_words().pages)


@pytest.fixture
def next_round(library, monkeypatch):
    monkeypatch.setattr(poller, "TURN_SECONDS", 600)

    def run():
        library.proxy.requests.clear()
        run_round(library.connection)

    return run


def test_a_round_reads_only_what_changed_and_drops_what_is_gone(library, next_round, typed):
    bank = library.bank({"Kept": "An otter.", "Edited": "An otter.", "Deleted": "An otter.", "A/Moved": "An otter."})
    doomed = library.bank({"Doomed": "An otter."})
    next_round()
    assert library.texts_read() == 5
    next_round()
    assert library.texts_read() == 0

    for name in ("Edited", "Deleted"):
        library.client.knowledge.delete(bank, library.id(bank, name))
    library.write(bank, {"Edited": "A badger."})
    library.client.knowledge.move(bank, library.id(bank, "A/Moved"), None)
    library.client.banks.delete(doomed)
    next_round()
    assert library.texts_read() == 1
    assert (typed("otter"), typed("badger")) == (["Kept", "Moved"], ["Edited"])
    assert typed("in:A") == []
    assert PageCopy.objects.count() == 3

    library.client.knowledge.update(bank, library.id(bank, "Kept"), tags=["new"])
    next_round()
    next_round()
    assert (library.texts_read(), typed("tag:new")) == (0, ["Kept"])


def test_a_renamed_page_is_read_once_and_found_by_its_new_name(library, next_round, typed):
    bank = library.bank({"Old": "Text."})
    next_round()
    library.client.knowledge.rename(bank, library.id(bank, "Old"), "Walrus")
    next_round()
    next_round()
    assert library.texts_read() == 0
    assert (typed("walrus"), typed("known")) == (["Walrus"], ["Walrus"])


def test_idle_banks_take_turns_within_the_quota_and_a_busy_one_goes_first(library, next_round, monkeypatch):
    monkeypatch.setattr(poller, "TURNS", 2)
    banks = [library.bank() for _ in range(5)]
    next_round()

    def trees_read():
        next_round()
        return [request.path.split("/")[4] for request in library.proxy.seen("/tree")]

    turns = [trees_read() for _ in range(3)]
    assert [*map(len, turns)] == [2, 2, 2]
    assert {bank for turn in turns for bank in turn} == set(banks)
    library.server.retain(busy := turns[-1][-1], "Something new happened.")
    assert trees_read()[0] == trees_read()[0] == busy


def test_page_reads_are_bounded(library, next_round):
    library.bank({f"Page {n}": "Text." for n in range(8)})
    reading, counts, together = set(), [], threading.Barrier(page_sync.AT_ONCE)

    def count(request, forward):
        reading.add(request.path)
        together.wait(60)
        counts.append(len(reading))
        response = forward(request)
        reading.remove(request.path)
        return response

    library.proxy.rule(count, path="/pages/")
    next_round()
    assert max(counts) == page_sync.AT_ONCE


def test_a_page_that_cannot_be_read_is_counted_and_tried_again(library, next_round, search, typed):
    bank = library.bank({"Good": "An otter.", "Bad": "An otter."})
    library.proxy.status(500, path=library.id(bank, "Bad"))
    next_round()
    answer = search("otter")
    assert by_words(answer) == ["Good"]
    assert answer["index"] == {"banks": 0, "pages": 2, "indexed": 1, "complete": False}
    assert "hits may be missing" in answer["notices"][0]
    library.heal()
    Poll.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    next_round()
    assert typed("otter") == ["Bad", "Good"]


def test_a_list_that_lacks_a_bank_does_not_cost_it_its_pages(library, next_round, typed):
    library.bank({"Page": "An otter."})
    next_round()
    library.banks.clear()
    next_round()
    assert typed("otter") == ["Page"]


def test_our_own_writes_are_found_at_once(library, typed):
    library.bank()
    run_round(library.connection)
    tasks.update_index(library.connection)
    bank, author = library.new_bank(), writing.Author.PERSON
    page = ArchivePage(new_id("kp"), new_id("mm"), "Ports", "Which?", "It listens on 8080.")
    writing.create(library.connection, bank, [page], author=author)
    assert typed("8080") == ["Ports"]
    writing.replace(library.connection, bank, [writing.Edit(page.id, "It listens on 9090.")], author=author)
    assert (typed("8080"), typed("9090")) == ([], ["Ports"])


def test_a_page_that_only_the_server_knows_is_fetched_when_it_turns_up(library, search):
    bank = library.bank({"Old": "Invoices."})
    search("otter")
    library.write(bank, {"New": "The otter swims."})
    assert by_words(search("otter")) == ["New"]


def _overwrite(pattern, change):
    return lambda folder: overwrite(folder, pattern, change)


DAMAGE = {
    "deleted": lambda folder: shutil.rmtree(folder.parent),
    "emptied": _overwrite("*", lambda content: b""),
    "scrambled": _overwrite("*.term", lambda content: content[::-1]),
    "bad meta": _overwrite("meta.json", lambda content: b"{}"),
    "bad seal": _overwrite("seal.json", lambda content: b"[1]"),
    "segment lost": lambda folder: next(folder.glob("*.store")).unlink(),
}


def test_a_damaged_index_rebuilds_itself_without_the_server(library, next_round, typed):
    library.bank({"Page": "An otter."})
    next_round()
    library.proxy.down()
    for restart in (False, True):
        for name, damage in DAMAGE.items():
            assert typed("otter") == ["Page"]
            damage(indexing.index_of(library.connection).store.folder)
            if restart:
                indexing._indexes.clear()
            assert typed("otter") == ["Page"], name
