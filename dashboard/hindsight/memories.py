"""Memories: browsing and correcting them, and the agents' three tools (retain, recall and reflect)."""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from . import errors
from .addresses import bank_path
from .audit import OWN_RECALL, OWN_REFLECT
from .operations import require_uuid
from .replies import Listing, Record, records
from .resource import Resource, walk, without_none

FACT_TYPES = ("world", "experience", "observation")
TAG_MATCHES = ("any", "all", "any_strict", "all_strict", "exact")


@dataclass(frozen=True, slots=True)
class Citation:
    id: str
    text: str
    type: str  # A fact type, "mental-models" or "directives".
    context: str = ""


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    total_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Memory:
    id: str
    text: str
    type: str
    context: str = ""
    tags: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    metadata: dict[str, Any] = field(default_factory=dict)
    document_id: str | None = None
    chunk_id: str | None = None
    mentioned_at: datetime | None = None
    occurred_at: datetime | None = None
    edited_at: datetime | None = None
    invalidated: bool = False
    invalidation_reason: str = ""
    source_ids: tuple[str, ...] = ()  # The facts behind an observation.
    sources: tuple[Citation, ...] = ()  # The same with their text; only from `get`.
    score: float = 0.0  # Only from `recall`.
    failed_at: datetime | None = None  # When the server gave up drawing observations from it.
    updated_at: datetime | None = None  # When it was stored or last changed; only from `list`.


@dataclass(frozen=True, slots=True)
class MemoryChange:
    changed_at: datetime | None
    previous_text: str
    new_source_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Note:
    """Something to retain. The same `document_id` again replaces the document."""

    text: str
    document_id: str | None = None
    context: str = ""
    tags: Sequence[str] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    timestamp: datetime | None = None
    strategy: str | None = None
    observation_scopes: str | Sequence[Sequence[str]] | None = None


@dataclass(frozen=True, slots=True)
class Reflection:
    text: str
    citations: tuple[Citation, ...]
    usage: Usage


class Memories(Resource):
    def list(
        self,
        bank: str,
        *,
        query: str = "",
        type: str = "",
        tags: Sequence[str] = (),
        tags_match: str = "any_strict",
        document_id: str = "",
        entity_id: str = "",
        invalidated: bool = False,
        failed: bool = False,
        since: datetime | None = None,
        until: datetime | None = None,
        time_field: str = "mentioned_at",
        limit: int = 50,
        offset: int = 0,
    ) -> Listing[Memory]:
        """Newest first. Tag matches that are not `_strict` let every untagged memory through.

        `since` and `until` apply to `time_field`, which then gives the order too: "created_at" is when it was stored.
        """
        if (since or until) and not self._client.abilities().date_filter:
            raise errors.Unsupported("Filtering memories by date needs Hindsight 0.10.1 or later.")
        return self._listing(
            bank,
            bank_path(bank, "memories", "list"),
            _memory,
            q=query,
            type=type,
            tags=[*tags],
            tags_match=tags_match if tags else None,
            document_id=document_id,
            entity_id=entity_id,
            state="invalidated" if invalidated else None,
            consolidation_state="failed" if failed else None,
            time_field=time_field if since or until else None,
            start_date=since and since.isoformat(),
            end_date=until and until.isoformat(),
            limit=limit,
            offset=offset,
        )

    def all(self, bank: str, **filters: Any) -> Iterator[Memory]:
        return walk(lambda offset: self.list(bank, limit=500, offset=offset, **filters), lambda memory: memory.id)

    def get(self, bank: str, memory_id: str) -> Memory:
        return _memory(self._get(_path(bank, memory_id)))

    def history(self, bank: str, memory_id: str) -> builtins.list[MemoryChange]:
        """The earlier wordings of an observation."""
        return [
            MemoryChange(row.time("changed_at"), row.text("previous_text"), row.strings("new_source_memory_ids"))
            for row in records(self._transport.json("GET", _path(bank, memory_id, "history")))
        ]

    def edit(
        self,
        bank: str,
        memory_id: str,
        *,
        text: str | None = None,
        context: str | None = None,
        entities: Sequence[str] | None = None,
    ) -> None:
        """Corrects a fact, whose entities stay unless given. Observations cannot be edited."""
        body = without_none(text=text, context=context)
        if entities is not None:
            body |= {"entities": [*entities], "resolve_entities": False}  # Or a similar name may be taken instead.
        self._call("PATCH", _path(bank, memory_id), json=body)

    def invalidate(self, bank: str, memory_id: str, reason: str = "") -> None:
        self._call("PATCH", _path(bank, memory_id), json=without_none(state="invalidated", reason=reason or None))

    def reinstate(self, bank: str, memory_id: str) -> None:
        self._call("PATCH", _path(bank, memory_id), json={"state": "valid"})

    def retain(self, bank: str, notes: Sequence[Note], *, operation_id: str | None = None) -> str:
        """Queues the notes for a bank that must exist, and returns the operation's id.

        With an `operation_id` (a UUID) of the caller's, sending again does nothing.
        """
        self._client.banks.require(bank)
        body = without_none(items=[_item(note) for note in notes], operation_id=operation_id) | {"async": True}
        reply = self._call("POST", bank_path(bank, "memories"), json=body, repeatable=bool(operation_id))
        return reply.need("operation_id", str)

    def retain_now(self, bank: str, notes: Sequence[Note]) -> Usage:
        """Like `retain`, but returns once the facts are stored."""
        self._client.banks.require(bank)
        reply = self._call("POST", bank_path(bank, "memories"), json={"items": [*map(_item, notes)]}, slow=True)
        reply.need("success", bool)
        return parse_usage(reply.child("usage"))

    def recall(
        self,
        bank: str,
        query: str,
        *,
        budget: str = "mid",
        max_tokens: int = 4096,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        tags_match: str = "any",
        tag_groups: Sequence[Mapping[str, Any]] = (),
    ) -> builtins.list[Memory]:
        """What an agent would get, best first. A query without a word finds nothing."""
        if not any(character.isalnum() for character in query):
            return []
        body = _question(query, budget, max_tokens, tags, tags_match)
        body |= without_none(types=[*types] or None, tag_groups=[*tag_groups] or None, include=OWN_RECALL)
        rows = self._call("POST", bank_path(bank, "memories", "recall"), json=body, repeatable=True).rows("results")
        if not rows:
            self._require_bank_on_legacy(bank)
        return [_memory(row) for row in rows]

    def reflect(
        self,
        bank: str,
        query: str,
        *,
        budget: str = "low",
        max_tokens: int = 4096,
        context: str = "",
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        tags_match: str = "any",
    ) -> Reflection:
        """Blocks for up to five minutes, and costs tokens. The bank must exist."""
        if not query.strip():
            raise errors.Rejected("Reflect needs a question.")
        self._client.banks.require(bank)
        body = _question(query, budget, max_tokens, tags, tags_match)
        body |= without_none(context=context or None, fact_types=[*types] or None, include={"facts": {}})
        body["exclude_mental_model_ids"] = OWN_REFLECT
        reply = self._call("POST", bank_path(bank, "reflect"), json=body, slow=True)
        kinds = {"memories": "world", "mental_models": "mental-models", "directives": "directives"}
        based_on = reply.child("based_on")
        citations = tuple(parse_citation(row, kind) for key, kind in kinds.items() for row in based_on.children(key))
        return Reflection(reply.need("text", str), citations, parse_usage(reply.child("usage")))


def parse_citation(row: Record, kind: str) -> Citation:
    return Citation(row.text("id"), row.text("text", "content"), row.text("type") or kind, row.text("context"))


def parse_usage(row: Record) -> Usage:
    return Usage(row.count("input_tokens"), row.count("output_tokens"), row.count("total_tokens"))


def _path(bank: str, memory_id: str, *segments: str) -> str:
    return bank_path(bank, "memories", require_uuid(memory_id, "memory"), *segments)


def _question(query: str, budget: str, max_tokens: int, tags: Sequence[str], tags_match: str) -> dict[str, Any]:
    body = {"query": query.replace("\0", " "), "budget": budget, "max_tokens": max_tokens, "tags_match": tags_match}
    return body | without_none(tags=[*tags] or None)


def _item(note: Note) -> dict[str, Any]:
    return without_none(
        content=note.text,
        document_id=note.document_id,
        context=note.context or None,
        tags=[*note.tags] or None,
        metadata=dict(note.metadata) or None,
        timestamp=note.timestamp and note.timestamp.isoformat(),
        strategy=note.strategy,
        observation_scopes=note.observation_scopes,
    )


def _memory(row: Record) -> Memory:
    # The list route joins entities into one string, and calls the type `fact_type`.
    joined = row.data.get("entities")
    entities = tuple(filter(None, joined.split(", "))) if isinstance(joined, str) else row.strings("entities")
    return Memory(
        id=row.need("id", str),
        text=row.need("text", str),
        type=row.text("type", "fact_type"),
        context=row.text("context"),
        tags=row.strings("tags"),
        entities=entities,
        metadata=row.mapping("metadata"),
        document_id=row.text("document_id") or None,
        chunk_id=row.text("chunk_id") or None,
        mentioned_at=row.time("mentioned_at") or row.time("date"),
        occurred_at=row.time("occurred_start"),
        edited_at=row.time("edited_at"),
        invalidated=row.text("state") == "invalidated",
        invalidation_reason=row.text("invalidation_reason"),
        source_ids=row.strings("source_memory_ids") or row.strings("source_fact_ids"),
        sources=tuple(parse_citation(source, "world") for source in row.children("source_memories")),
        score=row.child("scores").number("final"),
        failed_at=row.time("consolidation_failed_at"),
        updated_at=row.time("updated_at"),
    )
