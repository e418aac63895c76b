"""A repo that is to be read, with a clear error for each path that leads to none.

The git commands here see the repo's own config, so they only read refs and settings.
"""

import hashlib
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from dashboard.git import process, urls
from dashboard.git.checkouts import Checkout, checkout_at
from dashboard.git.errors import GitFailed, NoCommits, NotARepository, PathMissing, PathUnreadable


@dataclass(frozen=True)
class Repository:
    root: Path  # the top of the working tree, or the git directory of a bare repo
    common_dir: Path  # shared by all worktrees
    head: str
    remote: str  # without credentials; empty when there is none
    remote_name: str

    @property
    def name(self) -> str:
        """The name that people see, which all worktrees share. Bank ids use `Checkout.main_worktree` instead."""
        if self.common_dir.name in (".git", ".bare"):
            folder = self.common_dir.parent
        else:
            folder = self.common_dir if self.common_dir.suffix == ".git" else self.root
        return as_text(folder.name).removesuffix(".git")

    @property
    def cache_name(self) -> str:
        """Names the repo's files in a cache folder that all repos share."""
        return hashlib.sha256(os.fsencode(self.common_dir)).hexdigest()[:24]

    @property
    def shallow(self) -> bool:
        return (self.common_dir / "shallow").is_file()

    def ask(self, *args: str, accept: tuple[int, ...] = (0, 1)) -> str:
        """The output of a git command that only reads refs."""
        return _ask(checkout_at(self.root) or Checkout(self.root, self.common_dir), *args, accept=accept)

    def is_pushed(self, commit: str) -> bool:
        return bool(self.pushed([commit]))

    def pushed(self, commits: Collection[str]) -> set[str]:
        """Those that a branch of the remote is known to hold. A bare clone has only what the remote had."""
        if not (self.remote and commits):
            return set()
        if not self.ask("for-each-ref", "--count=1", f"refs/remotes/{self.remote_name}/"):
            return set(commits) if self.root == self.common_dir else set()
        known = self.ask("rev-list", "--ignore-missing", "--no-walk", *commits, "--").split()
        return set(known) - set(self.ask("rev-list", *known, "--not", f"--remotes={self.remote_name}", "--").split())


def locate(path: str | Path) -> Repository:
    """The repo at or above `path`. Cheap enough to validate a form with."""
    folder = _readable_folder(path)
    checkout = _nearest_checkout(folder)
    assert checkout.common_dir
    common_dir = checkout.common_dir.resolve()
    try:
        # Only the config says whether a repo is bare, or has its files elsewhere.
        has_files = (
            checkout.folder != checkout.git_dir and _ask(checkout, "rev-parse", "--is-inside-work-tree") == "true"
        )
        root = Path(_ask(checkout, "rev-parse", "--show-toplevel")) if has_files else common_dir
        head = _ask(checkout, "rev-parse", "--quiet", "--verify", "HEAD")
    except GitFailed as error:
        if "Permission denied" in error.cause:  # git has one exit code for every failure
            raise _unreadable(folder) from None
        raise
    if not head:
        raise NoCommits(f"{as_text(root)} has no commits yet. Only committed files are explored, so commit them first.")
    return Repository(root, common_dir, head, *remote_of(checkout))


def _readable_folder(path: str | Path) -> Path:
    if not str(path).strip():
        raise PathMissing("No folder was given. Give the path of a git repo.")
    try:
        folder = Path(path).expanduser().resolve()
        os.scandir(folder).close()
    except PermissionError:
        raise PathUnreadable(f"{as_text(path)} cannot be read: permission denied.") from None
    except NotADirectoryError:
        raise PathMissing(f"{as_text(path)} is a file. Give the repo's folder.") from None
    except (OSError, ValueError, RuntimeError):
        if re.match(r"\w+://|git@", str(path)):
            raise PathMissing("That is an address, not a folder. Clone the repo, then give its folder.") from None
        raise PathMissing(f"{as_text(path)} does not exist.") from None
    if not os.access(folder, os.X_OK):
        raise PathUnreadable(f"{as_text(path)} cannot be read: permission denied.")
    return folder


def _nearest_checkout(folder: Path) -> Checkout:
    for candidate in (folder, *folder.parents):
        if checkout := checkout_at(candidate):
            return checkout
        # Like git, look neither past a `.git` file that leads nowhere nor into another file system.
        if os.path.isfile(candidate / ".git") or os.path.ismount(candidate):
            break
    if any(os.path.exists(marker := each / ".git") and not os.access(marker, os.R_OK) for each in (folder, candidate)):
        raise _unreadable(folder)
    if os.path.isfile(candidate / ".git"):
        raise NotARepository(
            f"{as_text(candidate)} is a git worktree or submodule whose main repo has moved or is gone."
        )
    raise NotARepository(f"{as_text(folder)} is not a git repository. Run git init there and commit its files first.")


def _unreadable(folder: Path) -> PathUnreadable:
    return PathUnreadable(f"The git data of {as_text(folder)} cannot be read: permission denied.")


def _ask(checkout: Checkout, *args: str, accept: tuple[int, ...] = (0, 1)) -> str:
    # git distrusts a repo that another user owns because of what its config could run. These commands run nothing.
    options = ("-c", "safe.directory=*", "-c", "core.fsmonitor=false", f"--git-dir={checkout.git_dir}")
    return os.fsdecode(process.run(*options, *args, cwd=checkout.folder, accept=accept)).removesuffix("\n")


def remote_of(checkout: Checkout) -> tuple[str, str]:
    """The URL, without credentials, and the name of `origin` or else of the first remote."""
    lines = _ask(checkout, "config", "--local", "--get-regexp", r"^remote\..*\.url$").splitlines()
    pairs = (line.partition(" ") for line in lines)
    by_name = {key.removeprefix("remote.").removesuffix(".url"): url for key, _, url in pairs}
    name = "origin" if by_name.get("origin") else next(iter(by_name), "")
    return as_text(urls.without_credentials(by_name.get(name, ""))), name


def as_text(path: str | Path) -> str:
    """A path as text that can be printed and stored, whatever its bytes."""
    return os.fsencode(path).decode(errors="replace").replace("\0", "\ufffd")


def storable(folder: Path) -> str:
    """The path itself, or a file: URL for one that is not UTF-8 and so fits in no database or form."""
    try:
        return os.fsencode(folder).decode()
    except UnicodeError:
        return folder.as_uri()
