"""A repo's latest commit messages as one text."""

from datetime import UTC, datetime
from pathlib import Path

from dashboard.server.connection import Connection
from explorer.git import sources
from explorer.git.snapshot import Commit, Snapshot
from explorer.models import Exploration


def read(connection: Connection, folder: Path, limit: int) -> str:
    """Without merges, and without commits that touch only what the repo's last exploration excluded."""
    explorations = Exploration.objects.on(connection).filter(source=sources.storable(folder), options__dry_run=False)
    last = explorations.only("options").order_by("-pk").first()
    with Snapshot(folder, exclude=last.chosen.exclude if last else ()) as snapshot:
        return "\n\n---\n\n".join(_entry(commit) for commit in snapshot.log(limit=limit) if not commit.is_merge)


def _entry(commit: Commit) -> str:
    day = datetime.fromtimestamp(commit.time, UTC).date()
    return f"{commit.short} {day} {commit.author}\n{commit.subject}\n\n{commit.body}".strip()
