"""Facts that the server gave up drawing observations from. It calls that run completed, and never tries them again."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from django.db.models import Max, QuerySet

from dashboard.banks.models import FailedFacts, OperationRecord
from dashboard.banks.operations import labels, sync
from dashboard.hindsight import Client
from dashboard.mirror.models import BankState
from dashboard.text import count

MAX_TRACED = 2000


def recount(client: Client, state: BankState, *, changed: bool = False) -> bool:
    """Returns whether the number moved. Counting is slow, so it waits for a reason, such as `changed` memories."""
    last_run = _runs(state).aggregate(at=Max("updated_at"))["at"]
    known = FailedFacts.objects.filter(state=state).first()
    due = (known.last_run != last_run or (changed and known.number)) if known else (last_run or state.fact_count)
    if not due or client.abilities().llm is False:
        return False
    number = client.banks.stats(state.bank, fresh=True).failed_consolidation
    if number:
        _trace_to_runs(client, state)
    FailedFacts.objects.update_or_create(state=state, defaults={"number": number, "last_run": last_run})
    return number != (known.number if known else 0)


def _runs(state: BankState) -> QuerySet[OperationRecord]:
    return OperationRecord.objects.filter(state=state, kind=labels.CONSOLIDATION).exclude(status__in=sync.ACTIVE)


def _trace_to_runs(client: Client, state: BankState) -> None:
    """An operation keeps no count of its failures, but each fact has the time of its own."""
    runs = list(_runs(state).order_by("updated_at"))
    failures: Counter[int] = Counter()
    for fact in islice(client.memories.all(state.bank, failed=True), MAX_TRACED):
        if fact.failed_at:
            later = runs[bisect_left(runs, fact.failed_at, key=lambda run: run.updated_at) :]
            failures.update(run.pk for run in later[:1] if run.created_at <= fact.failed_at)
    for pk, number in failures.items():
        OperationRecord.objects.filter(pk=pk, failed_facts__lt=number).update(failed_facts=number)


def fill_in(state: BankState, records: Sequence[OperationRecord]) -> None:
    """Gives records that were made from the server's answer their failures."""
    failures = dict(_runs(state).filter(failed_facts__gt=0).values_list("operation_id", "failed_facts"))
    for record in records:
        record.failed_facts = failures.get(record.operation_id, 0)


def alarm(state: BankState) -> str:
    if not (number := FailedFacts.objects.filter(state=state).values_list("number", flat=True).first()):
        return ""
    return f"The language model failed to consolidate {count(number, 'fact')}. The server will not retry automatically."
