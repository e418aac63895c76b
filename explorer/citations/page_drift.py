"""The drift of a published page's citations against the repo's HEAD on this machine, cached on its record."""

from dataclasses import dataclass

from dashboard.git.checkouts import checkout_at, head_of
from dashboard.git.snapshot import Snapshot
from explorer.citations import drift, syntax
from explorer.git import sources
from explorer.models import ExploredPage


@dataclass(frozen=True)
class DriftStatus:
    head: str  # empty when the repo is not on this machine
    cited: int
    drifts: list[dict[str, str]] | None  # None until they have been worked out for this head


def known(record: ExploredPage, body: str) -> DriftStatus:
    """Reads a few small files at most, so a page can ask each time that it is drawn."""
    checkout = checkout_at(sources.folder_of(record.placement.source))
    return _status(record, body, head_of(checkout) if checkout else "")


def checked(record: ExploredPage, body: str) -> DriftStatus:
    if (status := known(record, body)).drifts is not None or not status.head:
        return status
    folder = sources.folder_of(record.placement.source)
    with Snapshot(folder, commit=record.commit) as then, Snapshot(folder) as now:
        found = drift.drifted(filter(None, map(syntax.parse, record.cited)), then, now)
    record.checked_head = now.commit
    record.drift = [{"citation": str(each.citation), "kind": each.kind, "now": str(each.now or "")} for each in found]
    unchanged = ExploredPage.objects.filter(pk=record.pk, commit=record.commit, digest=record.digest)
    unchanged.update(checked_head=record.checked_head, drift=record.drift)
    return _status(record, body, now.commit)


def _status(record: ExploredPage, body: str, head: str) -> DriftStatus:
    # A person or the server may have rewritten the page. Only the citations that are still on it count.
    cited = {citation for citation in record.cited if f"`{citation}`" in body}
    if head == record.commit or not cited:
        return DriftStatus(head, len(cited), [])
    if head and head == record.checked_head:
        return DriftStatus(head, len(cited), [each for each in record.drift if each["citation"] in cited])
    return DriftStatus(head, len(cited), None)
