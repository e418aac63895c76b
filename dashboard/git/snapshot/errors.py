"""Why a snapshot cannot be made or read. The text of each error is a sentence for the user."""

from dashboard.git.errors import GitError


class SnapshotError(GitError):
    pass


class UnknownCommit(SnapshotError):
    """The commit that was asked for is not in the repo."""


class UnknownFolder(SnapshotError):
    """The folder that was asked for is not in the commit."""


class BadExclusion(SnapshotError):
    """A path to exclude is not a valid pattern."""


class NotInSnapshot(SnapshotError):
    """The file is not in the commit, or was left out."""
