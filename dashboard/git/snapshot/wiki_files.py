"""The files that `explore --write` puts in a repo. No snapshot sees them, or the pages would describe themselves.

A file is told by its name together with a mark in its text, so the rule holds in any folder and at any commit.
"""

import posixpath
import re

from dashboard.git.snapshot.coverage import Reason
from dashboard.git.snapshot.filters import NameFilter, is_unsafe
from dashboard.git.snapshot.log import Commit
from dashboard.git.snapshot.object_store import ObjectStore

INDEX = "README.md"
LLMS = "llms.txt"
SETTINGS = "hindsight-wiki.json"
MARK_WITHIN_BYTES = 4000
_PAGE = re.compile(
    r"(?:components|concepts|conventions|decisions|initiatives|api|data|configuration|commands|flows|changes|docs|files)"
    r"(?:-[a-z0-9-]+)?\.md"
)


def mark(name: str) -> str:
    """It holds the file's name, so a copy that someone keeps under another name is theirs."""
    return f"<!-- {name} is written by hindsight-dashboard explore. Edits to it are overwritten. -->"


def may_be_ours(name: str) -> bool:
    return name in (INDEX, LLMS, SETTINGS) or _PAGE.fullmatch(name) is not None


def is_ours(name: str, content: bytes) -> bool:
    return name == SETTINGS or (may_be_ours(name) and mark(name).encode() in content[:MARK_WITHIN_BYTES].splitlines())


def is_stored(store: ObjectStore, path: str, blob: str) -> bool:
    """Whether a committed file is one of a wiki."""
    name = path.rpartition("/")[2]
    found = store.read(blob) if may_be_ours(name) else None
    return found is not None and is_ours(name, found[1])


def other_paths(store: ObjectStore, commit: Commit, tip: str) -> tuple[str, ...]:
    """The paths of a commit but for a wiki's. The line for AGENTS.md comes with a wiki, so alone it counts as part."""
    # The index never changes without a page, so the many commits to an ordinary README need no look at its text.
    if not any(path.endswith((".md", SETTINGS)) and _is_page_or_settings(path) for path in commit.paths):
        return commit.paths
    others = tuple(path for path in commit.paths if not _was_ours(store, commit.hash, path, tip))
    if len(others) < len(commit.paths):
        names = NameFilter([])
        if all(names.reason(path) is Reason.AGENT for path in others):
            return ()
    return others


def _is_page_or_settings(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name == SETTINGS or _PAGE.fullmatch(name) is not None


def _was_ours(store: ObjectStore, commit: str, path: str, tip: str) -> bool:
    folder, _, name = path.rpartition("/")
    if not may_be_ours(name) or is_unsafe(path):
        return False
    if found := store.read(f"{commit}:{path}") or store.read(f"{commit}^:{path}"):
        return is_ours(name, found[1])
    # A partial clone lacks the old contents, which leaves the place to go by.
    return store.read(f"{tip}:{posixpath.join(folder, SETTINGS)}") is not None
