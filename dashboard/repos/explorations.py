"""The hook through which the explorer adds its repos to the Repos screens."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dashboard.git.repository import locate, storable
from dashboard.hooks import Hook
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class ExplorationSummary:
    repo: str
    """An absolute folder, or the URL that was cloned."""
    bank: str
    status: str
    at: datetime
    url: str
    identity: str = ""
    """The same for all worktrees of a repo: their shared git folder."""
    has_pages: bool = False
    exclude: tuple[str, ...] = ()


#: The latest exploration of each repo into each bank, newest first.
hook: Hook[[Connection], ExplorationSummary] = Hook()


def with_pages(connection: Connection) -> list[ExplorationSummary]:
    return [each for each in hook.collect(connection) if each.has_pages]


def excluded_in(connection: Connection, folder: Path) -> tuple[str, ...]:
    """The paths that the latest exploration of this repo left out."""
    identity = storable(locate(folder).common_dir)
    return next((each.exclude for each in hook.collect(connection) if each.identity == identity), ())
