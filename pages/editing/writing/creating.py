"""Adding pages by import, and reading them back."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from dashboard.banks import lost_sources
from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER, built_text, is_automatic, merge_trigger
from dashboard.hindsight.types import ArchiveDocument, ArchiveFolder, ArchivePage, Operation, Page
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import validation
from pages.editing.history import revisions
from pages.editing.models import Author, Revision
from pages.editing.writing import locking, snapshots

#: More new pages than this are read back in two calls for the whole bank, instead of one each.
MAX_SINGLE_READS = 50


def new_page(
    name: str,
    body: str = "",
    *,
    question: str = "",
    parent_id: str | None = None,
    tags: Sequence[str] = (),
    trigger: Mapping[str, Any] | None = None,
    default_trigger: Mapping[str, Any] = DEFAULT_PAGE_TRIGGER,
    max_tokens: int | None = None,
    seen_at: datetime | None = None,
    page_id: str = "",
    model_id: str = "",
) -> ArchivePage:
    """A page to pass to `create`, with the defaults for whatever is left out. It makes no call.

    `trigger` holds only the keys that differ from `default_trigger`. The ids are random unless given. A page with a
    question has read no memory yet, so its first refresh takes in all that the bank knew before; `seen_at` overrides
    that. A page without a question counts as up to date, and gets its name as one only if it refreshes by itself.
    """
    whole_trigger = merge_trigger(default_trigger, trigger or {})
    return ArchivePage(
        id=page_id or new_id("kp"),
        model_id=model_id or new_id("mm"),
        name=name,
        question=question or (name if is_automatic(whole_trigger) else ""),
        body=body,
        parent_id=parent_id,
        tags=tags,
        trigger=whole_trigger,
        max_tokens=max_tokens or snapshots.DEFAULT_MAX_TOKENS,
        seen_at=seen_at or (snapshots.NOTHING_SEEN if question else None),
    )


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
    with locking.locked(connection, bank):
        pending = Revision.objects.bulk_create(
            revisions.unsaved(connection, bank, page.id, page.body, author, user, note, page.seen_at)
            for page in pages
            if page.body and record
        )
        try:
            operation_id = client.archive.submit(bank, folders=folders, pages=pages, documents=documents)
            client.operations.complete(bank, operation_id, on_poll=on_poll)
            _confirm_new(connection, bank, pages, pending)
        finally:
            invalidate(connection, bank)
    # The pages are in place, which a failure here must not deny.
    with suppress(errors.HindsightError):
        lost_sources.check_imported(connection, bank, [page.model_id for page in pages if page.evidence])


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


def _confirm_new(connection: Connection, bank: str, pages: Sequence[ArchivePage], pending: list[Revision]) -> None:
    by_page = {revision.page_id: revision for revision in pending}
    refused = []
    listed = _all_pages(connection, bank) if len(pages) > MAX_SINGLE_READS else {}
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
    Revision.objects.bulk_update(pending, ["status", "at"], batch_size=200)
    Revision.objects.filter(pk__in=[revision.pk for revision in by_page.values()]).delete()
    if refused:
        others = f" and {len(refused) - 1} more" if len(refused) > 1 else ""
        raise errors.WriteNotConfirmed(
            f"Hindsight reported success, but did not write “{refused[0].name}”{others}. "
            "Another page in that folder may have the same name."
        )
