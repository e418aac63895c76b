"""Replacing the text of pages. This module orders the steps, and `journal` takes them."""

import dataclasses
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from dashboard.hindsight import errors
from dashboard.hindsight.models import built_text
from dashboard.hindsight.types import ArchivePage, Node, Page
from dashboard.mirror import page_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.tree import folders_above
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import corrections, validation
from pages.editing.history import revisions
from pages.editing.models import Author, Replacement
from pages.editing.writing import journal, locking, rivals, snapshots


@dataclass(frozen=True, slots=True)
class Edit:
    page_id: str
    body: str
    #: The text that the caller last saw. None replaces whatever is there now, and what a refresh makes of that.
    base: str | None = None
    #: The text accounts for the memories up to this moment. None keeps the page's own.
    seen_at: datetime | None = None
    #: The text undoes a refresh, so the memories after this moment count as unread again.
    unread_after: datetime | None = None


@dataclass(frozen=True, slots=True)
class _Save:
    edit: Edit
    entry: Replacement
    #: When the page was last imported. Another dashboard's save changes this, and a refresh does not.
    imported_at: datetime | None


class Changed(Problem):
    """A page no longer has the text that the caller saw. Nothing was written."""

    status = 409

    def __init__(self, page: ArchivePage) -> None:
        super().__init__(f"“{page.name}” has changed since you last saw it, so nothing was written.")
        self.page_id = page.id
        self.body = page.body


class Unfinished(Problem):
    """The server failed halfway. The journal has the text, and finishes the save when the server is back."""

    status = 503
    heading = "Not written yet"

    def __init__(self, cause: Exception) -> None:
        super().__init__(f"The text is safe here, and will be written as soon as Hindsight takes it. {cause}")


def replace(
    connection: Connection,
    bank: str,
    edits: Sequence[Edit],
    *,
    author: Author,
    user: str = "",
    note: str = "",
    correct: bool = False,
) -> list[Page]:
    """Give pages new text under their own ids, with their settings kept. Returns those that changed, as read back.

    With `correct`, each change is also retained as a memory, which costs tokens on a server with a model. Raises
    Changed, Busy or a client error if nothing was written, and Unfinished if the text will be written later.
    """
    connection.client.archive.require()
    for edit in edits:
        validation.check_text(edit.body)
    with locking.locked(connection, bank):
        try:
            saves = _write_journal(connection, bank, edits, author, user, note, correct)
        except errors.NotFound:
            rivals.check_gone(connection, bank, [edit.page_id for edit in edits])
            raise
        if not saves:
            return []
        try:
            _prepare(connection, bank, saves)
            pages = _finish(connection, bank, [save.entry for save in saves])
        finally:
            invalidate(connection, bank)
    for page in pages:
        page_cache.store(connection, bank, page)
    return pages


def _write_journal(
    connection: Connection, bank: str, edits: Sequence[Edit], author: Author, user: str, note: str, correct: bool
) -> list[_Save]:
    """Record the old text, its history and the new text, before anything is sent."""
    nodes = {node.id: node for node in connection.client.knowledge.tree(bank)}
    saves = []
    for edit in {edit.page_id: edit for edit in edits}.values():
        node = _page_in(nodes, edit.page_id)
        model = snapshots.read(connection, bank, node)
        old, body = snapshots.of_model(node.id, node.name, node.parent_id, model), built_text(edit.body)
        if old.body == body:
            continue
        if edit.base is not None and edit.base != old.body:
            raise Changed(old)
        seen_at = min(filter(None, [edit.seen_at or old.seen_at, edit.unread_after]), default=None)
        entry = Replacement(
            server=connection.key,
            bank=bank,
            page_id=node.id,
            page=snapshots.dump(dataclasses.replace(old, body=body, seen_at=seen_at)),
            folders=snapshots.dump_folders(folders_above(node, nodes)),
            old_body=old.body,
            revision=revisions.unsaved(connection, bank, node.id, body, author, user, note, seen_at),
            correction=corrections.describe(node.name, old.body, body) if correct else "",
            token=uuid.uuid4(),
        )
        saves.append(_Save(edit, entry, model.created_at))
    with transaction.atomic():
        for save in saves:
            save.entry.revision.save()
            save.entry.save()
    return saves


def _prepare(connection: Connection, bank: str, saves: list[_Save]) -> None:
    """Everything that can still be undone."""
    entries = [save.entry for save in saves]
    try:
        journal.stage(connection, bank, entries)
        journal.wait_for_refreshes(connection, bank, entries)
        nodes = rivals.take_turn(connection, bank, entries)
        waiting = _waiting_to_refresh(connection, bank, entries)
        for save in saves:
            _look_again(connection, bank, save, nodes, keep_time=save.entry.page["model_id"] in waiting)
    except (errors.HindsightError, Problem):
        journal.discard(entries)
        with suppress(errors.HindsightError):
            journal.tidy(connection, bank, entries)
        raise
    journal.commit(entries)


def _look_again(connection: Connection, bank: str, save: _Save, nodes: Mapping[str, Node], *, keep_time: bool) -> None:
    """Staging takes a while. A name, place or setting that changed meanwhile is carried along."""
    entry, node = save.entry, _page_in(nodes, save.edit.page_id)
    planned, model = snapshots.load(entry.page), connection.client.models.get(bank, entry.page["model_id"])
    is_rewritten = model.body != entry.old_body
    if is_rewritten:
        model = snapshots.read(connection, bank, node)
    now = snapshots.of_model(node.id, node.name, node.parent_id, model, keep_time=keep_time)
    if is_rewritten and (save.edit.base is not None or model.created_at != save.imported_at):
        raise Changed(now)
    seen_at = planned.seen_at
    if not is_rewritten and not save.edit.unread_after:
        seen_at = max(filter(None, [now.seen_at, seen_at]), default=None)
    entry.page = snapshots.dump(dataclasses.replace(now, body=planned.body, seen_at=seen_at))
    entry.folders, entry.old_body = snapshots.dump_folders(folders_above(node, nodes)), now.body
    entry.save(update_fields=["page", "folders", "old_body"])


def _waiting_to_refresh(connection: Connection, bank: str, entries: list[Replacement]) -> set[str | None]:
    """The models whose refresh waits for their interval to pass.

    An import starts the interval again, so under a steady flow of commits that refresh would never run.
    """
    client = connection.client
    if entries[0].revision.author != Author.EXPLORER or client.abilities().llm is False:
        return set()
    return {each.model_id for each in client.operations.all(bank, status="pending", kind="refresh_mental_model")}


def _page_in(nodes: Mapping[str, Node], page_id: str) -> Node:
    node = nodes.get(page_id)
    if node is None or node.kind != "page":
        raise errors.NotFound("That page no longer exists.", status=404)
    return node


def _finish(connection: Connection, bank: str, entries: list[Replacement]) -> list[Page]:
    try:
        pages = journal.swap(connection, bank, entries)
    except errors.HindsightError:
        # Agents cannot read a deleted page, so try again now instead of leaving it to the periodic recovery.
        try:
            locking.resume(connection, bank, entries)
            pages = [connection.client.knowledge.page(bank, entry.page_id) for entry in entries]
        except errors.HindsightError as error:
            raise Unfinished(error) from error
        for entry, page in zip(entries, pages, strict=True):
            if entry.step == Replacement.Step.DISCARD:
                raise Changed(dataclasses.replace(snapshots.load(entry.page), body=page.body)) from None
        return pages
    # The text is in place. If this fails, `recover` does it later.
    with suppress(errors.HindsightError):
        journal.tidy(connection, bank, entries)
    return pages
