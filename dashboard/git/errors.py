"""Why git could not be run or a repo could not be found. The text of each error is a sentence for the user."""

from dashboard.problems import Problem


class GitError(Problem):
    pass


class GitMissing(GitError):
    """The git program is not installed."""


class GitTimedOut(GitError):
    """git did not answer in time."""


class GitFailed(GitError):
    """git stopped with an error, as it does on a damaged repo."""

    def __init__(self, stderr: bytes) -> None:
        lines = stderr.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
        self.cause = next((line for line in lines if line.startswith("fatal: ")), lines[-1]).removeprefix("fatal: ")
        super().__init__(f"git could not read the repo: {self.cause.rstrip('.')}.")


class PathMissing(GitError):
    """The path does not exist, or is not a folder."""


class PathUnreadable(GitError):
    """This user may not read the folder or its git data."""


class NotARepository(GitError):
    """The folder is not under git."""


class NoCommits(GitError):
    """The repo, or its current branch, has no commit yet."""


class UnknownRef(GitError):
    """The repo has no branch, tag or commit of that name."""
