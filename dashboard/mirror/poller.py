"""One round of the background sync.

The server does not say which banks' pages changed, so their trees have to be asked for. Banks that we know to be
behind are synced at once. The rest take turns within a small allowance, which is the same for 10 banks as for 10,000;
those in use have an allowance of their own, and so have those that failed.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from dashboard.banks.models import Roster
from dashboard.jobs import running
from dashboard.mirror import bank_list, page_sync
from dashboard.server.connection import Connection
from pages.search.models import BankSync

EVERY_SECONDS = 10
CATCH_UP_SECONDS = 60
ACTIVE_FOR = timedelta(minutes=15)
#: The allowance of a round: so many trees or so much time, whichever ends first.
TREES, SECONDS = 10, 0.15
#: The list of banks rests for this many times as long as it took to get.
LIST_REST_FACTOR = 200
MAX_LIST_REST_SECONDS = 120

_list_rest: dict[str, float] = {}


def run(connection: Connection) -> page_sync.Report:
    meet_banks(connection)
    return page_sync.sync(connection, _turns(connection), max_age=page_sync.REST_SECONDS, on_step=check_stopping)


def meet_banks(connection: Connection) -> None:
    """The screens and other chores list the banks too, and a recent list of theirs is as good as ours."""
    rest = timedelta(seconds=_list_rest.get(connection.key, 0))
    if not Roster.objects.filter(server=connection.key, listed_at__gt=timezone.now() - rest).exists():
        began = time.monotonic()
        bank_list.refresh(connection)
        _list_rest[connection.key] = min((time.monotonic() - began) * LIST_REST_FACTOR, MAX_LIST_REST_SECONDS)
    page_sync.adopt_banks(connection)


def behind(connection: Connection) -> Iterator[str]:
    """The banks known to have changed, the latest first. Chosen one by one, so that a new write jumps the queue."""
    waiting = page_sync.states(connection).filter(BankSync.BEHIND, error="")
    banks = waiting.order_by("-due_at", F("last_write_at").desc(nulls_last=True)).values_list("bank", flat=True)
    tries: Counter[str] = Counter()
    # A bank that is written to without a pause must not keep the others waiting.
    while bank := banks.exclude(bank__in=[bank for bank, count in tries.items() if count > 1]).first():
        tries[bank] += 1
        yield bank


def check_stopping(_: object) -> None:
    if running.stopping.is_set():
        raise InterruptedError("The process is stopping.")


def _turns(connection: Connection) -> Iterator[str]:
    yield from _within(behind(connection), CATCH_UP_SECONDS)
    now = timezone.now()
    due = page_sync.states(connection).filter(due_at__lte=now).order_by("due_at").values_list("bank", flat=True)
    sound, active = due.filter(error=""), Q(active_at__gt=now - ACTIVE_FOR)
    for banks in (sound.filter(active), sound.exclude(active), due.exclude(error="")):
        yield from _within(banks[:TREES], SECONDS)


def _within(banks: Iterable[str], seconds: float) -> Iterator[str]:
    deadline = time.monotonic() + seconds
    for bank in banks:
        yield bank
        if time.monotonic() > deadline:
            return
