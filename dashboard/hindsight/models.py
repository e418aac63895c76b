"""Mental models: text that the server keeps current. One stands behind every page, and others stand alone."""

from __future__ import annotations

import builtins
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from . import errors
from .addresses import bank_path
from .failures import NEEDS_MODEL
from .memories import Citation, Usage, parse_citation, parse_usage
from .replies import Record, records
from .resource import Resource, without_none

DEFAULT_PAGE_TRIGGER: Mapping[str, Any] = {
    "mode": "delta",
    "fact_types": ["observation"],
    "exclude_mental_models": True,
    "refresh_after_consolidation": True,
}
_PLACEHOLDERS = ("Generating content...", "No content yet.")


@dataclass(frozen=True, slots=True)
class Model:
    id: str
    name: str
    question: str
    body: str
    tags: tuple[str, ...]
    max_tokens: int | None
    trigger: dict[str, Any]
    is_stale: bool
    refreshed_at: datetime | None
    failed_at: datetime | None
    created_at: datetime | None
    citations: tuple[Citation, ...]
    skipped: str  # Why the last build wrote nothing, such as "no_sources_in_scope".
    evidence: dict[str, Any]  # The server's own record of the last build; an archive can carry it over.
    seen_at: datetime | None = None  # The newest memory that a refresh has read; the next one starts there.
    rebuilt_at: datetime | None = None  # The last refresh that started from nothing.


@dataclass(frozen=True, slots=True)
class Revision:
    """The text as it was before one rewrite, or a refresh that failed."""

    changed_at: datetime | None
    previous_body: str
    citations: tuple[Citation, ...]
    failed: bool
    error: str


@dataclass(frozen=True, slots=True)
class Preview:
    outcome: str
    would_persist: bool
    body: str
    diff: str
    facts_retrieved: int
    facts_used: int
    scope: dict[str, Any]
    warnings: tuple[str, ...]
    usage: Usage


class Models(Resource):
    def list(
        self, bank: str, *, content: bool = False, citations: bool = False, pages: bool = True
    ) -> builtins.list[Model]:
        """Every model. Question, text, size and trigger come only with `content`, or with `citations`."""
        detail = "full" if citations else "content" if content else "metadata"
        found = self._everything(_path(bank), _model, detail=detail, exclude_knowledge_pages=not pages or None)
        if not found:
            self._require_bank_on_legacy(bank)
        elif not pages and self._legacy:
            behind_pages = {node.model_id for node in self._client.knowledge.tree(bank)}
            return [model for model in found if model.id not in behind_pages]
        return found

    def get(self, bank: str, model_id: str) -> Model:
        return _model(self._get(_path(bank, model_id), detail="full"))

    def create(
        self,
        bank: str,
        name: str,
        question: str,
        *,
        model_id: str | None = None,
        tags: Sequence[str] = (),
        max_tokens: int | None = None,
        trigger: Mapping[str, Any] | None = None,
        even_unbuilt: bool = False,
    ) -> str:
        """Creates a model that is not a page, queues its first build, and returns its id.

        Raises Unsupported without a language model; with `even_unbuilt`, only after the server has stored it.
        """
        self._client.banks.require(bank)
        if self._client.abilities().llm is False and not even_unbuilt:
            # The server would keep the model, and then fail to queue its build.
            raise errors.Unsupported(NEEDS_MODEL)
        body = without_none(id=model_id, name=name, source_query=question, tags=[*tags], max_tokens=max_tokens)
        reply = self._call("POST", _path(bank), json=body | without_none(trigger=dict(trigger or {}) or None))
        return reply.need("mental_model_id", str)

    def update(
        self,
        bank: str,
        model_id: str,
        *,
        name: str | None = None,
        question: str | None = None,
        tags: Sequence[str] | None = None,
        max_tokens: int | None = None,
        trigger: Mapping[str, Any] | None = None,
    ) -> Model:
        """Changes what is given. A trigger is merged over the stored one, and None in it clears a key.

        Rename a page with `knowledge.rename`: a name set here does not reach the tree.
        """
        body = without_none(
            name=name, source_query=question, tags=None if tags is None else [*tags], max_tokens=max_tokens
        )
        if trigger:
            body["trigger"] = {**trigger}
        if trigger and self._legacy:
            # 0.9 replaces the trigger and 0.10 merges it, so both get all of it, with nulls for what is cleared.
            stored = self.get(bank, model_id).trigger
            merged = merge_trigger(stored, trigger)
            body["trigger"] = dict.fromkeys(without_none(**stored)) | merged
        if not body:
            return self.get(bank, model_id)
        return _model(self._call("PATCH", _path(bank, model_id), json=body))

    def delete(self, bank: str, model_id: str) -> None:
        """Deletes the model, and its page if it has one."""
        self._call("DELETE", _path(bank, model_id))

    def refresh(self, bank: str, model_id: str, *, full: bool = False) -> str:
        """Queues a refresh, which costs tokens, and returns the operation's id. `full` rebuilds from nothing."""
        if full and self._legacy and self._client.abilities().llm:
            self.clear(bank, model_id)
        reply = self._call("POST", _path(bank, model_id, "refresh"), json={"mode": "full"} if full else None)
        return reply.need("operation_id", str)

    def preview(self, bank: str, model_id: str) -> Preview:
        """A dry run of a refresh: it blocks and costs tokens, but stores nothing."""
        reply = self._call("POST", _path(bank, model_id, "dry-run-refresh"), slow=True)
        retrieved, used = reply.child("facts").child("retrieved"), reply.child("facts").child("used")
        return Preview(
            outcome=reply.need("outcome", str),
            would_persist=reply.need("would_persist", bool),
            body=built_text(reply.text("preview_content")),
            diff=reply.text("diff"),
            facts_retrieved=sum(map(retrieved.count, retrieved.data)),
            facts_used=sum(map(used.count, used.data)),
            scope=reply.mapping("scope"),
            warnings=reply.strings("warnings"),
            usage=parse_usage(reply.child("usage")),
        )

    def clear(self, bank: str, model_id: str) -> None:
        """Empties the text. The server keeps no copy of it."""
        self._call("POST", _path(bank, model_id, "clear"))

    def history(self, bank: str, model_id: str) -> builtins.list[Revision]:
        """Newest first; the server keeps 50."""
        return [
            Revision(
                changed_at=row.time("changed_at"),
                previous_body=built_text(row.text("previous_content")),
                citations=_citations(row.child("previous_reflect_response")),
                failed=row.text("kind") == "refresh_failed",
                error=row.text("error_message", "failure_reason"),
            )
            for row in records(self._transport.json("GET", _path(bank, model_id, "history")))
        ]


def built_text(text: str) -> str:
    """The text, without the placeholder that stands for an unbuilt page."""
    return "" if text.strip() in _PLACEHOLDERS else text


def is_automatic(trigger: Mapping[str, Any]) -> bool:
    """Whether the server refreshes a model unasked."""
    return any(trigger.get(key) for key in ("refresh_after_consolidation", "refresh_cron", "full_refresh_cron"))


def merge_trigger(stored: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A whole trigger. As on the server, a schedule and refreshing on new memories switch each other off."""
    if changes.get("refresh_cron") and changes.get("refresh_after_consolidation"):
        raise errors.Rejected("A page refreshes either on a schedule or on new memories, not both.")
    merged = {**stored, **changes}
    if changes.get("refresh_cron"):
        merged["refresh_after_consolidation"] = False
    elif changes.get("refresh_after_consolidation"):
        merged["refresh_cron"] = None
    return without_none(**merged)


def _path(bank: str, *segments: str) -> str:
    return bank_path(bank, "mental-models", *segments)


def _model(row: Record) -> Model:
    evidence = row.child("reflect_response")
    return Model(
        id=row.need("id", str),
        name=row.need("name", str),
        question=row.text("source_query"),
        body=built_text(row.text("content")),
        tags=row.strings("tags"),
        max_tokens=row.maybe("max_tokens", int),
        trigger=row.mapping("trigger"),
        is_stale=bool(row.maybe("is_stale", bool)),
        refreshed_at=row.time("last_refreshed_at"),
        failed_at=row.time("last_refresh_failed_at"),
        created_at=row.time("created_at"),
        citations=_citations(evidence),
        skipped=evidence.text("reflect_skipped"),
        evidence=evidence.data,
        seen_at=row.time("last_memory_seen_at"),
        rebuilt_at=row.time("last_full_refreshed_at"),
    )


def _citations(evidence: Record) -> tuple[Citation, ...]:
    based_on = evidence.child("based_on")
    return tuple(parse_citation(row, kind) for kind in based_on.data for row in based_on.children(kind))
