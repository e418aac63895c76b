"""The one way in which our apps write page text.

`create` adds pages and `replace` changes their text. Both read back what they wrote and record who wrote it. Each takes
a second or more, and must not be called inside a database transaction.
"""

import dataclasses
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.hindsight.models import built_text
from dashboard.hindsight.types import ArchiveDocument, ArchiveFolder, ArchivePage, Node, Operation, Page
from dashboard.jobs import leases
from dashboard.mirror import page_cache
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import corrections, validation
from pages.editing.models import Author, Replacement, Revision
from pages.editing.writing import journal, snapshots

__all__ = ["Author", "Changed", "Edit", "Unfinished", "create", "locked", "recover", "replace"]

#: How long a bank stays locked after its writer died on another machine, or in a container that has restarted.
LOCK_SECONDS = 45
WAIT_SECONDS = 120
#: More new pages than this are read back in two calls for the whole bank, instead of one each.
READ_SINGLY = 50


@dataclass(frozen=True, slots=True)
class Edit:
    page_id: str
    body: str
    #: The text that the caller last saw. None replaces whatever is there.
    base: str | None = None
    #: The text accounts for the memories up to this moment. None keeps the page's own.
    seen_at: datetime | None = None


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

    def __init__(self, cause: Exception) -> None:
        super().__init__(f"The text is safe here, and will be written as soon as Hindsight takes it. {cause}")


def create(
    connection: Connection,
    bank: str,
    pages: Sequence[ArchivePage],
    *,
    author: Author,
    folders: Sequence[ArchiveFolder] = (),
    documents: Sequence[ArchiveDocument] = (),
    user: str = "",
    note: str = "",
    record: bool = True,
    on_poll: Callable[[Operation], object] | None = None,
) -> None:
    """Add pages, with their folders and any documents, in one import. The bank is created if need be.

    The caller picks the ids (`archive.new_id`), so repeating an interrupted call adds nothing twice. Raises
    WriteNotConfirmed if a page's name or id was taken; the other pages are written all the same. Pages that
    come back with the text they had need no new revision: pass `record=False`.
    """
    client = connection.client
    client.archive.require(pages=bool(pages))
    _check_new(folders, pages)
    with locked(connection, bank):
        awaited = Revision.objects.bulk_create(
            _revision(connection, bank, page.id, page.body, author, user, note)
            for page in pages
            if page.body and record
        )
        try:
            operation_id = client.archive.submit(bank, folders=folders, pages=pages, documents=documents)
            client.operations.complete(bank, operation_id, on_poll=on_poll)
            _confirm_new(connection, bank, pages, awaited)
        finally:
            _announce(connection, bank)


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
    Changed or a client error if nothing was written, and Unfinished if the text will be written later.
    """
    connection.client.archive.require()
    for edit in edits:
        validation.check_text(edit.body)
    with locked(connection, bank):
        entries = _plan(connection, bank, edits, author, user, note, correct)
        if not entries:
            return []
        try:
            _prepare(connection, bank, entries)
            pages = _finish(connection, bank, entries)
        finally:
            _announce(connection, bank)
    for page in pages:
        page_cache.store(connection, bank, page)
    return pages


@contextmanager
def locked(connection: Connection, bank: str) -> Iterator[None]:
    """Keep other writers out of a bank's tree, after putting back any page that a stopped save left deleted."""
    with leases.hold(_lock_name(connection, bank), LOCK_SECONDS, wait=WAIT_SECONDS, renew=True) as held:
        if not held:
            raise Problem("Another change to this bank's pages is still being written. Try again in a moment.")
        if entries := [entry for entry in _entries(connection, bank) if entry.step in Replacement.SWAPPING]:
            _resume(connection, bank, entries)
        yield


def recover(connection: Connection) -> None:
    """Finish or undo every replacement that nobody is working on. A bank that fails is tried again next time."""
    for bank in set(Replacement.objects.on(connection).values_list("bank", flat=True)):
        with leases.hold(_lock_name(connection, bank), LOCK_SECONDS, renew=True) as held:
            if held and (entries := _entries(connection, bank)):
                with suppress(errors.HindsightError):
                    _resume(connection, bank, entries)


def _check_new(folders: Sequence[ArchiveFolder], pages: Sequence[ArchivePage]) -> None:
    seen = set()
    for folder in folders:
        validation.check_text(folder.name)
    for page in pages:
        validation.clean_name(page.name)
        validation.check_text(page.body)
        if (place := (page.parent_id, validation.name_key(page.name))) in seen:
            raise Problem(f"Two pages in one folder cannot both be called “{page.name}”.")
        seen.add(place)


def _all_pages(connection: Connection, bank: str) -> dict[str, Page]:
    bodies = {model.id: model.body for model in connection.client.models.list(bank, content=True)}
    return {
        node.id: Page(node.id, node.name, node.question, bodies[node.model_id], node.updated_at)
        for node in connection.client.knowledge.tree(bank)
        if node.model_id and node.model_id in bodies
    }


def _confirm_new(connection: Connection, bank: str, pages: Sequence[ArchivePage], awaited: list[Revision]) -> None:
    by_page = {revision.page_id: revision for revision in awaited}
    refused = []
    listed = _all_pages(connection, bank) if len(pages) > READ_SINGLY else {}
    for page in pages:
        try:
            found = listed.get(page.id) or connection.client.knowledge.page(bank, page.id)
        except errors.NotFound:
            refused.append(page)
            # The server keeps the model of a page whose name was taken, and would go on paying to refresh it.
            # A model with an id of the user's own may have been there before, and stays.
            if page.model_id.startswith("mm-"):
                with suppress(errors.NotFound):
                    connection.client.models.delete(bank, page.model_id)
            continue
        if found.body != built_text(page.body):
            refused.append(page)
        elif revision := by_page.pop(page.id, None):
            revision.status, revision.at = Revision.Status.SAVED, found.updated_at or revision.at
    Revision.objects.bulk_update(awaited, ["status", "at"], batch_size=200)
    Revision.objects.filter(pk__in=[revision.pk for revision in by_page.values()]).delete()
    if refused:
        others = f" and {len(refused) - 1} more" if len(refused) > 1 else ""
        raise errors.WriteNotConfirmed(
            f"Hindsight reported success, but did not write “{refused[0].name}”{others}. "
            "Another page in that folder may have the same name."
        )


def _plan(
    connection: Connection, bank: str, edits: Sequence[Edit], author: Author, user: str, note: str, correct: bool
) -> list[Replacement]:
    """Record the old text, its history and the new text, before anything is sent."""
    nodes = {node.id: node for node in connection.client.knowledge.tree(bank)}
    entries = []
    for edit in {edit.page_id: edit for edit in edits}.values():
        node = _page_in(nodes, edit.page_id)
        old, body = snapshots.take(connection, bank, node), built_text(edit.body)
        if old.body == body:
            continue
        if edit.base is not None and edit.base != old.body:
            raise Changed(old)
        entries.append(
            Replacement(
                server=connection.key,
                bank=bank,
                page_id=node.id,
                page=snapshots.dump(dataclasses.replace(old, body=body, seen_at=edit.seen_at or old.seen_at)),
                folders=[[each.id, each.name, each.parent_id] for each in snapshots.folders_above(node, nodes)],
                old_body=old.body,
                revision=_revision(connection, bank, node.id, body, author, user, note),
                correction=corrections.describe(node.name, old.body, body) if correct else "",
                token=uuid.uuid4(),
            )
        )
    with transaction.atomic():
        for entry in entries:
            entry.revision.save()
            entry.save()
    return entries


def _prepare(connection: Connection, bank: str, entries: list[Replacement]) -> None:
    """Everything that can still be undone."""
    try:
        journal.stage(connection, bank, entries)
        journal.wait_for_refreshes(connection, bank, entries)
        # Staging takes a while, so look again. A name, place or setting that changed meanwhile is carried along.
        nodes = {node.id: node for node in connection.client.knowledge.tree(bank)}
        for entry in entries:
            node = _page_in(nodes, entry.page_id)
            model = connection.client.models.get(bank, entry.page["model_id"])
            now = snapshots.of_model(node.id, node.name, node.parent_id, model)
            if now.body != entry.old_body:
                raise Changed(now)
            seen_at = max(filter(None, [now.seen_at, snapshots.load(entry.page).seen_at]), default=None)
            entry.page = snapshots.dump(dataclasses.replace(now, body=entry.page["body"], seen_at=seen_at))
            entry.folders = [[each.id, each.name, each.parent_id] for each in snapshots.folders_above(node, nodes)]
            entry.save(update_fields=["page", "folders"])
    except (errors.HindsightError, Problem):
        journal.discard(entries)
        with suppress(errors.HindsightError):
            journal.tidy(connection, bank, entries)
        raise
    journal.commit(entries)


def _page_in(nodes: Mapping[str, Node], page_id: str) -> Node:
    node = nodes.get(page_id)
    if node is None or node.kind != "page":
        raise errors.NotFound("That page no longer exists.", status=404)
    return node


def _finish(connection: Connection, bank: str, entries: list[Replacement]) -> list[Page]:
    try:
        pages = journal.swap(connection, bank, entries)
    except errors.HindsightError:
        # Agents cannot read a deleted page, so try again now instead of leaving it to the next round.
        try:
            _resume(connection, bank, entries)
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


def _resume(connection: Connection, bank: str, entries: list[Replacement]) -> None:
    visible = any(entry.step != Replacement.Step.DISCARD for entry in entries)
    try:
        journal.resume(connection, bank, entries)
    except errors.HindsightError as error:
        Replacement.objects.filter(pk__in=[entry.pk for entry in entries]).update(error=str(error))
        raise
    if visible:
        _announce(connection, bank)


def _entries(connection: Connection, bank: str) -> list[Replacement]:
    return list(Replacement.objects.on(connection, bank).select_related("revision").order_by("pk"))


def _revision(
    connection: Connection, bank: str, page_id: str, body: str, author: Author, user: str, note: str
) -> Revision:
    place = {"server": connection.key, "bank": bank, "page_id": page_id}
    unsaved = Revision.Status.UNSAVED
    return Revision(**place, body=body, author=author, user=user, note=note, status=unsaved, at=timezone.now())


def _lock_name(connection: Connection, bank: str) -> str:
    return f"pages {connection.key} {bank}"


def _announce(connection: Connection, bank: str) -> None:
    invalidate(connection, bank)
