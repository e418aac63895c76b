"""The rows of the operations screen: the parts of one piece of work are folded into one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from dashboard.banks.models import OperationRecord
from dashboard.banks.operations import labels
from dashboard.banks.operations.sync import ACTIVE
from dashboard.hindsight.types import Operation


@dataclass(frozen=True)
class Part:
    id: str
    verdict: labels.Verdict
    subject: str
    subject_url: str
    progress: str
    error: str


@dataclass(frozen=True)
class Row:
    id: str
    title: str
    at: datetime
    verdict: labels.Verdict
    parts: list[Part]
    # Ids joined by commas, as a form sends them.
    ids: str
    retryable: str
    cancellable: str


def fold(
    bank: str, notes: Sequence[OperationRecord], operations: Sequence[Operation], names: dict[str, str]
) -> list[Row]:
    listed = {operation.id: operation for operation in operations}
    # The list does not name a part's parent, but the parts of one retain are created in one transaction.
    parents = {note.created_at: note.parent_id for note in notes if note.parent_id}
    groups: dict[object, list[OperationRecord]] = {}
    for note in notes:
        batch = note.parent_id or parents.get(note.created_at) or note.created_at
        groups.setdefault(batch if note.kind == "retain" else note.operation_id, []).append(note)
    return [
        _row(group, [_part(bank, note, listed.get(note.operation_id), names) for note in group])
        for group in groups.values()
    ]


def _row(notes: list[OperationRecord], parts: list[Part]) -> Row:
    verdict = min((part.verdict for part in parts), key=lambda verdict: labels.LEVELS.index(verdict.level))
    if len(parts) > 1:
        stored = sum(note.stored or 0 for note in notes)
        if stored and all(note.status == "completed" and not note.extraction_errors for note in notes):
            verdict = labels.Verdict("ok", "Done", f"Stored {labels.count(stored, 'fact')}.")
        elif (alike := sum(part.verdict.word == verdict.word for part in parts)) < len(parts):
            verdict = labels.Verdict(verdict.level, verdict.word, f"{alike} of {len(parts)} parts. {verdict.detail}")

    def ids(*statuses: str) -> str:
        return ",".join(note.operation_id for note in notes if note.status in statuses)

    return Row(
        id=notes[0].operation_id,
        title=labels.kind(notes[0].kind),
        at=notes[0].created_at,
        verdict=verdict,
        parts=parts,
        ids=",".join(n.operation_id for n in notes if n.status != "completed" or n.extraction_errors),
        retryable=ids("failed", "cancelled"),
        cancellable=ids(*ACTIVE),
    )


def _part(bank: str, note: OperationRecord, operation: Operation | None, names: dict[str, str]) -> Part:
    subject = url = progress = ""
    if note.model_id:
        subject, url = names.get(note.model_id, note.model_id), reverse("banks:model", args=[bank, note.model_id])
    elif note.kind.startswith("export") and note.status == "completed":
        subject, url = "Download", reverse("banks:backup", args=[bank, note.operation_id])
    elif operation and operation.document_id:
        subject = operation.filename or operation.document_id
        if note.status == "completed":
            url = reverse("banks:document", args=[bank, operation.document_id])
    elif operation and operation.item_count:
        subject = labels.count(operation.item_count, "text")
    if operation and operation.status == "processing" and operation.stage:
        progress = operation.stage.replace("_", " ").capitalize()
        progress += f", {operation.processed or 0:,} of {operation.total:,}" if operation.total else ""
    return Part(note.operation_id, labels.verdict(note), subject, url, progress, operation.error if operation else "")
