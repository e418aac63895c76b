"""One commit of a repo, filtered and masked, read without running or changing anything in it."""

from dashboard.git.snapshot.coverage import Coverage, Reason
from dashboard.git.snapshot.errors import SnapshotError
from dashboard.git.snapshot.log import Commit
from dashboard.git.snapshot.masking import mask
from dashboard.git.snapshot.selection import Limits
from dashboard.git.snapshot.snapshot import Snapshot

__all__ = ["Commit", "Coverage", "Limits", "Reason", "Snapshot", "SnapshotError", "mask"]
