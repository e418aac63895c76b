"""Finding the repo that a path belongs to. These are the only git commands that see its config, and they read refs."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from explorer.git.snapshot import git
from explorer.git.snapshot.errors import GitFailed, NoCommits, NotARepository, PathMissing, PathUnreadable


@dataclass(frozen=True)
class Repository:
    root: Path  # the top of the working tree, or the git directory of a bare repo
    common_dir: Path  # shared by all worktrees
    head: str
    branch: str  # empty when HEAD is detached
    remote: str  # without credentials; empty when there is none

    @property
    def name(self) -> str:
        """The main worktree's folder name, which all of a repo's worktrees share."""
        if self.common_dir.name in (".git", ".bare"):
            folder = self.common_dir.parent
        else:
            folder = self.common_dir if self.common_dir.suffix == ".git" else self.root
        return os.fsencode(folder.name).decode(errors="replace").removesuffix(".git")

    @property
    def cache_name(self) -> str:
        """Names the repo's files in a cache folder that all repos share."""
        return hashlib.sha256(os.fsencode(self.common_dir)).hexdigest()[:24]

    @property
    def shallow(self) -> bool:
        return (self.common_dir / "shallow").is_file()


def locate(path: str | Path) -> Repository:
    """The repo at or above `path`. Cheap enough to validate a form with."""
    folder = _readable_folder(path)
    try:
        common_dir = (folder / _ask(folder, "rev-parse", "--git-common-dir")).resolve()
    except GitFailed as error:
        raise _explain(folder, error) from None
    in_work_tree = _ask(folder, "rev-parse", "--is-inside-work-tree") == "true"
    root = Path(_ask(folder, "rev-parse", "--show-toplevel")) if in_work_tree else common_dir
    branch = _ask(folder, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    head = _ask(folder, "rev-parse", "--quiet", "--verify", "HEAD")
    if not head:
        raise NoCommits(f"{_shown(root)} has no commits yet. Only committed files are explored, so commit them first.")
    return Repository(root, common_dir, head, _shown(branch), _remote(folder))


def _readable_folder(path: str | Path) -> Path:
    if not str(path).strip():
        raise PathMissing("No folder was given. Give the path of a git repo.")
    try:
        folder = Path(path).expanduser().resolve()
        os.scandir(folder).close()
    except PermissionError:
        raise PathUnreadable(f"{_shown(path)} cannot be read: permission denied.") from None
    except NotADirectoryError:
        raise PathMissing(f"{_shown(path)} is a file. Give the repo's folder.") from None
    except (OSError, ValueError, RuntimeError):
        if re.match(r"\w+://|git@", str(path)):
            raise PathMissing("That is an address, not a folder. Clone the repo, then give its folder.") from None
        raise PathMissing(f"{_shown(path)} does not exist.") from None
    if not os.access(folder, os.X_OK):
        raise PathUnreadable(f"{_shown(path)} cannot be read: permission denied.")
    return folder


def _explain(folder: Path, error: GitFailed) -> Exception:
    marker = folder / ".git"
    if "Permission denied" in str(error) or (marker.exists() and not os.access(marker, os.R_OK)):
        return PathUnreadable(f"The git data of {_shown(folder)} cannot be read: permission denied.")
    if "not a git repository" not in str(error):
        return error
    if marker.is_file():
        return NotARepository(f"{_shown(folder)} is a git worktree or submodule whose main repo has moved or is gone.")
    return NotARepository(f"{_shown(folder)} is not a git repository. Run git init there and commit its files first.")


def _ask(folder: Path, *args: str) -> str:
    # git distrusts a repo that another user owns because of what its config could run. These commands run nothing.
    process = git.start("-c", "safe.directory=*", "-c", "core.fsmonitor=false", *args, cwd=folder)
    return os.fsdecode(git.finish(process, accept=(0, 1))).removesuffix("\n")


def _remote(folder: Path) -> str:
    lines = _ask(folder, "config", "--local", "--get-regexp", r"^remote\..*\.url$").splitlines()
    urls = {key: url for key, _, url in (line.partition(" ") for line in lines)}
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    return _shown(re.sub(r"(?<=://)[^/]*@", "", url).partition("?")[0])


def _shown(path: str | Path) -> str:
    return os.fsencode(path).decode(errors="replace").replace("\0", "\ufffd")
