"""The one loop that asks the server about its banks.

The server does not say what changed, so each feed of each bank has to be asked for. Banks that are known to be behind,
or are busy, are read in every round. The rest take turns within a small quota, which is the same for 10 banks as
for 10,000; those in use have a quota of their own, and so have those that failed.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.jobs import running
from dashboard.mirror import backoff, bank_list
from dashboard.mirror.models import Feed, Poll, PollQuerySet
from dashboard.server.connection import Connection

ROUND_SECONDS = 10
#: An interval that has passed by the next round.
NEXT_ROUND_SECONDS = ROUND_SECONDS - 2
BUSY_SECONDS = NEXT_ROUND_SECONDS + ROUND_SECONDS
RETRY_SECONDS = 30
#: Of each round and feed, for the banks that are behind, and again for the busy ones.
CATCH_UP_SECONDS = 10
#: The quota of a round: so many banks or so much time, whichever ends first.
TURNS, TURN_SECONDS = 10, 0.15
ACTIVE_FOR = timedelta(minutes=15)


def check_stopping(_: object) -> None:
    if running.stopping.is_set():
        raise InterruptedError("The process is stopping.")


@dataclass
class Pass:
    """The terms on which some banks are read, and the outcome so far."""

    #: A copy that is this recent, as from a screen, saves a call.
    max_age: float = 0
    #: How long one bank may take before the rest of its work waits for the next read.
    seconds: float = 120
    #: Called often. It may raise to stop the pass.
    on_step: Callable[["Pass"], object] = check_stopping

    banks: int = 0
    pages: int = 0
    fetched: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)


class ReadResult(NamedTuple):
    busy: bool = False
    #: Somebody else changed the bank since the last read.
    active: bool = False
    #: The seconds that the next read will take even if nothing changes. They set the back-off.
    cost: float = 0


#: Brings our copy of one bank up to date. None means that the bank is gone.
Read = Callable[[Connection, Poll, Pass], ReadResult | None]
_readers: dict[Feed, tuple[Read, float]] = {}


def reader(feed: Feed, *, interval: float) -> Callable[[Read], Read]:
    """Register the function that reads a feed. An unchanged bank is read at most every `interval` seconds."""

    def register(read: Read) -> Read:
        _readers[feed] = read, interval
        return read

    return register


def polls(connection: Connection, feed: Feed) -> PollQuerySet:
    return Poll.objects.on(connection).filter(feed=feed)


def run(connection: Connection) -> None:
    """One round. Pages come first, since what needs attention in a bank is judged from them."""
    bank_list.refresh_if_due(connection, NEXT_ROUND_SECONDS)
    with suppress(InterruptedError):
        for feed in Feed:
            poll(connection, feed, _turns(connection, feed), Pass(max_age=NEXT_ROUND_SECONDS))


def poll(connection: Connection, feed: Feed, banks: Iterable[str], this: Pass) -> Pass:
    """Reads these banks now. One that fails is reported and the others go on, unless the whole server fails."""
    read, interval = _readers[feed]
    for bank in banks:
        stored, began = polls(connection, feed).filter(bank=bank), time.monotonic()
        row = stored.first() or Poll(server=connection.key, bank=bank, feed=feed)
        try:
            result = read(connection, row, this)
        except errors.HindsightError as error:
            whole_server = isinstance(error, backoff.SERVER_ERRORS)
            delay = backoff.after(time.monotonic() - began, NEXT_ROUND_SECONDS if whole_server else RETRY_SECONDS)
            stored.update(error=str(error), due_at=timezone.now() + delay)
            if whole_server:
                raise
            this.failed[bank] = str(error)
        else:
            if result is None:
                stored.delete()
                this.gone.append(bank)
            else:
                _record(row, result, interval)
                this.banks += 1
        this.on_step(this)
    return this


def behind(connection: Connection, feed: Feed) -> Iterator[str]:
    """The banks known to have changed, the latest first. Chosen one by one, so that a new write jumps the queue."""
    waiting = polls(connection, feed).behind().filter(error="")
    latest = waiting.order_by("-due_at", F("active_at").desc(nulls_last=True)).values_list("bank", flat=True)
    tries: Counter[str] = Counter()
    # A bank that is written to without a pause must not keep the others waiting.
    while bank := latest.exclude(bank__in=[bank for bank, count in tries.items() if count > 1]).first():
        tries[bank] += 1
        yield bank


def _record(row: Poll, result: ReadResult, interval: float) -> None:
    now = timezone.now()
    fields = {
        # A change that crossed the read leaves the bank behind.
        "changes_synced": row.changes,
        "busy": result.busy,
        "synced_at": now,
        "due_at": now + backoff.after(result.cost, BUSY_SECONDS if result.busy else interval),
        "error": "",
    } | ({"active_at": now} if result.active else {})
    Poll.objects.update_or_create(server=row.server, bank=row.bank, feed=row.feed, defaults=fields)


def _turns(connection: Connection, feed: Feed) -> Iterator[str]:
    now = timezone.now()
    due = polls(connection, feed).filter(due_at__lte=now).order_by("due_at").values_list("bank", flat=True)
    working, active = due.filter(error=""), Q(active_at__gt=now - ACTIVE_FOR)
    yield from _within(behind(connection, feed), CATCH_UP_SECONDS)
    yield from _within(working.filter(busy=True), CATCH_UP_SECONDS)
    for banks in (working.filter(active), working.exclude(active), due.exclude(error="")):
        yield from _within(banks[:TURNS], TURN_SECONDS)


def _within(banks: Iterable[str], seconds: float) -> Iterator[str]:
    deadline = time.monotonic() + seconds
    for bank in banks:
        yield bank
        if time.monotonic() > deadline:
            return
