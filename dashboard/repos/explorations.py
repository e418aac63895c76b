"""The hook through which the explorer adds its repos to the Repos screens."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.utils import timezone

from dashboard.git.repository import locate, storable
from dashboard.hooks import Hook
from dashboard.jobs.models import Job
from dashboard.server.connection import Connection

#: How long a repo stays listed for an exploration that ended without pages.
UNFINISHED_LISTED = timedelta(days=1)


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


def listed(connection: Connection) -> list[ExplorationSummary]:
    """Those that put a repo on the list. One that is done and has no pages has lost its bank, which removes it."""
    since = timezone.now() - UNFINISHED_LISTED
    return [
        each
        for each in hook.collect(connection)
        if each.has_pages or each.status in Job.ACTIVE or (each.status != Job.Status.DONE and each.at > since)
    ]


def excluded_in(connection: Connection, folder: Path) -> tuple[str, ...]:
    """The paths that the latest exploration of this repo left out."""
    identity = storable(locate(folder).common_dir)
    return next((each.exclude for each in hook.collect(connection) if each.identity == identity), ())
