"""Settling what a merge could not: a section that clashes, or a page that has been rebuilt."""

from dataclasses import dataclass

from dashboard.mirror import page_cache
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from explorer.merging import sections
from explorer.merging.sections import Merge
from explorer.models import ExploredPage, Following
from explorer.publishing import locks, records
from pages.editing import writing

#: For the whole page: the survey's text in place of its own, beside its own, or not at all.
REPLACE, RESTORE, KEEP = "replace", "restore", "keep"
#: For the sections that clash.
TAKE = "take"


class Outdated(Problem):
    status = 409

    def __init__(self) -> None:
        super().__init__("One of the two texts changed while you were comparing them. Look again.")


@dataclass(frozen=True)
class Comparison:
    record: ExploredPage
    body: str
    merged: Merge

    @property
    def version(self) -> str:
        """Of what is to be decided. A commit that changes only other sections leaves it the same."""
        return records.digest(repr(self.merged.clashes) if self.merged.clashes else self.body + self.record.offer)

    @property
    def is_open(self) -> bool:
        return bool(self.record.offer and (self.merged.rebuilt or self.merged.clashes))


def compare(connection: Connection, record: ExploredPage, body: str) -> Comparison:
    records.catch_up(connection, record, body)
    return Comparison(record, body, records.merge(record, body))


def decide(
    connection: Connection, record: ExploredPage, action: str, version: str, user: str, number: int | None = None
) -> None:
    """`number` picks one of the clashes. The page's history keeps any text that is replaced."""
    bank = record.placement.bank
    with locks.records(connection, bank):
        record.refresh_from_db()
        now = compare(connection, record, page_cache.get(connection, bank, record.page_id, max_age=0).body)
        if now.version != version or not now.is_open:
            raise Outdated
        _check(now.merged, action, number)
        chosen = [clash.key for at, clash in enumerate(now.merged.clashes) if number in (None, at)]
        if action == REPLACE:
            merged = sections.fresh(record.offer)
        elif action == RESTORE:
            merged = sections.beside(now.body, record.offer)
        elif now.merged.rebuilt:
            merged, record.declined = now.merged, records.digest(record.offer)
        else:
            merged = records.merge(record, now.body, take=chosen if action == TAKE else ())
        records.announce(record, merged.text, records.fields_after(record, merged, keep=chosen))
        edit, note = writing.Edit(record.page_id, merged.text, now.body), records.note_for(record.offer_commit)
        writing.replace(connection, bank, [edit], author=writing.Author.EXPLORER, user=user, note=note)
        records.confirm(record)


def _check(merged: Merge, action: str, number: int | None) -> None:
    possible = (KEEP, REPLACE, RESTORE if merged.rebuilt else TAKE)
    if action not in possible:
        raise Problem(f"Nothing was changed. For this page, “action” must be one of: {', '.join(possible)}.")
    if number is not None and merged.clashes and number >= len(merged.clashes):
        raise Problem(f"Nothing was changed. No section that clashes has the number {number}.")


def review(connection: Connection, record: ExploredPage, body: str) -> None:
    """Someone has written on the page, which may call for a decision or make one needless."""
    if record.pending:
        return
    as_read = ExploredPage.objects.filter(pk=record.pk, digest=record.digest, pending__isnull=True)
    now = compare(connection, record, body)
    if not record.offer:
        return
    waiting = records.is_waiting(record, now.merged)
    if waiting != record.conflict:
        as_read.update(conflict=waiting)
    if now.merged.text.strip() != body.strip():
        Following.objects.filter(pk=record.placement_id).update(options={})
