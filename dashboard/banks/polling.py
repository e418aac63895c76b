"""The poller's operations feed: a bank's operations, spend and activity, and what needs attention in it."""

import contextlib
import time
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from dashboard.banks import attention
from dashboard.banks.models import Budget, LlmCall, MissingPeriod, OperationRecord, RefreshOverride
from dashboard.banks.operations import consolidation, labels, sync
from dashboard.banks.spend import attribution, budgets, calls, refresh_overrides
from dashboard.hindsight import errors
from dashboard.mirror import bank_list, poller, tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.models import BankState, Feed, Poll
from dashboard.server.connection import Connection

INTERVAL_SECONDS = 60
SCREEN_SECONDS = 3
LAST_READ_SECONDS = 60
KEEP = timedelta(days=100)


def read(connection: Connection, poll: Poll, this: poller.Pass) -> poller.ReadResult | None:
    if (state := bank_list.banks(connection).filter(bank=poll.bank).first()) is None:
        return None
    client, deadline = connection.client.within(min(this.seconds * 2, 30)), time.monotonic() + this.seconds
    if changed := poll.changes > poll.changes_synced:
        days = client.banks.activity(state.bank) if state.fact_count else {}
        state.change(activity={f"{day:%Y-%m-%d}": count for day, count in days.items() if count})
    # Calls first, so that the operations which made them are among those that we read next.
    spent = client.abilities().traces and calls.poll(client, state, deadline)
    worked = sync.poll(client, state)
    tree = tree_cache.cached(connection, state.bank)
    if not (changed or spent or worked or poll.busy or poll.error or state.findings or (tree and tree.pages)):
        return poller.ReadResult()
    attribution.attribute(client, state)
    if changed and state.findings:
        tree = tree_cache.get(connection, state.bank)  # The findings may name a page that was just renamed.
    released = refresh_overrides.release_ended(connection, state, tree.pages if tree else ())
    if budgets.enforce(client, state, deadline) or released:
        invalidate(connection, state.bank)
    consolidation.recount(client, state, changed=changed)
    attention.review(connection, state)
    return poller.ReadResult(busy=spent or worked or _needs_watching(state))


def _needs_watching(state: BankState) -> bool:
    active = OperationRecord.objects.filter(state=state, status__in=sync.ACTIVE)
    return (
        active.exclude(next_retry_at__gt=timezone.now() + labels.HELD_BACK).exists()
        or Budget.objects.filter(state=state).exists()
        or RefreshOverride.objects.filter(state=state, reason=RefreshOverride.Reason.BUDGET).exists()
    )


def catch_up(connection: Connection, state: BankState) -> str:
    """A short read for a screen. Returns why it failed, if it did; the screen then shows what we have stored."""
    try:
        done = poller.poll(connection, Feed.OPERATIONS, [state.bank], poller.Pass(seconds=SCREEN_SECONDS, on_step=id))
    except errors.HindsightError as error:
        return str(error)
    state.refresh_from_db()
    return done.failed.get(state.bank, "")


def read_last_calls(connection: Connection, bank: str) -> None:
    """For a bank that is about to be deleted, with its traces. If they cannot be read, the days are marked."""
    client = connection.client.within(LAST_READ_SECONDS)
    try:
        state = bank_list.state(connection, bank)
    except errors.HindsightError:
        return
    began = timezone.now()
    with contextlib.suppress(errors.HindsightError):
        if not client.abilities().traces:
            return
        calls.poll(client, state, time.monotonic() + LAST_READ_SECONDS)
    if (until := state.calls_collected_at) is None or until < began:
        MissingPeriod.objects.create(state=state, first_day=(until or began).date(), last_day=began.date())


def not_yet_read(connection: Connection) -> int:
    return poller.polls(connection, Feed.OPERATIONS).untried().count()


def prune(connection: Connection) -> None:
    now = timezone.now()
    ours = Q(state__server=connection.key)
    LlmCall.objects.filter(ours, at__lt=now - KEEP).delete()
    MissingPeriod.objects.filter(ours, last_day__lt=(now - KEEP).date()).delete()
    old = Q(updated_at__lt=now - KEEP) | (Q(updated_at__lt=now - 2 * sync.RECENT) & ~Q(kind=labels.REFRESH))
    OperationRecord.objects.filter(ours, old).exclude(status__in=sync.ACTIVE).delete()
    unmerged = LlmCall.objects.filter(ours, merged=False, at__lt=now - calls.MERGE_AFTER)
    for state in BankState.objects.filter(pk__in=unmerged.values("state")):
        calls.merge(state)
