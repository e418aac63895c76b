"""The poller's rules, with a reader that only counts. tests/search and tests/banks run the real feeds."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db.models import F
from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.mirror import backoff, poller
from dashboard.mirror.changes import invalidate
from dashboard.mirror.models import BankList, Feed, Poll, TreeCopy

SERVER = SimpleNamespace(key="here")


class Reader:
    def __init__(self):
        self.answers, self.read = {}, []

    def __call__(self, connection, poll, this):
        self.read.append(poll.bank)
        answer = self.answers.get(poll.bank, poller.ReadResult())
        if isinstance(answer, Exception):
            raise answer
        return answer() if callable(answer) else answer

    def round(self, after=0):
        self.read.clear()
        Poll.objects.update(due_at=F("due_at") - timedelta(seconds=after))
        BankList.objects.update_or_create(server=SERVER.key, defaults={"listed_at": timezone.now()})
        poller.run(SERVER)
        return list(self.read)


@pytest.fixture
def reader(db, monkeypatch):
    reader = Reader()
    quiet = lambda *_: poller.ReadResult()  # noqa: E731
    monkeypatch.setattr(poller, "_readers", {Feed.PAGES: (quiet, 8), Feed.OPERATIONS: (reader, 60)})
    monkeypatch.setattr(poller, "TURN_SECONDS", 600)
    return reader


def add(*banks, server=SERVER.key):
    Poll.objects.bulk_create(Poll(server=server, bank=bank, feed=Feed.OPERATIONS) for bank in banks)


def test_a_new_bank_is_read_at_once_and_then_at_its_interval(reader):
    add("a")
    add("elsewhere", server="there")
    assert [reader.round(after) for after in (0, 30, 31)] == [["a"], [], ["a"]]


def test_quiet_banks_take_turns_and_busy_ones_need_none(reader):
    quiet, busy = [f"q{n}" for n in range(25)], [f"b{n}" for n in range(15)]
    add(*quiet, *busy)
    reader.answers = dict.fromkeys(busy, poller.ReadResult(busy=True))
    reader.round()
    rounds = [reader.round(61) for _ in range(3)]
    assert [len(read) for read in rounds] == [len(busy) + poller.TURNS] * 3
    assert all(set(busy) <= set(read) for read in rounds)
    assert set().union(*rounds) == {*quiet, *busy}


def test_one_invalidate_reaches_the_list_the_tree_and_every_feed(reader):
    add("a", "b")
    reader.round()
    tree = TreeCopy.objects.create(server=SERVER.key, bank="a")
    invalidate(SERVER, "a")
    tree.refresh_from_db()
    assert tree.generation > tree.fetched_generation
    assert BankList.objects.get().changed_at >= BankList.objects.get().listed_at
    assert set(Poll.objects.behind().values_list("bank", "feed")) == {("a", feed) for feed in Feed}
    assert reader.round() == ["a"]


def test_a_write_that_crosses_a_read_brings_another_but_cannot_hold_up_the_round(reader):
    add("a")
    reader.answers["a"] = lambda: invalidate(SERVER, "a") or poller.ReadResult()
    assert reader.round() == ["a", "a"]
    del reader.answers["a"]
    assert [reader.round(), reader.round()] == [["a"], []]


def test_a_failing_bank_is_tried_later_and_the_others_go_on(reader):
    add("bad", "good")
    reader.answers["bad"] = errors.ServerFault("It broke.")
    assert sorted(reader.round()) == ["bad", "good"]
    assert Poll.objects.get(bank="bad").error == "It broke."
    assert reader.round(poller.RETRY_SECONDS / 2) == []
    del reader.answers["bad"]
    assert reader.round(poller.RETRY_SECONDS) == ["bad"]
    assert Poll.objects.get(bank="bad").error == ""


@pytest.mark.parametrize("kind", backoff.SERVER_ERRORS)
def test_a_failure_of_the_whole_server_ends_the_round(reader, kind):
    add("a", "b")
    reader.answers = dict.fromkeys("ab", kind("Not now."))
    with pytest.raises(kind):
        reader.round()
    assert len(reader.read) == 1


def test_a_bank_that_is_gone_is_not_asked_for_again(reader):
    add("a")
    reader.answers["a"] = None
    assert [reader.round(), reader.round(3600)] == [["a"], []]


@pytest.mark.parametrize(("cost", "wait"), [(0.01, 60), (2, 200), (30, backoff.MAX_SECONDS)])
def test_a_slow_bank_is_read_less_often(reader, cost, wait):
    add("a")
    reader.answers["a"] = poller.ReadResult(cost=cost)
    reader.round()
    row = Poll.objects.get()
    assert row.due_at - row.synced_at == timedelta(seconds=wait)
