"""One commit of a repo, filtered and masked, read without running or changing anything in it."""

from explorer.snapshot import errors
from explorer.snapshot.coverage import Coverage, Gap, Reason
from explorer.snapshot.errors import SnapshotError
from explorer.snapshot.listing import File
from explorer.snapshot.log import Commit
from explorer.snapshot.masking import mask
from explorer.snapshot.repository import Repository, locate
from explorer.snapshot.selection import Limits
from explorer.snapshot.snapshot import Snapshot

__all__ = [
    "Commit",
    "Coverage",
    "File",
    "Gap",
    "Limits",
    "Reason",
    "Repository",
    "Snapshot",
    "SnapshotError",
    "errors",
    "locate",
    "mask",
]
