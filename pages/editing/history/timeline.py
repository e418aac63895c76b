"""One history of a page from the server's rewrites and people's edits, and the flag on a refresh that wiped it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from django.db.models import QuerySet
from django.db.models.functions import Length

from dashboard.hindsight.types import Model, Node
from dashboard.server.connection import Connection
from pages.editing.history import diffs, revisions
from pages.editing.models import Author, Flag, Revision
from pages.editing.writing import snapshots

#: A refresh has wiped a page of at least this many characters when it leaves less than this share of them.
WIPE_MIN_LENGTH = 200
WIPE_SHARE = 0.4
_RECENT = 50


@dataclass
class HistoryEntry:
    revision: Revision
    #: The saved revision before it.
    previous: Revision | None
    is_current: bool = False
    #: How many refreshes in a row failed in this way.
    times: int = 1

    @cached_property
    def diff(self) -> diffs.Diff:
        return diffs.compare(self.previous.body if self.previous else "", self.revision.body)

    @property
    def wiped(self) -> bool:
        by_refresh = self.revision.author == Author.SERVER and self.revision.status == Revision.Status.SAVED
        return by_refresh and self.previous is not None and is_wipe(len(self.previous.body), len(self.revision.body))


def is_wipe(before: int, after: int) -> bool:
    return before >= WIPE_MIN_LENGTH and after < before * WIPE_SHARE


def entries(connection: Connection, bank: str, page_id: str) -> list[HistoryEntry]:
    """Newest first."""
    found: list[HistoryEntry] = []
    current = None
    for revision in revisions.of_page(connection, bank, page_id):
        previous = current.revision if current else None
        last = found[-1].revision if found else None
        if revision.status == Revision.Status.SAVED:
            if previous and previous.body == revision.body:
                if current and previous.author == Author.SERVER and revision.author != Author.SERVER:
                    # We saw our own text on the server before we had recorded it as saved.
                    current.revision = revision
                continue
            found.append(current := HistoryEntry(revision, previous))
        elif last and (last.status, last.note, last.body) == (revision.status, revision.note, revision.body):
            found[-1].revision, found[-1].times = revision, found[-1].times + 1
        else:
            found.append(HistoryEntry(revision, previous))
    if current:
        current.is_current = True
    return found[::-1]


def catch_up(connection: Connection, bank: str, node: Node) -> Model:
    """Bring the page's history up to date from the server."""
    model = snapshots.read(connection, bank, node)
    review(connection, bank, node.id)
    return model


def flags(connection: Connection, bank: str, page_id: str) -> QuerySet[Flag]:
    return Flag.objects.on(connection, bank).filter(page_id=page_id)


def review(connection: Connection, bank: str, page_id: str) -> None:
    """Set the wipe flag, or clear it once someone has written the page or refreshes have filled it again."""
    recent = revisions.saved(connection, bank, page_id).reverse().values_list("pk", "author", "at", Length("body"))
    rows = list(recent[:_RECENT])
    flag = flags(connection, bank, page_id).filter(kind=Flag.Kind.WIPE)
    wipe = None
    for (_, author, at, length), (good, _, _, before) in pairwise(rows):
        if author != Author.SERVER:
            break
        if is_wipe(before, length) and is_wipe(before, rows[0][3]):
            wipe = {"revision_id": good, "at": at, "dismissed": False}
    if wipe is None:
        flag.delete()
    elif not flag.filter(revision_id=wipe["revision_id"]).exists():
        Flag.objects.update_or_create(
            server=connection.key, bank=bank, page_id=page_id, kind=Flag.Kind.WIPE, defaults=wipe
        )
