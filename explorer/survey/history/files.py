"""The commits that changed each of today's files."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from explorer.survey.history.commits import MAX_PATHS, History, RecentCommit

_SEVERAL_WORDS = re.compile(r"[a-z][A-Z_.-]\w+\.")


class Change(NamedTuple):
    commit: RecentCommit
    paths: list[str]  # as they are called today


class FileHistory:
    """Sweeps over many files are left out, since they say nothing about any one of them."""

    def __init__(self, history: History, paths: Collection[str]) -> None:
        self._history, self._paths = history, paths

    @cached_property
    def changes(self) -> list[Change]:
        """Newest first."""
        return [change for change in self.with_large if change.commit.size < MAX_PATHS]

    @cached_property
    def with_large(self) -> list[Change]:
        """Also those of which only a sample of the paths is known. A file that is gone may have moved."""
        moved: dict[str, str | None] = {}
        for path in self._paths:
            name = _name(path)
            moved[name] = None if name in moved else path
        changed = {path for commit in self._history.changes for path in commit.paths}
        today = {path: path if path in self._paths else moved.get(_name(path)) for path in changed}
        found = []
        for commit in self._history.changes:
            paths = list(dict.fromkeys(filter(None, map(today.get, commit.paths))))
            if paths and commit.size < 3 * MAX_PATHS:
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
    """What a file keeps when it moves. A name of one word, such as `index.ts`, says too little without its folder."""
    name = path.rpartition("/")[2]
    return name if _SEVERAL_WORDS.search(name) else "/".join(path.rsplit("/", 2)[-2:])
