"""A repo's latest commit messages as one text."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from dashboard.git.snapshot import Commit, Snapshot


def read(folder: Path, limit: int, exclude: Sequence[str] = ()) -> str:
    """With secrets masked, and without merges or the commits that touch only excluded paths."""
    with Snapshot(folder, exclude=exclude) as snapshot:
        return "\n\n---\n\n".join(_entry(commit) for commit in snapshot.log(limit=limit) if not commit.is_merge)


def _entry(commit: Commit) -> str:
    day = datetime.fromtimestamp(commit.time, UTC).date()
    return f"{commit.short} {day} {commit.author}\n{commit.subject}\n\n{commit.body}".strip()
