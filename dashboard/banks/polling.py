"""The background round that visits banks for their operations, spend and activity.

Banks that were written to, have work under way or have a budget are visited in every round. The rest take turns within
a small share of the time, so that a thousand quiet banks do not get in the agents' way.
"""

import time
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from dashboard.banks import attention, hooks
from dashboard.banks.models import BankState, Budget, Call, Gap, Hold, Work
from dashboard.banks.operations import labels, sync
from dashboard.banks.spend import attribution, budgets, calls
from dashboard.hindsight import bank_id_problem, errors
from dashboard.jobs.running import stopping
from dashboard.mirror import bank_list, signals
from dashboard.server.connection import Connection

ROUND_SECONDS = 20
URGENT_SECONDS = 10
QUIET_SECONDS = 0.5
QUIET_EVERY = timedelta(minutes=1)
VISIT_SECONDS = 120
SCREEN_SECONDS = 3
KEEP = timedelta(days=100)
_SERVER_WIDE = (errors.Unreachable, errors.Unauthorized, errors.Overloaded)


def run(connection: Connection) -> None:
    bank_list.refresh(connection)
    states = BankState.objects.filter(server=connection.key, gone=False).order_by(
        F("visited_at").asc(nulls_first=True), F("last_write_at").desc(nulls_last=True)
    )
    # A bank whose last visit failed waits its turn among the quiet ones.
    urgent = (Q(written=True) | Q(busy=True)) & Q(error="")
    _visit_some(connection, states.filter(urgent)[:500], URGENT_SECONDS)
    _visit_some(connection, states.filter(visited_at__lt=timezone.now() - QUIET_EVERY)[:100], QUIET_SECONDS)


def _visit_some(connection: Connection, states: Iterable[BankState], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for state in states:
        try:
            visit(connection, state)
        except _SERVER_WIDE:
            raise
        except errors.HindsightError as error:
            state.change(error=str(error), visited_at=timezone.now())
        if time.monotonic() > deadline or stopping.is_set():
            return


def visit(connection: Connection, state: BankState, seconds: float = VISIT_SECONDS) -> None:
    if bank_id_problem(state.bank, new=False):
        state.change(written=False, visited_at=timezone.now())
        return
    client, deadline = connection.client.within(min(seconds * 2, 30)), time.monotonic() + seconds
    eventful = state.written or state.busy or bool(state.findings or hooks.held_pages.collect(connection, state.bank))
    if state.written:
        days = client.banks.activity(state.bank) if state.fact_count else {}
        state.change(written=False, activity={f"{day:%Y-%m-%d}": count for day, count in days.items() if count})
    # Calls first, so that the operations which made them are among those that we read next.
    spent = client.abilities().traces and calls.collect(client, state, deadline)
    worked = sync.collect(client, state)
    busy = False
    if eventful or spent or worked or state.error:
        attribution.place(client, state)
        if budgets.enforce(client, state, deadline):
            signals.bank_changed.send(None, connection=connection, bank=state.bank)
        attention.review(connection, state)
        busy = spent or worked or _needs_watching(state)
    state.change(busy=busy, error="", visited_at=timezone.now())


def _needs_watching(state: BankState) -> bool:
    return (
        Work.objects.filter(state=state, status__in=sync.ACTIVE).exists()
        or Budget.objects.filter(state=state).exists()
        or Hold.objects.filter(state=state, reason=Hold.Reason.BUDGET).exists()
    )


def catch_up(connection: Connection, state: BankState) -> str:
    """A short visit for a screen. Returns why it failed, if it did; the screen then shows what we hold."""
    try:
        visit(connection, state, SCREEN_SECONDS)
    except errors.HindsightError as error:
        return str(error)
    return ""


def tidy(connection: Connection) -> None:
    now = timezone.now()
    ours = Q(state__server=connection.key)
    Call.objects.filter(ours, at__lt=now - KEEP).delete()
    Gap.objects.filter(ours, last_day__lt=(now - KEEP).date()).delete()
    old = Q(updated_at__lt=now - KEEP) | (Q(updated_at__lt=now - 2 * sync.RECENT) & ~Q(kind=labels.REFRESH))
    Work.objects.filter(ours, old).exclude(status__in=sync.ACTIVE).delete()
    unmerged = Call.objects.filter(ours, merged=False, at__lt=now - calls.MERGE_AFTER)
    for state in BankState.objects.filter(pk__in=unmerged.values("state")):
        calls.merge(state)
