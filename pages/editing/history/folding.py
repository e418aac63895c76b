"""Automatic revisions that follow each other, as one entry. A followed repo adds one at each commit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from pages.editing.history import diffs, revisions
from pages.editing.history.timeline import HistoryEntry
from pages.editing.models import Author, Revision

#: How many single revisions an opened fold shows. Each costs a diff.
MAX_SHOWN = 10


@dataclass
class Fold:
    #: Newest first. A single one is shown as itself.
    entries: list[HistoryEntry]

    @property
    def newest(self) -> HistoryEntry:
        return self.entries[0]

    @property
    def oldest(self) -> HistoryEntry:
        return self.entries[-1]

    @property
    def shown(self) -> list[HistoryEntry]:
        return self.entries[:MAX_SHOWN]

    @property
    def authors(self) -> str:
        authors = {entry.revision.author for entry in self.entries}
        names = {Author.EXPLORER: "the explorer", Author.SERVER: "Hindsight"}
        return " and ".join(name for author, name in names.items() if author in authors)

    @cached_property
    def diff(self) -> diffs.Diff:
        return HistoryEntry(self.newest.revision, self.oldest.previous).diff


def fold(entries: Sequence[HistoryEntry], *, enabled: bool = True) -> list[Fold]:
    folds = []
    for is_routine, run in groupby(entries, key=_is_routine):
        together = list(run)
        folds += [Fold(together)] if is_routine and enabled else [Fold([entry]) for entry in together]
    return folds


def _is_routine(entry: HistoryEntry) -> bool:
    """Not a page's first text, with which the joint diff would be the whole page."""
    is_automatic = entry.revision.author in revisions.AUTOMATIC and entry.revision.status == Revision.Status.SAVED
    return is_automatic and entry.previous is not None and not entry.wiped
