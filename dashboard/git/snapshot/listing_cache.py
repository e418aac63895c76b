"""The cache of a repo's latest file listing. Losing it costs only time, so no fault here fails a snapshot."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from dashboard.git.repository import Repository
from dashboard.git.snapshot.coverage import Reason
from dashboard.git.snapshot.listing import FileListing, TreeFile, list_commit
from dashboard.git.snapshot.object_store import ObjectStore


def cached_listing(store: ObjectStore, commit: str, repo: Repository, folder: Path) -> FileListing:
    file = folder / f"{repo.cache_name}.json"
    listing = list_commit(store, commit, _load(file))
    # A write that is cut off leaves invalid JSON, which reads as no listing.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.write_text(
            json.dumps([_version(), commit, [*listing.files.values()], listing.unreadable, listing.unwanted])
        )
    return listing


@cache
def _version() -> str:
    """Changes with the rules, so that a stricter filter never meets an older one's verdicts."""
    names = ("filters.py", "listing.py", "coverage.py", "wiki_files.py")
    rules = (Path(__file__).with_name(name).read_bytes() for name in names)
    return hashlib.sha256(b"".join(rules)).hexdigest()


def _load(file: Path) -> FileListing | None:
    try:
        version, commit, files, *verdicts = json.loads(file.read_bytes())
        reasons = ({path: Reason(reason) for path, reason in each.items()} for each in verdicts)
        return (
            FileListing(commit, {row[0]: TreeFile._make(row) for row in files}, *reasons)
            if version == _version()
            else None
        )
    except (OSError, ValueError, TypeError):
        return None
