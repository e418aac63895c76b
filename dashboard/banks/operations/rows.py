"""The rows of the operations screen: the parts of one large retain share a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from dashboard.banks.models import OperationRecord
from dashboard.banks.operations import labels
from dashboard.banks.operations.sync import ACTIVE
from dashboard.hindsight.types import Operation
from dashboard.text import count


@dataclass(frozen=True)
class OperationPart:
    id: str
    verdict: labels.Verdict
    subject: str
    subject_url: str
    progress: str
    error: str
    is_backup: bool


@dataclass(frozen=True)
class OperationRow:
    id: str
    title: str
    at: datetime
    verdict: labels.Verdict
    parts: list[OperationPart]
    # Ids joined by commas, as a form sends them.
    ids: str
    retryable: str
    cancellable: str


def group_into_rows(
    bank: str, records: Sequence[OperationRecord], operations: Sequence[Operation], names: dict[str, str]
) -> list[OperationRow]:
    listed = {operation.id: operation for operation in operations}
    # The list does not name a part's parent, but the parts of one retain are created in one transaction.
    parents = {record.created_at: record.parent_id for record in records if record.parent_id}
    groups: dict[object, list[OperationRecord]] = {}
    for record in records:
        batch = record.parent_id or parents.get(record.created_at) or record.created_at
        groups.setdefault(batch if record.kind == "retain" else record.operation_id, []).append(record)
    return [
        _row(group, [_part(bank, record, listed.get(record.operation_id), names) for record in group])
        for group in groups.values()
    ]


def _row(records: list[OperationRecord], parts: list[OperationPart]) -> OperationRow:
    verdict = min((part.verdict for part in parts), key=lambda verdict: labels.LEVELS.index(verdict.level))
    if len(parts) > 1:
        stored = sum(record.stored or 0 for record in records)
        if stored and all(record.status == "completed" and not record.extraction_errors for record in records):
            verdict = labels.Verdict("ok", "Done", f"Stored {count(stored, 'fact')}.")
        elif (alike := sum(part.verdict.word == verdict.word for part in parts)) < len(parts):
            verdict = labels.Verdict(verdict.level, verdict.word, f"{alike} of {len(parts)} parts. {verdict.detail}")

    def ids(*statuses: str) -> str:
        return ",".join(record.operation_id for record in records if record.status in statuses)

    return OperationRow(
        id=records[0].operation_id,
        title=labels.kind(records[0].kind),
        at=records[0].created_at,
        verdict=verdict,
        parts=parts,
        ids=",".join(r.operation_id for r in records if r.status != "completed" or r.extraction_errors),
        retryable=ids("failed", "cancelled"),
        cancellable=ids(*ACTIVE),
    )


def _part(bank: str, record: OperationRecord, operation: Operation | None, names: dict[str, str]) -> OperationPart:
    subject = url = progress = ""
    is_backup = record.kind.startswith("export") and record.status == "completed"
    if record.model_id:
        subject, url = names.get(record.model_id, record.model_id), reverse("banks:model", args=[bank, record.model_id])
    elif is_backup:
        subject, url = "Download", reverse("banks:backup", args=[bank, record.operation_id])
    elif operation and operation.document_id:
        subject = operation.filename or operation.document_id
        if record.status == "completed":
            url = reverse("banks:document", args=[bank, operation.document_id])
    elif operation and operation.item_count:
        subject = count(operation.item_count, "text")
    if operation and operation.status == "processing" and operation.stage:
        progress = operation.stage.replace("_", " ").capitalize()
        progress += f", {operation.processed or 0:,} of {operation.total:,}" if operation.total else ""
    error = operation.error if operation else ""
    return OperationPart(record.operation_id, labels.verdict(record), subject, url, progress, error, is_backup)
