"""The steps that replace a page's text, each recorded before it is taken and each safe to repeat.

Hindsight writes text only by import, and imports only pages that do not exist. So:

    stage    import a copy under another id, which proves that the server takes the text
    delete   delete the page, unless it has changed meanwhile
    import   outwait any refresh that read the old text, import the page under its own ids, and read it back
    tidy     delete the staged copy and retain the correction

A replacement that stops before its page is deleted is undone (`discard`); one that stops later is finished.
Callers hold the bank's lock.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from django import db
from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.hindsight.types import ArchiveFolder, ArchivePage, Page
from dashboard.mirror.tree import folders_above
from dashboard.server.connection import Connection
from pages.editing import corrections, validation
from pages.editing.history import revisions
from pages.editing.models import Author, Replacement
from pages.editing.writing import rivals, snapshots

Step = Replacement.Step

IMPORT_TIMEOUT_SECONDS = 300
REFRESH_TIMEOUT_SECONDS = 60
#: How long to watch for a staged copy whose import was sent but never confirmed.
STAGING_TIMEOUT = timedelta(minutes=10)
_MANUAL_REFRESH = {"refresh_after_consolidation": False, "refresh_cron": None, "full_refresh_cron": None}


def stage(connection: Connection, bank: str, entries: Sequence[Replacement]) -> None:
    _import(connection, bank, entries, copies := [_staged(entry) for entry in entries])
    _record(entries, staging=False)
    connection.client.archive.confirm(bank, copies)


def wait_for_refreshes(connection: Connection, bank: str, entries: Sequence[Replacement]) -> None:
    """A refresh that is under way would write its result, made from the old text, over the new."""
    operations = connection.client.operations
    ours = {entry.page["model_id"] for entry in entries}
    deadline = time.monotonic() + REFRESH_TIMEOUT_SECONDS
    while any(each.model_id in ours for each in operations.all(bank, status="processing", kind="refresh_mental_model")):
        if time.monotonic() > deadline:
            raise errors.Timeout("Hindsight is still refreshing this page, and cannot take new text until it is done.")
        time.sleep(0.25)


def commit(entries: Sequence[Replacement]) -> None:
    """From here on the replacements are finished after any fault, not undone."""
    _record(entries, step=Step.DELETE)


def swap(connection: Connection, bank: str, entries: Sequence[Replacement]) -> list[Page]:
    """Delete and import the pages. Returns them as read back."""
    for entry in entries:
        if entry.step == Step.DELETE:
            with suppress(errors.NotFound):
                connection.client.knowledge.delete(bank, entry.page_id)
            # A disk that fills up just now must not keep the page from agents. `resume` can tell without the record.
            with suppress(db.Error):
                _record([entry], step=Step.IMPORT)
    if connection.client.abilities().llm is not False:
        # One may have begun since the last check. While the page is gone it writes nothing, and no other can begin.
        wait_for_refreshes(connection, bank, entries)
    _import(connection, bank, entries, [snapshots.load(entry.page) for entry in entries])
    pages = [_confirm_written(connection, bank, entry) for entry in entries]
    if missing := [entry.page["name"] for entry, page in zip(entries, pages, strict=True) if page is None]:
        raise errors.WriteNotConfirmed(f"Hindsight reported success, but “{missing[0]}” does not hold the new text.")
    return [page for page in pages if page]


def resume(connection: Connection, bank: str, entries: Sequence[Replacement]) -> None:
    """Finish or undo whatever was left, at any step. The server may or may not have taken that step."""
    if not connection.client.banks.exists(bank):
        # An import would bring the deleted bank back.
        Replacement.objects.filter(pk__in=[entry.pk for entry in entries]).delete()
        return
    discard([entry for entry in entries if entry.step == Step.STAGE])
    swapping = [entry for entry in entries if entry.step in Replacement.SWAPPING]
    if swapping := [entry for entry in swapping if _needs_swap(connection, bank, entry)]:
        _reconcile_with_tree(connection, bank, swapping)
        swap(connection, bank, swapping)
    tidy(connection, bank, entries)


def discard(entries: Sequence[Replacement]) -> None:
    _record(entries, step=Step.DISCARD)


def tidy(connection: Connection, bank: str, entries: Sequence[Replacement]) -> None:
    client = connection.client
    for entry in entries:
        if entry.staging and _is_importing(connection, bank):
            continue
        try:
            # By its model, which takes the page along and is all there is after half an import.
            client.models.delete(bank, _staged(entry).model_id)
        except errors.NotFound:
            if entry.staging and timezone.now() - entry.created_at < STAGING_TIMEOUT:
                continue
        if entry.step == Step.TIDY and entry.correction:
            _correct(connection, bank, entry)
        Replacement.objects.filter(pk=entry.pk).delete()


def _correct(connection: Connection, bank: str, entry: Replacement) -> None:
    page, user = snapshots.load(entry.page), entry.revision.user
    try:
        corrections.retain(
            connection.client, bank, page.id, entry.correction, page.tags, page.trigger or {}, entry.token, user=user
        )
    except errors.Rejected as error:
        # Asking again would not help, so the history says it.
        entry.revision.note = f"{entry.revision.note} (Its correction was not retained. {error})".strip()
        entry.revision.save(update_fields=["note"])


def _is_importing(connection: Connection, bank: str) -> bool:
    return not all(each.finished for each in connection.client.operations.list(bank, kind="import_documents").items)


def _needs_swap(connection: Connection, bank: str, entry: Replacement) -> bool:
    if entry.step == Step.IMPORT and _confirm_written(connection, bank, entry):
        return False
    try:
        page = connection.client.knowledge.page(bank, entry.page_id)
    except errors.NotFound:
        return True
    if page.body == entry.old_body:
        _record([entry], step=Step.DELETE)
        return True
    if page.body == entry.page["body"] and _confirm_written(connection, bank, entry):
        return False
    # Someone else has written the page since. Their text stands, and ours stays in the history as unsaved.
    discard([entry])
    return False


def _confirm_written(connection: Connection, bank: str, entry: Replacement) -> Page | None:
    """The page, if it got the new text. A refresh may have built on that text already."""
    client = connection.client
    try:
        page = client.knowledge.page(bank, entry.page_id)
    except errors.NotFound:
        return None
    at = page.updated_at
    if page.body != entry.page["body"]:
        history = client.models.history(bank, entry.page["model_id"])
        if not any(each.previous_body == entry.page["body"] for each in history if not each.failed):
            return None
    if page.body != entry.page["body"] or entry.page.get("refreshed_at"):
        at = client.models.get(bank, entry.page["model_id"]).created_at
    revisions.confirm(entry.revision, at)
    _record([entry], step=Step.TIDY)
    return page


def _reconcile_with_tree(connection: Connection, bank: str, entries: Sequence[Replacement]) -> None:
    """While a page was gone, a plugin may have made another of its name; and one not yet gone may have moved."""
    nodes = {node.id: node for node in connection.client.knowledge.tree(bank)}
    for entry in entries:
        if node := nodes.get(entry.page_id):
            model = connection.client.models.get(bank, entry.page["model_id"])
            page, planned = snapshots.of_model(node.id, node.name, node.parent_id, model), snapshots.load(entry.page)
            page = replace(page, body=planned.body, seen_at=planned.seen_at)
            above = folders_above(node, nodes)
            _record([entry], page=snapshots.dump(page), folders=snapshots.dump_folders(above))
            continue
        siblings = [n for n in nodes.values() if n.kind == "page" and n.parent_id == entry.page["parent_id"]]
        if (name := validation.free_name(entry.page["name"], siblings, "edited")) != entry.page["name"]:
            with suppress(errors.NotFound):
                connection.client.models.delete(bank, entry.page["model_id"])
            _record([entry], page=entry.page | {"name": name})


def _staged(entry: Replacement) -> ArchivePage:
    page = snapshots.load(entry.page)
    if entry.revision.author == Author.EXPLORER:
        # The explorer writes at every commit, and embedding the text is most of what an import costs. The evidence is
        # not embedded, so the copy still proves that the server takes this much.
        page = replace(page, body=page.name, evidence={**(page.evidence or {}), "staged_text": page.body})
    return replace(
        page,
        id=rivals.staged_id(page.id, entry.token.hex),
        model_id=f"mm-staged-{entry.token.hex}",
        name=rivals.staged_name(page.name, entry.token.hex),
        # Its time tells other dashboards how old it is.
        refreshed_at=None,
        failed_at=None,
        # The copy must never start a paid refresh.
        trigger={**(page.trigger or {}), **_MANUAL_REFRESH},
    )


def _import(connection: Connection, bank: str, entries: Sequence[Replacement], pages: list[ArchivePage]) -> None:
    client = connection.client
    folders = {folder[0]: ArchiveFolder(*folder) for entry in entries for folder in entry.folders}
    operation_id = client.archive.submit(bank, folders=list(folders.values()), pages=pages)
    client.operations.complete(bank, operation_id, timeout=IMPORT_TIMEOUT_SECONDS)


def _record(entries: Sequence[Replacement], **fields: object) -> None:
    if entries:
        Replacement.objects.filter(pk__in=[entry.pk for entry in entries]).update(**fields)
    for entry in entries:
        vars(entry).update(fields)
