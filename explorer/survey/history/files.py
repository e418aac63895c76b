"""The commits that changed each of today's files."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from explorer.survey.history.commits import MAX_PATHS, History, RecentCommit


class Change(NamedTuple):
    commit: RecentCommit
    paths: list[str]  # as they are called today


class FileHistory:
    """Sweeps over many files are left out, since they say nothing about any one of them."""

    def __init__(self, history: History, paths: Collection[str]) -> None:
        self._history, self._paths = history, paths

    @cached_property
    def changes(self) -> list[Change]:
        """Newest first. A file that is gone counts as the one file of today that has its name, if there is one."""
        names = Counter(map(_name, self._paths))
        moved = {name: path for path in self._paths if names[name := _name(path)] == 1}
        found = []
        for commit in self._history.changes:
            today = (path if path in self._paths else moved.get(_name(path)) for path in commit.paths)
            if commit.size < MAX_PATHS and (paths := list(dict.fromkeys(filter(None, today)))):
                found.append(Change(commit, paths))
        return found

    def of(self, path: str) -> list[Change]:
        return self._by_path.get(path, [])

    @cached_property
    def _by_path(self) -> dict[str, list[Change]]:
        found = defaultdict(list)
        for change in self.changes:
            for path in change.paths:
                found[path].append(change)
        return found


def _name(path: str) -> str:
    return path.rpartition("/")[2]
