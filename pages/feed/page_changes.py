"""The pages that were written or deleted in a span of time, from our own records."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.urls import reverse

from dashboard.banks import authors
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from pages.editing.models import Author, Revision, Trashed

_AGENTS: dict[str, str] = {
    Author.EXPLORER: authors.EXPLORER,
    Author.SERVER: authors.SERVER,
    Author.TEMPLATE: authors.TEMPLATE,
}


@dataclass(frozen=True, slots=True)
class Change:
    page_id: str
    path: str
    #: "written", "changed" or "deleted".
    action: str
    at: datetime
    author: authors.Author
    #: Where to see what changed.
    url: str
    note: str = ""
    #: How often this author did so. The rest describes the last time.
    times: int = 1


def saved(connection: Connection, bank: str) -> QuerySet[Revision]:
    return Revision.objects.on(connection, bank).filter(status=Revision.Status.SAVED).order_by("at", "pk")


def between(connection: Connection, tree: Tree, start: datetime, end: datetime) -> list[Change]:
    """Newest first, and one for each page, author and action."""
    found: dict[object, Change] = {}
    every = [change for read in (_revised, _first_seen, _deleted) for change in read(connection, tree, start, end)]
    for change in sorted(every, key=lambda change: change.at, reverse=True):
        key = change.page_id, change.author, change.action
        found[key] = replace(found[key], times=found[key].times + 1) if key in found else change
    return [*found.values()]


def _revised(connection: Connection, tree: Tree, start: datetime, end: datetime) -> Iterator[Change]:
    history = saved(connection, tree.bank).filter(page_id=OuterRef("page_id"))
    following = saved(connection, tree.bank).filter(page_id=OuterRef(OuterRef("page_id")))
    following = following.filter(at__gt=OuterRef(OuterRef("at")))
    rows = saved(connection, tree.bank).filter(at__gte=start, at__lt=end).defer("body")
    # The poller may see our own text on the server, and take it for the server's, before we record it as saved.
    is_echo = Exists(Revision.objects.filter(pk=Subquery(following.values("pk")[:1]), body=OuterRef("body")))
    for row in rows.exclude(is_echo).annotate(is_later=Exists(history.filter(at__lt=OuterRef("at")))):
        if row.page_id in tree.nodes:
            author = authors.Author(_AGENTS.get(row.author, ""), row.user)
            url = reverse("feed:change", args=[tree.bank, row.pk])
            action = "changed" if row.is_later else "written"
            yield Change(row.page_id, tree.path(row.page_id), action, row.at, author, url, row.note)


def _first_seen(connection: Connection, tree: Tree, start: datetime, end: datetime) -> Iterator[Change]:
    """A page that came to us with its text has no history until that changes, and nothing says who wrote it."""
    copies = PageCopy.objects.on(connection, tree.bank).filter(stamp__gte=start, stamp__lt=end).exclude(body="")
    copies = copies.exclude(Exists(saved(connection, tree.bank).filter(page_id=OuterRef("page_id"))))
    for page_id, stamp in copies.values_list("page_id", "stamp"):
        if stamp and page_id in tree.nodes:
            url = reverse("editing:history", args=[tree.bank, page_id])
            yield Change(page_id, tree.path(page_id), "written", stamp, authors.Author(), url)


def _deleted(connection: Connection, tree: Tree, start: datetime, end: datetime) -> Iterator[Change]:
    rows = Trashed.objects.on(connection, tree.bank).filter(deleted_at__gte=start, deleted_at__lt=end)
    for row in rows.filter(unconfirmed=False).defer("pages"):
        url = reverse("editing:trashed", args=[tree.bank, row.pk])
        yield Change(row.node_id, row.path, "deleted", row.deleted_at, authors.Author(person=row.user), url)
