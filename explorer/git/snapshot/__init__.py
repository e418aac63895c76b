"""One commit of a repo, filtered and masked, read without running or changing anything in it."""

from explorer.git.snapshot.coverage import Coverage, Reason
from explorer.git.snapshot.errors import SnapshotError
from explorer.git.snapshot.log import Commit
from explorer.git.snapshot.masking import mask
from explorer.git.snapshot.selection import Limits
from explorer.git.snapshot.snapshot import Snapshot

__all__ = ["Commit", "Coverage", "Limits", "Reason", "Snapshot", "SnapshotError", "mask"]
