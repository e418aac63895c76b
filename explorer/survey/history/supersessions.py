"""Which decisions a later commit undid or changed. Commits go by their place in a list that has the newest first."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from dashboard.git.snapshot.log import SHORT_HASH
from explorer.survey.docs import prose
from explorer.survey.history.commits import ExplainedCommit

MAX_COMPARED = 100  # of the decisions about a file, when a commit amends one without naming it
_CHANGE = re.compile(r"(?i)\b(?:now|rais|lower|increas|reduc|chang|becom|was\b|instead|supersed|amend)")


class Supersession(NamedTuple):
    by: ExplainedCommit
    how: str  # "reverted", "amended", or the name of the setting that it changed
    value: str = ""


def supersessions(explained: list[ExplainedCommit]) -> dict[str, Supersession]:
    """By short hash. Newer commits are judged first, so one that was itself reverted supersedes nothing."""
    earlier, values = _Earlier(explained), _LaterValues()
    found: dict[str, Supersession] = {}
    for at, commit in enumerate(explained):
        if changed := values.changing(commit):
            found.setdefault(commit.short, changed)
        if not commit.affects_others or (commit.short in found and found[commit.short].how == "reverted"):
            continue
        values.add(commit)
        amended = [earlier.named(name, at) for name in commit.amends]
        if commit.reconsiders and not (amended or earlier.set_the_same(at)):
            amended.append(earlier.most_alike(at))
        for older in filter(None, amended):
            found.setdefault(older.short, Supersession(commit, "amended"))
        for older in filter(None, (earlier.named(name, at) for name in commit.undoes)):
            found[older.short] = Supersession(commit, "reverted")
    return found


class _LaterValues:
    """For each setting in each file, the newest commit so far to give it each value."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], dict[str, Supersession]] = defaultdict(dict)

    def add(self, commit: ExplainedCommit) -> None:
        for name, value in {setting[0]: setting[1] for setting in commit.settings}.items():
            # A value in passing, as in an example, changes nothing.
            if name in commit.subject or any(name in text and _CHANGE.search(text) for text in commit.quote):
                for path in _places(commit):
                    self._given[name, path].setdefault(value.lower(), Supersession(commit, name, value))

    def changing(self, commit: ExplainedCommit) -> Supersession | None:
        own = {(name, value.lower()) for name, value in commit.settings}
        others = (
            change
            for name, path in _settings(commit)
            for value, change in self._given[name, path].items()
            if (name, value) not in own
        )
        return next(others, None)


class _Earlier:
    """Finds the older commit that a newer one means."""

    def __init__(self, explained: list[ExplainedCommit]) -> None:
        self._explained = explained
        self._by_hash = {commit.short[:7]: at for at, commit in enumerate(explained)}
        self._oldest_to_set = {setting: at for at, commit in enumerate(explained) for setting in _settings(commit)}
        self._by_subject: dict[str, list[int]] = defaultdict(list)
        self._by_path: dict[str, list[int]] = defaultdict(list)
        self._vocabulary = cache(lambda at: _vocabulary(explained[at]))
        for at, commit in enumerate(explained):
            self._by_subject[commit.subject].append(at)
            for path in _places(commit) if commit.weight else ():
                self._by_path[path].append(at)

    def named(self, name: str, at: int) -> ExplainedCommit | None:
        """By its hash or its subject."""
        older = self._by_hash.get(name[:7], -1)
        if older < 0 or not self._explained[older].short.startswith(name[:SHORT_HASH]):
            older = next(iter(_after(self._by_subject[name], at, 1)), -1)
        return self._explained[older] if older > at else None

    def set_the_same(self, at: int) -> bool:
        return any(self._oldest_to_set[setting] > at for setting in _settings(self._explained[at]))

    def most_alike(self, at: int) -> ExplainedCommit | None:
        """The decision about the same files that shares most of this one's words."""
        ours, paths = self._vocabulary(at), _places(self._explained[at])
        best, most = None, 0.25
        for older in sorted({older for path in paths for older in _after(self._by_path[path], at, MAX_COMPARED)}):
            theirs = self._vocabulary(older)
            likeness = len(ours & theirs) / max(min(len(ours), len(theirs)), 10)
            if likeness > most:
                best, most = self._explained[older], likeness
        return best


def _after(places: list[int], at: int, limit: int) -> list[int]:
    start = bisect_right(places, at)
    return places[start : start + limit]


def _places(commit: ExplainedCommit) -> Sequence[str]:
    return commit.paths or [""]


def _settings(commit: ExplainedCommit) -> Iterator[tuple[str, str]]:
    return ((name, path) for name, _ in commit.settings for path in _places(commit))


def _vocabulary(commit: ExplainedCommit) -> set[str]:
    return {word for word in prose.words(" ".join([commit.subject, *commit.quote])) if len(word) > 4}
