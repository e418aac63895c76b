"""Operations: the server's background work."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from dashboard import model_errors

from . import errors
from .addresses import bank_path
from .replies import Listing, Record
from .resource import Resource, walk

MAX_LIMIT = 100


@dataclass(frozen=True, slots=True)
class Operation:
    id: str
    kind: str  # "retain", "batch_retain", "consolidation", "refresh_mental_model", "import_documents", ...
    status: str
    created_at: datetime | None = None
    updated_at: datetime | None = None
    error: str = ""
    item_count: int = 0
    document_id: str | None = None
    filename: str = ""
    model_id: str | None = None
    outcome: str = ""  # Of a refresh: "content_written", "content_unchanged", ...
    retries: int = 0
    next_retry_at: datetime | None = None
    stage: str = ""
    processed: int | None = None
    total: int | None = None
    # The list route leaves the rest out: `get` fills them in.
    result: dict[str, Any] = field(default_factory=dict)
    facts_stored: int | None = None
    extraction_errors: int = 0
    parent_id: str | None = None
    children: tuple[Operation, ...] = ()

    @property
    def finished(self) -> bool:
        return self.status not in ("pending", "processing")


class Operations(Resource):
    def list(
        self,
        bank: str,
        *,
        status: str = "",
        kind: str = "",
        exclude_parents: bool = False,
        limit: int = MAX_LIMIT,
        offset: int = 0,
    ) -> Listing[Operation]:
        """Newest first. A queued retain is a `batch_retain` parent with `retain` children."""
        filters = {"status": status, "type": kind, "exclude_parents": exclude_parents or None}
        path = bank_path(bank, "operations")
        limit = min(limit, MAX_LIMIT)
        return self._listing(bank, path, _operation, key="operations", limit=limit, offset=offset, **filters)

    def all(self, bank: str, **filters: Any) -> Iterator[Operation]:
        return walk(lambda offset: self.list(bank, offset=offset, **filters), lambda operation: operation.id)

    def get(self, bank: str, operation_id: str) -> Operation:
        operation = _operation(self._get(_path(bank, operation_id)))
        if operation.status == "not_found":
            raise errors.NotFound(f"Hindsight has no operation {operation_id} in this bank.", status=404)
        return operation

    def wait(
        self,
        bank: str,
        operation_id: str,
        *,
        timeout: float = 600,
        on_poll: Callable[[Operation], object] | None = None,
    ) -> Operation:
        """Returns the operation once it has ended, however it ended. `on_poll` may raise to stop waiting."""
        started = time.monotonic()
        while not (operation := self.get(bank, operation_id)).finished:
            if on_poll:
                on_poll(operation)
            waited = time.monotonic() - started
            if waited >= timeout:
                raise errors.Timeout(
                    f"Hindsight has not finished after {timeout:g} s: the operation is still {operation.status}. "
                    "It may yet complete; check that the server's worker is running."
                )
            time.sleep(min(max(waited / 20, 0.05), 1.0))
        return operation

    def complete(self, bank: str, operation_id: str, **waiting: Any) -> Operation:
        """Like `wait`, but raises unless the operation completed."""
        operation = self.wait(bank, operation_id, **waiting)
        if operation.status != "completed":
            message = f"Hindsight's operation ended as {operation.status}. {model_errors.sentence(operation.error)}"
            raise errors.ServerFault(message.strip(), detail=operation.error)
        return operation

    def retry(self, bank: str, operation_id: str) -> None:
        self._call("POST", _path(bank, operation_id, "retry"))

    def cancel(self, bank: str, operation_id: str) -> None:
        self._call("DELETE", _path(bank, operation_id))

    def forget(self, bank: str, operation_id: str) -> None:
        """Removes a finished operation from the server's list."""
        self._call("DELETE", _path(bank, operation_id, "delete"))


def require_uuid(identifier: str, noun: str) -> str:
    """The server calls a malformed id a bad request; to a user it is simply not there."""
    try:
        return str(uuid.UUID(identifier))
    except ValueError:
        raise errors.NotFound(f"Hindsight has no {noun} with that id.", status=404) from None


def _path(bank: str, operation_id: str, *segments: str) -> str:
    return bank_path(bank, "operations", require_uuid(operation_id, "operation"), *segments)


def _operation(row: Record) -> Operation:
    result, progress = row.child("result_metadata"), row.child("progress")
    return Operation(
        id=row.text("operation_id") or row.need("id", str),
        kind=row.text("operation_type", "task_type"),
        status=row.need("status", str),
        created_at=row.time("created_at"),
        updated_at=row.time("updated_at") or row.time("completed_at"),
        error=row.text("error_message"),
        item_count=row.count("items_count") or result.count("items_count"),
        document_id=row.text("document_id") or result.text("document_id") or None,
        filename=row.text("filename") or result.text("original_filename"),
        model_id=row.text("mental_model_id") or result.text("mental_model_id") or None,
        outcome=row.child("details").text("outcome") or result.text("outcome"),
        retries=row.count("retry_count"),
        next_retry_at=row.time("next_retry_at"),
        stage=progress.text("stage"),
        processed=progress.maybe("processed", int),
        total=progress.maybe("total", int),
        result=result.data,
        facts_stored=result.maybe("unit_ids_count", int),
        extraction_errors=result.count("extraction_errors_count"),
        parent_id=result.text("parent_operation_id") or None,
        children=tuple(map(_operation, row.children("child_operations"))),
    )
