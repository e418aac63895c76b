"""A page with everything needed to import it again, and the form in which our database keeps that."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import TypeAdapter

from dashboard.hindsight.types import ArchivePage, Model, Node
from dashboard.mirror import page_cache
from dashboard.server.connection import Connection
from pages.editing.history import revisions

#: As a page's `seen_at`: it has read no memory yet, so its next refresh reads them all.
NOTHING_SEEN = datetime(2000, 1, 1, tzinfo=UTC)
DEFAULT_MAX_TOKENS = 4096

_PAGE = TypeAdapter(ArchivePage)


def take(connection: Connection, bank: str, node: Node) -> ArchivePage:
    return of_model(node.id, node.name, node.parent_id, read(connection, bank, node))


def read(connection: Connection, bank: str, node: Node) -> Model:
    """Read a page's model, and keep its history, which the server deletes with it."""
    models = connection.client.models
    model = models.get(bank, node.model_id or "")
    history = models.history(bank, model.id)
    rewrites = [entry for entry in history if not entry.failed]
    if rewrites and rewrites[0].previous_body == model.body:
        # A refresh may have landed between the two reads, and the history is only right beside the text after it.
        model = models.get(bank, model.id)
    if not revisions.saved(connection, bank, node.id).exists() and (
        copy := page_cache.cached(connection, bank, node.id)
    ):
        # Our copy may be the only trace of a text that has since been cleared or replaced.
        revisions.observe(connection, bank, node.id, copy.body, copy.stamp)
    revisions.merge_server_history(connection, bank, node.id, model, history)
    return model


def of_model(page_id: str, name: str, parent_id: str | None, model: Model, *, keep_time: bool = False) -> ArchivePage:
    """An import counts as a refresh, unless `keep_time` is set or that would lift the pause after a failed one."""
    refreshed_at = model.refreshed_at if keep_time or model.failed_at else None
    return ArchivePage(
        id=page_id,
        model_id=model.id,
        name=name,
        question=model.question,
        body=model.body,
        parent_id=parent_id,
        tags=list(model.tags),
        trigger=model.trigger,
        max_tokens=DEFAULT_MAX_TOKENS if model.max_tokens is None else model.max_tokens,
        evidence=model.evidence,
        seen_at=(model.seen_at or model.refreshed_at) if model.body else NOTHING_SEEN,
        # Not quite the same time, since that is how readers of the tree notice a new text.
        refreshed_at=refreshed_at and refreshed_at + timedelta(milliseconds=1),
        rebuilt_at=model.rebuilt_at,
        failed_at=model.failed_at,
    )


def dump(page: ArchivePage) -> dict[str, Any]:
    return dict(_PAGE.dump_python(page, mode="json"))


def load(stored: Mapping[str, Any]) -> ArchivePage:
    return _PAGE.validate_python(stored)


def dump_folders(folders: Iterable[Node]) -> list[list[str | None]]:
    return [[folder.id, folder.name, folder.parent_id] for folder in folders]
