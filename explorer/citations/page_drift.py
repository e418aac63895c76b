"""The drift of a published page's citations against its branch on this machine, cached on its record."""

from collections import defaultdict
from dataclasses import dataclass

from dashboard.git.snapshot import Snapshot
from explorer.citations import drift, syntax
from explorer.following import tracking
from explorer.models import ExploredPage, Following


@dataclass(frozen=True)
class DriftStatus:
    head: str  # empty when the repo is not on this machine
    cited: int
    drifts: list[dict[str, str]] | None  # None until they have been worked out for this head


def known(record: ExploredPage, following: Following | None, body: str) -> DriftStatus:
    """Reads a few small files at most, so a page can ask each time that it is drawn."""
    return _status(record, body, following.head if following and tracking.fingerprint(following) else "")


def checked(record: ExploredPage, following: Following | None, body: str) -> DriftStatus:
    if (status := known(record, following, body)).drifts is not None or not status.head:
        return status
    folder, found = tracking.folder_of(record.placement), []
    with Snapshot(folder, commit=status.head) as now:
        for commit, citations in _true_at(record).items():
            with Snapshot(folder, commit=commit) as then:
                found += drift.drifted(filter(None, map(syntax.parse, citations)), then, now)
    record.checked_head = now.commit
    record.drift = [{"citation": str(each.citation), "kind": each.kind, "now": str(each.now or "")} for each in found]
    unchanged = ExploredPage.objects.filter(pk=record.pk, commit=record.commit, digest=record.digest)
    unchanged.update(checked_head=record.checked_head, drift=record.drift)
    return _status(record, body, now.commit)


def _true_at(record: ExploredPage) -> dict[str, list[str]]:
    """The citations by the latest commit at which they are known to hold. A held section's is older."""
    held = {text: section["commit"] for section in record.sections if section["held"] for text in section["cited"]}
    by_commit = defaultdict(list)
    for text in record.cited:
        by_commit[held.get(text, record.commit)].append(text)
    return by_commit


def _status(record: ExploredPage, body: str, head: str) -> DriftStatus:
    # A person or the server may have rewritten the page. Only the citations that are still on it count.
    cited = {citation for citation in record.cited if f"`{citation}`" in body}
    if _true_at(record).keys() == {head} or not cited:
        return DriftStatus(head, len(cited), [])
    if head and head == record.checked_head:
        return DriftStatus(head, len(cited), [each for each in record.drift if each["citation"] in cited])
    return DriftStatus(head, len(cited), None)
