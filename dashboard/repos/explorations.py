"""How the explorer, which we may not import, tells us of the repos that it has been through."""

from dataclasses import dataclass
from datetime import datetime

from dashboard.hooks import Hook
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class Exploration:
    repo: str
    """An absolute folder, or the URL that was cloned."""
    bank: str
    status: str
    at: datetime
    url: str


def name_in(url: str) -> str:
    """The name that a clone of this URL gets."""
    return url.rstrip("/").rpartition("/")[2].removesuffix(".git")


#: Newest first.
hook: Hook[[Connection], Exploration] = Hook()
