"""The tree of folders and knowledge pages. Page text is written by `archive`, and refreshed by `models`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from types import EllipsisType
from typing import Any, Literal

from . import errors
from .addresses import bank_path
from .memories import FACT_TYPES
from .models import DEFAULT_PAGE_TRIGGER, built_text, is_automatic, merge_trigger
from .replies import Record
from .resource import Resource, without_none

MAX_PAGE_NAME = 256
MAX_HITS = 50
MAX_QUERY = 2000
_ASKED_BY_IMPORT = re.compile(r"What is known about “.*”\?")


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    kind: Literal["page", "folder"]
    name: str
    parent_id: str | None = None
    model_id: str | None = None
    question: str = ""
    tags: tuple[str, ...] = ()
    trigger: dict[str, Any] = field(default_factory=dict)
    is_stale: bool = False
    updated_at: datetime | None = None
    failed_at: datetime | None = None

    @property
    def own_question(self) -> str:
        """Empty for a page written without one, also where an import or release 0.1.0 made one of its name."""
        is_name = self.question == self.name and not self.name.endswith("?")
        as_released = is_name and self.trigger.get("fact_types") == list(FACT_TYPES)
        is_made_up = as_released or _ASKED_BY_IMPORT.fullmatch(self.question)
        return "" if is_made_up and not is_automatic(self.trigger) else self.question


@dataclass(frozen=True, slots=True)
class Page:
    id: str
    name: str
    question: str
    body: str  # Empty until the page is built.
    updated_at: datetime | None


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    name: str
    snippet: str
    score: float  # Orders the hits of one search; its scale differs between versions.
    model_id: str | None = None
    updated_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class CreatedPage:
    id: str
    model_id: str
    operation_id: str | None  # Of the first build; None on a server without a model.


class Knowledge(Resource):
    def tree(self, bank: str) -> list[Node]:
        """Every node, depth first, in the server's order."""
        path = _path(bank, "tree")
        try:
            reply = self._get(path)
        except errors.HindsightError as error:
            # A server that is being replaced behind a proxy answers 404 for a moment.
            if error.status != 404:
                raise
            reply = self._get(path)
        pending = reply.rows("roots")[::-1]
        nodes = []
        while pending:
            row = pending.pop()
            nodes.append(_node(row))
            pending += row.children("children")[::-1]
        if not nodes:
            self._require_bank_on_legacy(bank)
        elif any(node.model_id and not node.trigger for node in nodes) and self._legacy:
            triggers = {model.id: model.trigger for model in self._client.models.list(bank, content=True)}
            nodes = [replace(node, trigger=triggers.get(node.model_id or "", {})) for node in nodes]
        return nodes

    def page(self, bank: str, page_id: str) -> Page:
        reply = self._get(_path(bank, "pages", page_id))
        reply.need("markdown", str)  # Old servers leave a null body out, so this shows that the answer is whole.
        return Page(
            id=reply.need("id", str),
            name=reply.need("name", str),
            question=reply.text("description"),
            body=built_text(reply.text("body")),
            updated_at=reply.time("timestamp"),
        )

    def search(self, bank: str, query: str, limit: int = 10) -> list[Hit]:
        """The server's hybrid search. It has no cut-off, so even nonsense gets hits."""
        query = query.replace("\0", " ").strip()[:MAX_QUERY]
        if not query:
            return []
        rows = self._get(_path(bank, "search"), q=query, limit=max(1, min(limit, MAX_HITS))).rows("results")
        if not rows:
            self._require_bank_on_legacy(bank)
        return [
            Hit(
                id=row.need("id", str),
                name=row.need("name", str),
                snippet=built_text(row.text("snippet")),
                score=row.number("score"),
                model_id=row.maybe("mental_model_id", str),
                updated_at=row.time("updated_at"),
            )
            for row in rows
        ]

    def create_folder(self, bank: str, name: str, parent_id: str | None = None) -> Node:
        """Creates the bank if need be. The server allows two folders of one name."""
        return _node(self._call("POST", _path(bank, "folders"), json=without_none(name=name, parent_id=parent_id)))

    def create_page(
        self,
        bank: str,
        name: str,
        question: str,
        *,
        parent_id: str | None = None,
        tags: Sequence[str] = (),
        max_tokens: int | None = None,
        trigger: Mapping[str, Any] | None = None,
    ) -> CreatedPage:
        """Creates an empty page, and the bank if need be, and queues its first build."""
        check_page_name(name)
        if trigger and self._legacy:
            trigger = merge_trigger(DEFAULT_PAGE_TRIGGER, trigger)
        body = without_none(
            name=name, source_query=question, parent_id=parent_id, tags=list(tags), max_tokens=max_tokens
        )
        try:
            reply = self._call(
                "POST", _path(bank, "pages"), json=body | without_none(trigger=dict(trigger or {}) or None)
            )
        except errors.Unsupported:
            # Without a model the server makes the page, then fails to queue the build.
            for node in self.tree(bank):
                if node.model_id and (node.name, node.parent_id) == (name, parent_id):
                    return CreatedPage(node.id, node.model_id, None)
            raise
        return CreatedPage(
            reply.need("page_id", str), reply.need("mental_model_id", str), reply.maybe("operation_id", str)
        )

    def update(
        self,
        bank: str,
        node_id: str,
        *,
        name: str | None = None,
        parent_id: str | EllipsisType | None = ...,
        question: str | None = None,
        tags: Sequence[str] | None = None,
        max_tokens: int | None = None,
    ) -> Node:
        """Changes what is given; `parent_id=None` moves to the root.

        A question queues a paid rebuild even if it is the same. Triggers are changed by `models.update`.
        """
        if name is not None:
            check_page_name(name)
        body = without_none(
            name=name, source_query=question, tags=None if tags is None else list(tags), max_tokens=max_tokens
        )
        if parent_id is not ...:
            body["parent_id"] = parent_id
        return _node(self._call("PATCH", _path(bank, "nodes", node_id), json=body))

    def rename(self, bank: str, node_id: str, name: str) -> Node:
        return self.update(bank, node_id, name=name)

    def move(self, bank: str, node_id: str, parent_id: str | None) -> Node:
        return self.update(bank, node_id, parent_id=parent_id)

    def delete(self, bank: str, node_id: str) -> None:
        """Deletes the node and everything under it, with the server's history of those pages."""
        self._call("DELETE", _path(bank, "nodes", node_id))

    def export(self, bank: str) -> dict[str, str]:
        """The server's own bundle by file name: index.md, <page id>.md and <page id>.log.md."""
        reply = self._call("GET", _path(bank, "export"), slow=True)
        return {row.need("path", str): row.text("content") for row in reply.rows("files")}


def check_page_name(name: str) -> None:
    """The server answers these with a 500."""
    if len(name) > MAX_PAGE_NAME:
        raise errors.Rejected(f"A name can be at most {MAX_PAGE_NAME} characters long; this one has {len(name)}.")
    if "\0" in name:
        raise errors.Rejected("A name cannot contain a NUL character.")


def _path(bank: str, *segments: str) -> str:
    return bank_path(bank, "knowledge-base", *segments)


def _node(row: Record) -> Node:
    return Node(
        id=row.need("id", str),
        kind="folder" if row.need("kind", str) == "folder" else "page",
        name=row.need("name", str),
        parent_id=row.maybe("parent_id", str),
        model_id=row.maybe("mental_model_id", str),
        question=row.text("description"),
        tags=row.strings("tags"),
        trigger=row.mapping("trigger"),
        is_stale=bool(row.maybe("is_stale", bool)),
        updated_at=row.time("timestamp"),
        failed_at=row.time("last_refresh_failed_at"),
    )
