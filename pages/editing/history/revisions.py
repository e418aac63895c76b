"""Our record of the texts that a page has had, and of who wrote each."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from dashboard.hindsight import types
from dashboard.server.connection import Connection
from pages.editing.models import Author, Revision

AUTOMATIC = (Author.SERVER, Author.EXPLORER)
#: Automatic revisions, for each page. The server itself keeps 50.
MAX_REWRITES = 200
_BATCH = 500
_INSTANT = timedelta(microseconds=1)


def of_page(connection: Connection, bank: str, page_id: str) -> QuerySet[Revision]:
    """Oldest first."""
    return Revision.objects.on(connection, bank).filter(page_id=page_id).order_by("at", "pk")


def saved(connection: Connection, bank: str, page_id: str) -> QuerySet[Revision]:
    return of_page(connection, bank, page_id).filter(status=Revision.Status.SAVED)


def observe(connection: Connection, bank: str, page_id: str, body: str, at: datetime | None) -> None:
    """Note the text that the page has on the server now, unless that is what we last knew."""
    with transaction.atomic():
        last = saved(connection, bank, page_id).last()
        if body == (last.body if last else ""):
            return
        at = at or timezone.now()
        if last:
            if body and at < last.at and saved(connection, bank, page_id).filter(body=body).exists():
                return  # A read that a later write has overtaken.
            # Clearing a page changes its text but not its time.
            at = max(at, last.at + _INSTANT)
        pending = of_page(connection, bank, page_id).filter(status=Revision.Status.UNSAVED).order_by("pk").last()
        if pending and pending.body == body and (not last or pending.pk > last.pk):
            confirm(pending, at)
        else:
            Revision.objects.create(
                server=connection.key, bank=bank, page_id=page_id, author=Author.SERVER, body=body, at=at
            )


def unsaved(
    connection: Connection,
    bank: str,
    page_id: str,
    body: str,
    author: Author,
    user: str,
    note: str,
    seen_at: datetime | None = None,
) -> Revision:
    """A revision, not yet stored, of a text that the server does not have yet."""
    place = {"server": connection.key, "bank": bank, "page_id": page_id, "at": timezone.now()}
    status = Revision.Status.UNSAVED
    return Revision(**place, status=status, author=author, user=user, note=note, body=body, seen_at=seen_at)


def keep_unsaved(connection: Connection, bank: str, page_id: str, body: str, user: str, note: str) -> None:
    """Store a person's text that the page did not get."""
    unsaved(connection, bank, page_id, body, Author.PERSON, user, note).save()


def confirm(revision: Revision, at: datetime | None) -> None:
    """The text has been read back from the server."""
    revision.status, revision.at = Revision.Status.SAVED, at or timezone.now()
    revision.save(update_fields=["status", "at"])


def merge_server_history(
    connection: Connection, bank: str, page_id: str, model: types.Model, history: Sequence[types.Revision]
) -> None:
    """Copy the server's history of a page into ours. It lists the text before each rewrite, newest first."""
    found: list[Revision] = []

    def add(at: datetime | None, **fields: str) -> None:
        if at:
            place = {"server": connection.key, "bank": bank, "page_id": page_id}
            found.append(Revision(**place, at=at, author=Author.SERVER, **fields))

    after = model.body
    for entry in history:
        if entry.failed:
            add(entry.changed_at, status=Revision.Status.FAILED, note=entry.error)
            continue
        # Only clearing empties a page, and it leaves no entry: what this rewrite wrote is not in the history.
        if after and after != entry.previous_body:
            add(entry.changed_at, body=after)
        after = entry.previous_body
    if after and history and not saved(connection, bank, page_id).filter(body=after).exists():
        add(model.created_at, body=after)

    with transaction.atomic():
        known = list(of_page(connection, bank, page_id).exclude(status=Revision.Status.UNSAVED))
        for revision in reversed(found):
            if _is_new(revision, known):
                revision.save()
                known = sorted([*known, revision], key=lambda each: each.at)
        observe(connection, bank, page_id, model.body, model.refreshed_at)


def copy(connection: Connection, bank: str, page_id: str, to_id: str, until: datetime) -> None:
    """Give a page that has no history yet the beginning of another's."""
    if not of_page(connection, bank, to_id).exists():
        copies = list(of_page(connection, bank, page_id).filter(at__lte=until))
        for revision in copies:
            revision.pk, revision.page_id = None, to_id
        Revision.objects.bulk_create(copies, batch_size=_BATCH)


def prune(connection: Connection) -> None:
    """A busy page is rewritten many times a day. What people wrote is kept for good."""
    automatic = Revision.objects.on(connection).filter(author__in=AUTOMATIC)
    for page in automatic.values("bank", "page_id").annotate(count=Count("pk")).filter(count__gt=MAX_REWRITES):
        history = of_page(connection, page["bank"], page["page_id"])
        old = {*history.filter(author__in=AUTOMATIC).reverse().values_list("pk", flat=True)[MAX_REWRITES:]}
        pruned = sorted(old - _lasting(history))
        for start in range(0, len(pruned), _BATCH):
            history.filter(pk__in=pruned[start : start + _BATCH], flag=None, replacement=None).delete()


def _lasting(history: QuerySet[Revision]) -> set[int | None]:
    """The text that each person started from, the explorer's latest, and the page's own."""
    lasting: set[int | None] = set()
    latest = explored = None
    for pk, author, status in history.values_list("pk", "author", "status"):
        if author == Author.PERSON:
            lasting.add(latest)
        if status == Revision.Status.SAVED:
            latest, explored = pk, pk if author == Author.EXPLORER else explored
    return lasting | {latest, explored}


def _is_new(revision: Revision, known: list[Revision]) -> bool:
    """We may have seen the same text on the page a moment before or after the server dated it."""
    alike = [each for each in known if each.status == revision.status]
    if any(each.at == revision.at for each in alike):
        return False
    neighbours = [each for each in alike if each.at < revision.at][-1:]
    neighbours += [each for each in alike if each.at > revision.at][:1]
    return revision.status == Revision.Status.FAILED or all(each.body != revision.body for each in neighbours)
