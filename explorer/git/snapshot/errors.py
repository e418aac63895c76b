"""Why a repo cannot be read. The text of each error is a sentence for the user."""


class SnapshotError(Exception):
    pass


class GitMissing(SnapshotError):
    """The git program is not installed."""


class PathMissing(SnapshotError):
    """The path does not exist, or is not a folder."""


class PathUnreadable(SnapshotError):
    """This user may not read the folder or its git data."""


class NotARepository(SnapshotError):
    """The folder is not under git."""


class NoCommits(SnapshotError):
    """The repo, or its current branch, has no commit yet."""


class UnknownCommit(SnapshotError):
    """The commit that was asked for is not in the repo."""


class BadExclusion(SnapshotError):
    """A path to exclude is not a valid pattern."""


class NotInSnapshot(SnapshotError):
    """The file is not in the commit, or was left out."""


class GitFailed(SnapshotError):
    """git stopped with an error, as it does on a damaged repo."""
