"""Finds wasted spend: refresh loops, refreshes that change nothing, and a day far above the usual."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Literal

from django.utils import timezone

from dashboard.banks.models import LlmCall, OperationRecord
from dashboard.banks.operations import labels
from dashboard.banks.spend import attribution, totals
from dashboard.mirror.models import BankState

DAY = timedelta(days=1)
WEEK = timedelta(days=7)
#: The server tries one refresh four times before it gives up, and that alone is no loop.
LOOP_FAILURES = 5
LOOP_PER_HOUR = 12
IDLE_REFRESHES = 3
UNUSUAL_TIMES = 3
UNUSUAL_TOKENS = 1_000_000


@dataclass(frozen=True)
class WasteFlag:
    level: Literal["bad", "warn"]
    model_id: str
    text: str


def failed_attempts(row: OperationRecord) -> int:
    return row.retries + (row.status == "failed")


def refreshes(state: BankState, since: datetime) -> dict[str, list[OperationRecord]]:
    """For each model, newest first."""
    found = defaultdict(list)
    rows = OperationRecord.objects.filter(state=state, kind=labels.REFRESH, updated_at__gte=since).exclude(model_id="")
    for row in rows.order_by("-updated_at"):
        found[row.model_id].append(row)
    return found


def flags(state: BankState) -> list[WasteFlag]:
    names = attribution.names(state)
    found = [
        _flag(state, model_id, f"“{names.get(model_id, model_id)}”", rows)
        for model_id, rows in refreshes(state, timezone.now() - WEEK).items()
    ]
    return sorted(filter(None, found), key=lambda flag: flag.level)


def _flag(state: BankState, model_id: str, name: str, rows: list[OperationRecord]) -> WasteFlag | None:
    def spent(stretch: list[OperationRecord]) -> totals.Total:
        start = min(row.created_at for row in stretch)
        return totals.of(LlmCall.objects.filter(state=state, model_id=model_id, at__gte=start))

    today = [row for row in rows if row.updated_at > timezone.now() - DAY]
    failing = list(takewhile(lambda row: row.status != "completed", today))
    if (failures := sum(map(failed_attempts, failing))) >= LOOP_FAILURES:
        return WasteFlag(
            "bad", model_id, f"Refresh loop: {name} failed {failures} times in a row, using {spent(failing)}."
        )

    times = [row.updated_at for row in today if row.status == "completed"]
    hectic = any(a - b <= timedelta(hours=1) for a, b in zip(times, times[LOOP_PER_HOUR - 1 :], strict=False))
    if hectic and (total := spent(today)).tokens:
        return WasteFlag(
            "bad", model_id, f"Refresh loop: {name} was refreshed {len(times)} times in a day, using {total}."
        )

    ended = [row for row in rows if row.status == "completed"]
    idle = list(takewhile(lambda row: row.outcome in labels.UNCHANGED, ended))
    if len(idle) >= IDLE_REFRESHES and (total := spent(idle)).tokens:
        return WasteFlag(
            "warn", model_id, f"The last {len(idle)} refreshes of {name} changed nothing, and used {total}."
        )
    return None


def unusual(state: BankState) -> str:
    """A sentence if the last 24 hours cost far more than the days before them."""
    now = timezone.now()
    calls = LlmCall.objects.filter(state=state)
    latest = totals.of(calls.filter(at__gt=now - DAY))
    if latest.tokens < UNUSUAL_TOKENS:
        return ""
    # Days without a call may be days without polling, so they do not lower the usual.
    days = totals.by(calls.filter(at__gt=now - DAY - WEEK, at__lte=now - DAY), "day")
    usual = sum(total.tokens for total in days.values()) // (len(days) or 1)
    if latest.tokens < UNUSUAL_TIMES * usual:
        return ""
    before = f"a usual day is {usual:,}" if usual else "none was recorded in the week before"
    return f"Unusual spend: {latest} in 24 hours; {before}."
