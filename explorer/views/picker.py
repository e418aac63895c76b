"""What the folder picker lists: the git repos that it can find, or the inside of one folder."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.core.cache import cache

from dashboard.git.repository import as_text, storable
from dashboard.problems import Problem
from dashboard.repos.scan.discovery import find_folders
from explorer.git import sources
from explorer.runs import allowlist

MAX_ROWS = 200
SCAN_SECONDS = 30


@dataclass(frozen=True)
class FolderRow:
    name: str
    path: str
    place: str
    is_repo: bool
    active_at: datetime | None


@dataclass(frozen=True)
class FolderListing:
    rows: list[FolderRow]
    total: int
    folder: str = ""
    parent: str = ""
    starts: tuple[str, ...] = ()  # where browsing can begin


def suggestions(query: str, also: list[Path]) -> FolderListing:
    """Repos under the home folder or the allowed ones, and `also`, the last worked on first."""
    allowed = allowlist.roots()
    starts = [Path.home()] if allowed is None else allowed
    found = [folder for start in starts for folder in (start, *_scanned(start))]
    folders = {folder for folder in (*found, *also) if _is_repo(folder) and allowlist.covers(allowed, folder)}
    rows = _matching([_row(folder) for folder in folders], query)
    rows.sort(key=lambda row: (-(row.active_at.timestamp() if row.active_at else 0), row.path))
    return FolderListing(rows[:MAX_ROWS], len(rows), starts=tuple(map(storable, starts)))


def inside(text: str, query: str) -> FolderListing:
    if "\0" in text:
        raise Problem("A path cannot hold a NUL character.")
    folder = Path(os.path.realpath(os.path.expanduser(sources.folder_of(text))))
    allowlist.check_folder(folder)
    allowed = allowlist.roots()
    try:
        with os.scandir(folder) as entries:
            children = [Path(entry.path) for entry in entries if entry.name[0] != "." and os.path.isdir(entry.path)]
    except OSError as error:
        raise Problem(f"{as_text(folder)} cannot be opened: {str(error.strerror).lower()}.") from None
    rows = _matching([_row(child) for child in children if allowlist.covers(allowed, child)], query)
    rows.sort(key=lambda row: (not row.is_repo, row.name.casefold()))
    has_parent = folder != folder.parent and allowlist.covers(allowed, folder.parent)
    parent = storable(folder.parent) if has_parent else ""
    return FolderListing(rows[:MAX_ROWS], len(rows), storable(folder), parent)


def _scanned(start: Path) -> list[Path]:
    key = f"explorer-scan-{hash(start)}"
    found: list[Path] = cache.get_or_set(key, lambda: find_folders(start), SCAN_SECONDS) or []
    return found


def _is_repo(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _matching(rows: list[FolderRow], query: str) -> list[FolderRow]:
    words = query.casefold().split()
    return [row for row in rows if all(word in f"{row.place}/{row.name}".casefold() for word in words)]


def _row(folder: Path) -> FolderRow:
    active_at = None
    for marker in (".git/logs/HEAD", ".git"):
        try:
            active_at = datetime.fromtimestamp(os.path.getmtime(folder / marker), UTC)
            break
        except OSError:
            continue
    home = Path.home()
    place = "~" / folder.parent.relative_to(home) if folder.parent.is_relative_to(home) else folder.parent
    return FolderRow(as_text(folder.name), storable(folder), as_text(place), active_at is not None, active_at)
