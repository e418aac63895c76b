"""Documents: the texts that facts were drawn from."""

from __future__ import annotations

import builtins
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO, Any

from . import errors
from .addresses import bank_path, segment
from .replies import Listing, Record
from .resource import Resource, walk, without_none


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    tags: tuple[str, ...] = ()
    fact_count: int = 0
    length: int = 0
    content_hash: str = ""
    context: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    created_at: datetime | None = None
    updated_at: datetime | None = None
    text: str | None = None  # Only from `get`, and only where the server keeps it.


@dataclass(frozen=True, slots=True)
class Chunk:
    id: str
    index: int
    text: str


class Documents(Resource):
    def list(
        self,
        bank: str,
        *,
        query: str = "",
        tags: Sequence[str] = (),
        tags_match: str = "any_strict",
        limit: int = 50,
        offset: int = 0,
    ) -> Listing[Document]:
        """Latest first. The query matches ids and, from 1.0, text."""
        filters: dict[str, Any] = {"q": query, "tags": [*tags], "tags_match": tags_match if tags else None}
        return self._listing(bank, bank_path(bank, "documents"), _document, limit=limit, offset=offset, **filters)

    def all(self, bank: str, **filters: Any) -> Iterator[Document]:
        return walk(lambda offset: self.list(bank, limit=500, offset=offset, **filters), lambda document: document.id)

    def get(self, bank: str, document_id: str) -> Document:
        if document_id.endswith(("/chunks", "/history")):
            raise errors.Unsupported("Hindsight's API cannot open a document whose id ends in /chunks or /history.")
        return _document(self._get(_path(bank, document_id)))

    def exists(self, bank: str, document_id: str) -> bool:
        try:
            self.get(bank, document_id)
        except errors.NotFound:
            return False
        return True

    def chunks(self, bank: str, document_id: str, *, limit: int = 100, offset: int = 0) -> Listing[Chunk]:
        return self._listing(bank, _path(bank, document_id) + "/chunks", _chunk, limit=limit, offset=offset)

    def set_tags(self, bank: str, document_id: str, tags: Sequence[str]) -> None:
        """Replaces the tags of the document and of its facts."""
        self._call("PATCH", _path(bank, document_id), json={"tags": [*tags]})

    def reprocess(self, bank: str, document_id: str) -> str:
        """Queues a fresh extraction of its facts, and returns the operation's id."""
        return self._call("POST", _path(bank, document_id) + "/reprocess").need("operation_id", str)

    def delete(self, bank: str, document_id: str) -> int:
        """Deletes the document with its facts, and returns how many those were."""
        return self._call("DELETE", _path(bank, document_id)).count("memory_units_deleted")

    def upload(
        self,
        bank: str,
        files: Sequence[tuple[str, IO[bytes]]],
        *,
        context: str = "",
        tags: Sequence[str] = (),
        metadata: Mapping[str, str] | None = None,
        name_as_id: bool = False,
        strategy: str | None = None,
    ) -> builtins.list[str]:
        """Has the server convert and retain (name, file) pairs in a bank that must exist. Returns operation ids."""
        self._client.banks.require(bank)
        about = without_none(context=context or None, tags=[*tags] or None, metadata=dict(metadata or {}) or None)
        about |= without_none(strategy=strategy)
        each = [about | without_none(document_id=name if name_as_id else None) for name, _ in files]
        reply = self._call(
            "POST",
            bank_path(bank, "files", "retain"),
            files=[("files", file) for file in files],
            data={"request": json.dumps({"files_metadata": each})},
            slow=True,
        )
        return [*map(str, reply.need("operation_ids", builtins.list))]


def _path(bank: str, document_id: str) -> str:
    return f"{bank_path(bank, 'documents')}/{segment(document_id, slashes=True)}"


def _document(row: Record) -> Document:
    retained = row.child("retain_params")
    text = row.maybe("original_text", str)
    return Document(
        id=row.need("id", str),
        tags=row.strings("tags"),
        fact_count=row.count("memory_unit_count"),
        length=row.count("text_length") or len(text or ""),
        content_hash=row.text("content_hash"),
        context=retained.text("context"),
        metadata=row.mapping("document_metadata") or retained.mapping("metadata"),
        created_at=row.time("created_at"),
        updated_at=row.time("updated_at"),
        text=text,
    )


def _chunk(row: Record) -> Chunk:
    return Chunk(row.need("chunk_id", str), row.count("chunk_index"), row.text("chunk_text"))
