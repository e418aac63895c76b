"""Telling that two things are one repo: its worktrees, its clones, its URL, and its folder after a move."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from dashboard.git import refs, urls
from dashboard.git.repository import Repository, locate
from dashboard.problems import Problem
from explorer.citations import forges
from explorer.git import sources


@dataclass(frozen=True)
class Sighting:
    """A repo as it was seen once. `remote` and `commit` are empty if it was never opened."""

    source: str
    identity: str
    name: str
    remote: str = ""
    commit: str = ""

    def is_same_repo(self, earlier: "Sighting") -> bool:
        if self._addresses & earlier._addresses:
            return True
        is_gone = not urls.looks_remote(earlier.source) and not os.path.exists(sources.folder_of(earlier.source))
        if earlier.commit and (is_gone or earlier.name == self.name) and self._repo:
            with suppress(Problem):
                return bool(refs.tip(self._repo, earlier.commit))
        return False

    @cached_property
    def _addresses(self) -> set[str]:
        return {self.identity, _address(self.source), _address(self.remote)} - {""}

    @cached_property
    def _repo(self) -> Repository | None:
        with suppress(Problem):
            return locate(sources.folder_of(self.source))
        return None


def _address(location: str) -> str:
    """The same for every spelling of a URL, and for a folder and the `origin` of a clone that was made from it."""
    if url := urls.parse(location):
        return forges.forge_home(location) or f"{url.host}:{url.path}"
    if location.startswith("file:///") or os.path.isabs(location):
        return os.path.normpath(sources.folder_of(location)).removesuffix(f"{os.sep}.git")
    return ""
