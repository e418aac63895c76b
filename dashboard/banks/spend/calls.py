"""Stores the totals of the server's calls to its language model, each call once."""

import time
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Count, F, Min, Sum
from django.db.models.lookups import IsNull
from django.utils import timezone

from dashboard.banks.models import LlmCall, MissingPeriod
from dashboard.banks.spend import prices
from dashboard.hindsight import Client
from dashboard.hindsight.types import Trace
from dashboard.mirror.models import BankState

#: A trace is written when its call ends but dated when it began, and the server's clock is not ours.
OVERLAP = timedelta(hours=1)
#: Traces come with their prompts, up to 100 kB each.
PAGE = 50
MERGE_AFTER = timedelta(days=3)
_KINDS = {"mental_model": "refresh", "refresh": "refresh", "consolidat": "consolidation", "retain": "retain"}


def poll(client: Client, state: BankState, deadline: float) -> bool:
    """Returns whether there were new calls. If time runs out, the next poll covers the same period again."""
    now, last = timezone.now(), state.calls_collected_at
    since = last - OVERLAP if last else None
    after_a_pause = last is None or now - last > OVERLAP
    # Where the server may have forgotten calls that we have stored, equal counts prove nothing.
    stored = 0 if after_a_pause else LlmCall.objects.filter(state=state, at__gte=since).count()
    offset = found = 0
    # Most polls find nothing new, which the newest trace and the total are enough to show.
    limit = 1
    while True:
        listing = client.traces.list(state.bank, since=since, limit=limit, offset=offset)
        new = _store(state, listing.items)
        found, offset, limit = found + new, offset + len(listing.items), PAGE
        caught_up = new < len(listing.items) and stored + found >= listing.total
        if caught_up or not listing.items or offset >= listing.total:
            break
        if time.monotonic() > deadline:
            return True
    if after_a_pause:
        _record_missing_period(client, state, now)
    state.change(calls_collected_at=now)
    return bool(found)


def _store(state: BankState, traces: list[Trace]) -> int:
    stored = LlmCall.objects.filter(state=state, trace_id__in=[trace.id for trace in traces])
    known = set(stored.values_list("trace_id", flat=True))
    new = [_call(state, trace) for trace in traces if trace.id not in known]
    LlmCall.objects.bulk_create(new, ignore_conflicts=True)
    return len(new)


def _call(state: BankState, trace: Trace) -> LlmCall:
    at = trace.started_at or timezone.now()
    kind = next((kind for sign, kind in _KINDS.items() if sign in trace.operation), trace.operation or "other")
    unplaced = kind == "refresh" and not trace.model_id
    used = trace.input_tokens, trace.output_tokens, trace.cached_tokens
    return LlmCall(
        state=state,
        trace_id=trace.id,
        run_id=trace.run_id,
        at=at,
        day=at.astimezone(UTC).date(),
        kind=kind,
        llm=trace.model,
        model_id=trace.model_id or "",
        question_digest=trace.question_digest if unplaced else "",
        unplaced=unplaced,
        input_tokens=trace.input_tokens,
        output_tokens=trace.output_tokens,
        usd=prices.cost(trace.model, *used, provider=trace.provider) if any(used) else 0,
    )


def _record_missing_period(client: Client, state: BankState, now: datetime) -> None:
    start = state.calls_collected_at or state.created_at
    if start and now - start < timedelta(days=1):  # No server keeps them for less.
        return
    kept_for = client.traces.kept_for(state.bank)
    if kept_for and (start is None or start < now - kept_for):
        end = now - kept_for
        MissingPeriod.objects.create(state=state, first_day=(start or end).date(), last_day=end.date())


def merge(state: BankState) -> None:
    """Folds calls that will never be read again into one row for each day, kind and model, priced or not."""
    if state.calls_collected_at is None:
        return
    before = (state.calls_collected_at - MERGE_AFTER).date()
    old = LlmCall.objects.filter(state=state, merged=False, day__lt=before)
    with transaction.atomic():
        groups = old.values("day", "kind", "llm", "model_id", priced=IsNull(F("usd"), False)).annotate(
            first=Min("trace_id"),
            start=Min("at"),
            number=Count("pk"),
            read=Sum("input_tokens"),
            written=Sum("output_tokens"),
            cost=Sum("usd"),
        )
        merged = [
            LlmCall(
                state=state,
                merged=True,
                trace_id=group["first"],
                at=group["start"],
                day=group["day"],
                kind=group["kind"],
                llm=group["llm"],
                model_id=group["model_id"],
                calls=group["number"],
                input_tokens=group["read"],
                output_tokens=group["written"],
                usd=group["cost"],
            )
            for group in groups
        ]
        old.delete()
        LlmCall.objects.bulk_create(merged)
