"""One history of a page from the server's rewrites and people's edits, and flags on a refresh that did harm."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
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
#: A refresh reads the memories that were there when it began, at most this long before it wrote.
LONGEST_REFRESH = timedelta(hours=1)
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


def unread_after(connection: Connection, bank: str, revision: Revision) -> datetime | None:
    """If going back to this text undoes a refresh: a moment up to which it accounts for the memories."""
    later = revisions.saved(connection, bank, revision.page_id).filter(at__gt=revision.at)
    if not later.filter(author=Author.SERVER).exists():
        return None
    if revision.author == Author.SERVER:
        return revision.at - LONGEST_REFRESH
    return revision.seen_at or snapshots.NOTHING_SEEN


def flags(connection: Connection, bank: str, page_id: str) -> QuerySet[Flag]:
    return Flag.objects.on(connection, bank).filter(page_id=page_id)


def review(connection: Connection, bank: str, page_id: str) -> None:
    """Flag what refreshes did since the page was last written, or clear a flag that no longer holds."""
    newest_first = revisions.saved(connection, bank, page_id).reverse()
    rows = list(newest_first.values_list("pk", "author", "at", Length("body"))[:_RECENT])
    harm = None
    for (_, author, at, length), (good, good_author, _, before) in pairwise(rows):
        if author != Author.SERVER:
            break
        if is_wipe(before, length) and is_wipe(before, rows[0][3]):
            harm = Flag.Kind.WIPE, good, at
        elif good_author == Author.PERSON and not harm and _is_undone(newest_first, good):
            harm = Flag.Kind.UNDONE, good, at
    raised = flags(connection, bank, page_id).filter(kind__in=Flag.HARMS)
    if harm is None:
        raised.delete()
    elif not raised.filter(kind=harm[0], revision_id=harm[1]).exists():
        raised.exclude(kind=harm[0]).delete()
        state = {"revision_id": harm[1], "at": harm[2], "dismissed": False}
        Flag.objects.update_or_create(server=connection.key, bank=bank, page_id=page_id, kind=harm[0], defaults=state)


def _is_undone(newest_first: QuerySet[Revision], edit_id: int) -> bool:
    """Whether the page has none of the lines that an edit added, and all that it removed."""
    edit, now = newest_first.get(pk=edit_id), newest_first[0]
    start = newest_first.filter(at__lt=edit.at).first()
    before, after, current = (_wordings(each.body if each else "") for each in (start, edit, now))
    return before != after and (after - before).isdisjoint(current) and before - after <= current


def _wordings(text: str) -> set[tuple[str, ...]]:
    """The words of each line. A refresh changes Markdown's own marks as it likes."""
    return {tuple(re.findall(r"\w+", line)) for line in text.splitlines()} - {()}
