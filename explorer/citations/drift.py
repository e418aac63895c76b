"""Drift: what has become of a citation between two commits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, partial
from typing import Literal

from dashboard.git.snapshot import Snapshot
from dashboard.git.snapshot.errors import NotInSnapshot
from dashboard.git.snapshot.listing import TreeFile
from explorer.citations.checks import check
from explorer.citations.syntax import Citation, CommitRef, LineRange

Renames = Callable[[], dict[str, str]]


@dataclass(frozen=True)
class Drift:
    citation: Citation
    kind: Literal["moved", "changed", "gone"]
    now: LineRange | None = None  # where the same text stands today, if it moved


def drifted(citations: Iterable[Citation], then: Snapshot, now: Snapshot) -> list[Drift]:
    """The citations that held at `then` and no longer point at the same thing at `now`."""
    renames = cache(partial(now.renamed_since, then.commit))
    drifts = (_drift(citation, then, now, renames) for citation in citations) if then.commit != now.commit else ()
    return [drift for drift in drifts if drift]


def _drift(citation: Citation, then: Snapshot, now: Snapshot, renames: Renames) -> Drift | None:
    if isinstance(citation, CommitRef):
        rewritten = not now.descends_from(citation.hash) and then.descends_from(citation.hash)
        return Drift(citation, "gone") if rewritten else None
    old = then.files.get(citation.path)
    if old is None or old == now.files.get(citation.path) or check(then, citation):
        return None
    path = citation.path if citation.path in now.files else _new_path(old, then, now, renames)
    if path is None:
        return Drift(citation, "gone")
    try:
        before, after = then.lines(citation.path), now.lines(path)
    except NotInSnapshot:
        return Drift(citation, "gone")
    cited = before[citation.start - 1 : citation.end]
    in_place = after[citation.start - 1 : citation.end] == cited
    start = citation.start if in_place else _new_start(citation, before, after)
    if start is None:
        return Drift(citation, "changed")
    moved = LineRange(path, start, start + len(cited) - 1)
    return Drift(citation, "moved", moved) if moved != citation else None


def _new_path(old: TreeFile, then: Snapshot, now: Snapshot, renames: Renames) -> str | None:
    same = [file.path for file in now.files.values() if file.blob == old.blob and file.path not in then.files]
    # git is asked only when it must be, since it compares every removed file with every added one.
    return same[0] if len(same) == 1 else renames().get(old.path) or next(iter(same), None)


def _new_start(citation: LineRange, before: list[str], after: list[str]) -> int | None:
    cited = before[citation.start - 1 : citation.end]

    def places(lines: list[str]) -> list[int]:
        return [i + 1 for i, line in enumerate(lines) if line == cited[0] and lines[i : i + len(cited)] == cited]

    candidates = places(after)
    if not candidates or (len(candidates) == 1 and len(places(before)) == 1):
        return next(iter(candidates), None)
    # The text occurs more than once, so only its neighbours can say which copy was meant.
    for old, new, size in SequenceMatcher(None, before, after).get_matching_blocks():
        if old < citation.start and citation.end <= old + size:
            return citation.start + new - old
    return None
