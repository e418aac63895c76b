"""Operations in plain words."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from dashboard import model_errors
from dashboard.banks.models import OperationRecord
from dashboard.text import count

REFRESH = "refresh_mental_model"
CONSOLIDATION = "consolidation"
STORING = ("retain", "batch_retain", "import_documents", "import_bank")
UNCHANGED = ("content_unchanged", "content_preserved_no_new_facts")
STUCK_AFTER = timedelta(minutes=30)
#: An operation that is due later than this is not between two tries.
HELD_BACK = timedelta(hours=1)

KINDS = {
    "retain": "Retain",
    "batch_retain": "Retain",
    "file_convert_retain": "Convert a file",
    CONSOLIDATION: "Consolidate",
    REFRESH: "Refresh",
    "import_documents": "Import documents and pages",
    "import_bank": "Restore a bank",
    "export_documents": "Back up documents and pages",
    "export_bank": "Back up the bank",
    "clone_bank": "Copy the bank",
    "graph_maintenance": "Graph maintenance",
    "vector_index_maintenance": "Index maintenance",
    "webhook_delivery": "Call a webhook",
}


@dataclass(frozen=True)
class Verdict:
    level: str  # One of LEVELS.
    word: str
    detail: str = ""


LEVELS = ("bad", "warn", "busy", "off", "ok")  # From worst to best.


def kind(name: str) -> str:
    return KINDS.get(name) or name.replace("_", " ").capitalize()


def is_stuck(row: OperationRecord) -> bool:
    if row.status not in ("pending", "processing"):
        return False
    return timezone.now() - max(row.updated_at, row.next_retry_at or row.updated_at) > STUCK_AFTER


def verdict(row: OperationRecord) -> Verdict:
    if is_stuck(row):
        what = "No worker has started it" if row.status == "pending" else "It has made no progress"
        return Verdict("warn", "Stuck", f"{what} for over half an hour. Check that the server's worker is running.")
    cause = model_errors.sentence(row.cause)  # An earlier release may have stored the raw text.
    if row.status == "failed":
        tries = f" Tried {row.retries + 1} times." if row.retries else ""
        return Verdict("bad", "Failed", (cause or "The server gave no reason.") + tries)
    if row.status == "pending" and row.retries:
        return Verdict("warn", "Will retry", f"Failed {count(row.retries, 'time')} so far. {cause}".strip())
    if row.status == "completed":
        return _completed(row)
    if row.status == "pending" and row.next_retry_at and row.next_retry_at > timezone.now() + HELD_BACK:
        return Verdict("off", "Postponed", "Its page is paused or slowed, or the provider's quota is spent.")
    if row.status in ("pending", "processing"):
        return Verdict("busy", "Waiting" if row.status == "pending" else "Running")
    return Verdict("off", row.status.capitalize())


def _completed(row: OperationRecord) -> Verdict:
    if row.extraction_errors:
        word = "Partly stored" if row.stored else "Stored nothing"
        lost = count(row.extraction_errors, "piece")
        return Verdict("bad", word, f"No facts could be extracted from {lost} of the text. Reprocess the document.")
    if row.failed_facts:
        return Verdict("bad", "Gave up", f"The language model failed on {count(row.failed_facts, 'fact')}.")
    if row.stored == 0:
        return Verdict("warn", "Stored nothing", "It held no facts, or none that the bank did not have.")
    if row.outcome in UNCHANGED:
        why = "The text came out the same." if row.outcome == UNCHANGED[0] else "There were no new memories to read."
        return Verdict("off", "Changed nothing", why)
    if row.stored and "retain" in row.kind:
        return Verdict("ok", "Done", f"Stored {count(row.stored, 'fact')}.")
    return Verdict("ok", "Done", "Wrote new text." if row.outcome == "content_written" else "")
