"""Keeps our records of a bank's operations in step with the server."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice

from django.db.models import Q, QuerySet
from django.utils import timezone

from dashboard import model_errors
from dashboard.banks.models import OperationRecord
from dashboard.banks.operations import labels
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Operation
from dashboard.mirror.models import BankState

ACTIVE = ("pending", "processing")
#: A failure older than this no longer asks for attention.
RECENT = timedelta(days=7)
#: Operations can be committed out of the order of their creation.
OVERLAP = timedelta(minutes=1)
MAX_AT_ONCE = 5000
DETAILS_PER_POLL = 40
_LISTED = ("status", "updated_at", "next_retry_at", "retries", "cause")


def poll(client: Client, state: BankState) -> bool:
    """Stores the operations that are new or have changed. Returns whether there were any."""
    since = state.newest_operation_at - OVERLAP if state.newest_operation_at else timezone.now() - RECENT
    latest = list(islice(_since(client, state.bank, since), MAX_AT_ONCE))
    seen = {operation.id for operation in latest}
    unsettled = [row for row in _unsettled(state) if row.operation_id not in seen]
    _, changed = _store(state, [*latest, *_recheck(client, state, unsettled)])
    newest = max((operation.created_at for operation in latest if operation.created_at), default=None)
    if newest and newest != state.newest_operation_at:
        state.change(newest_operation_at=newest)
    lacking = OperationRecord.objects.filter(_LACKS_DETAIL, state=state, updated_at__gt=timezone.now() - RECENT)
    return _fetch_details(client, state, list(lacking.order_by("-created_at")[:DETAILS_PER_POLL])) or changed


def _since(client: Client, bank: str, since: datetime) -> Iterator[Operation]:
    # Most polls find nothing new, so the first page is small.
    offset, limit = 0, 10
    while True:
        listing = client.operations.list(bank, exclude_parents=True, limit=limit, offset=offset)
        for operation in listing.items:
            if operation.created_at and operation.created_at < since:
                return
            yield operation
        offset, limit = offset + len(listing.items), 100
        if not listing.items or offset >= listing.total:
            return


def _unsettled(state: BankState) -> QuerySet[OperationRecord]:
    failed = Q(status="failed", dismissed=False, updated_at__gt=timezone.now() - RECENT)
    return OperationRecord.objects.filter(failed | Q(status__in=ACTIVE), state=state)


def _recheck(client: Client, state: BankState, rows: list[OperationRecord]) -> Iterator[Operation]:
    """One list for each status finds those that kept it; only the others need a call each."""
    missing = {row.operation_id: row for row in rows}
    for status in {row.status for row in rows}:
        for operation in islice(client.operations.all(state.bank, status=status, exclude_parents=True), MAX_AT_ONCE):
            if missing.pop(operation.id, None):
                yield operation
            if not missing:
                return
    for row in missing.values():
        try:
            yield client.operations.get(state.bank, row.operation_id)
        except errors.NotFound:
            row.delete()


def _store(state: BankState, operations: Sequence[Operation]) -> tuple[dict[str, OperationRecord], bool]:
    """Updates our records of these operations. Returns them by id, and whether any changed."""
    rows = OperationRecord.objects.filter(state=state, operation_id__in=[operation.id for operation in operations])
    stored = {row.operation_id: row for row in rows}
    changed = {}
    for operation in operations:
        fresh, old = _row(state, operation), stored.get(operation.id)
        if old is None or any(getattr(old, name) != getattr(fresh, name) for name in _LISTED):
            if old:
                fresh.model_id, fresh.parent_id = fresh.model_id or old.model_id, fresh.parent_id or old.parent_id
            stored[operation.id] = changed[operation.id] = fresh
    OperationRecord.objects.bulk_create(
        changed.values(),
        update_conflicts=True,
        unique_fields=["state", "operation_id"],
        update_fields=[*_LISTED, "model_id", "outcome", "dismissed", "detailed", "stored", "extraction_errors"],
    )
    return stored, bool(changed)


def _row(state: BankState, operation: Operation) -> OperationRecord:
    created_at = operation.created_at or timezone.now()
    return OperationRecord(
        state=state,
        operation_id=operation.id,
        kind=operation.kind,
        status=operation.status,
        created_at=created_at,
        updated_at=operation.updated_at or created_at,
        next_retry_at=operation.next_retry_at,
        retries=operation.retries,
        cause=model_errors.sentence(operation.error),
        model_id=operation.model_id or "",
        outcome=operation.outcome,
        parent_id=operation.parent_id or "",
    )


# Only a call for the one operation tells what it stored and, on old servers, which model it refreshed.
_LACKS_DETAIL = Q(detailed=False) & (
    Q(kind__in=labels.STORING, status="completed") | Q(kind=labels.REFRESH, model_id="")
)


def with_details(client: Client, state: BankState, operations: Sequence[Operation]) -> dict[str, OperationRecord]:
    """Our rows for these operations, with their details. Each operation's are fetched once."""
    rows, _ = _store(state, operations)
    lacking = list(OperationRecord.objects.filter(_LACKS_DETAIL, state=state, operation_id__in=rows))
    _fetch_details(client, state, lacking)
    return rows | {row.operation_id: row for row in lacking}


def _fetch_details(client: Client, state: BankState, rows: list[OperationRecord]) -> bool:
    for row in rows:
        with contextlib.suppress(errors.NotFound):
            _fill(row, client.operations.get(state.bank, row.operation_id))
        row.detailed = True
        row.save(update_fields=["detailed", "parent_id", "model_id", "outcome", "stored", "extraction_errors"])
    return bool(rows)


def _fill(row: OperationRecord, operation: Operation) -> OperationRecord:
    imported = [n for name, n in operation.result.items() if name.endswith("_imported") and isinstance(n, int)]
    row.stored = sum(imported) if imported else operation.facts_stored
    row.extraction_errors = operation.extraction_errors
    row.parent_id = operation.parent_id or ""
    row.model_id = operation.model_id or row.model_id
    row.outcome = operation.outcome or row.outcome
    return row


def unsaved(state: BankState, operation: Operation) -> OperationRecord:
    """A row for an operation that was read with its details."""
    return _fill(_row(state, operation), operation)


def troubled(state: BankState) -> list[OperationRecord]:
    """Recent operations that failed, lost facts or are stuck, and that neither the user nor a later run settled."""
    now = timezone.now()
    recent = OperationRecord.objects.filter(state=state, updated_at__gt=now - RECENT)
    failures = list(recent.filter(Q(status="failed") | Q(extraction_errors__gt=0), dismissed=False))
    redone: dict[tuple[str, str], datetime] = {}
    if failures:
        repeated = [labels.REFRESH, labels.CONSOLIDATION]
        repeats = recent.filter(status="completed", kind__in=repeated).order_by("updated_at")
        redone = {(kind, model): at for kind, model, at in repeats.values_list("kind", "model_id", "updated_at")}
    failures = [row for row in failures if redone.get((row.kind, row.model_id), row.updated_at) <= row.updated_at]
    stuck = [row for row in OperationRecord.objects.filter(state=state, status__in=ACTIVE) if labels.is_stuck(row)]
    return sorted(failures + stuck, key=lambda row: row.updated_at, reverse=True)
