"""The little we need from git. Layout and HEAD come from its files, since a scan asks about every repo."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from dashboard.repos.files import read_text
from dashboard.repos.machine import Machine

_SHA = re.compile(r"[0-9a-f]{40,64}")


@dataclass(frozen=True)
class Checkout:
    folder: Path
    git_dir: Path | None = None
    common_dir: Path | None = None

    @property
    def main_worktree(self) -> Path:
        """As the plugins work it out: for a bare repo or a submodule, this is the git folder itself."""
        if self.common_dir is None:
            return self.folder
        return self.common_dir.parent if self.common_dir.name == ".git" else self.common_dir

    @property
    def root(self) -> Path:
        """The folder that a person would call the repo."""
        if self.common_dir is None or (
            "modules" in self.common_dir.parts[:-1] and ".git" in self.common_dir.parts[:-1]
        ):
            return self.folder
        return self.common_dir.parent if self.common_dir.name.startswith(".") else self.common_dir


def checkout_of(folder: Path, machine: Machine) -> Checkout:
    for candidate in (folder, *folder.parents):
        marker = candidate / ".git"
        if os.path.isdir(marker):
            return Checkout(folder, marker, marker)
        if (pointer := read_text(marker).text).startswith("gitdir:"):
            git_dir = _resolve(candidate, pointer.removeprefix("gitdir:"), machine)
            common = read_text(git_dir / "commondir").text
            return Checkout(folder, git_dir, _resolve(git_dir, common, machine) if common else git_dir)
        if candidate == machine.home:  # A copied home may itself lie inside some repo.
            break
    return Checkout(folder)


def _resolve(base: Path, written: str, machine: Machine) -> Path:
    return machine.locate(os.path.join(base, written.strip()))


def head_of(checkout: Checkout) -> str:
    """The commit that is checked out, or "" without git data."""
    if checkout.git_dir is None or checkout.common_dir is None:
        return ""
    head = read_text(checkout.git_dir / "HEAD").text.strip()
    if head.startswith("ref: "):
        head = read_text(checkout.common_dir / head.removeprefix("ref: ")).text.strip()
    if not _SHA.fullmatch(head):  # Packed, or kept in a reftable.
        head = _git(checkout.git_dir, "rev-parse", "HEAD")
    return head if _SHA.fullmatch(head) else ""


@lru_cache(maxsize=2048)
def commits_between(git_dir: Path, old: str, new: str) -> int | None:
    """How many commits `new` has that `old` lacks; None when this clone does not know `old`."""
    if not (_SHA.fullmatch(old) and _SHA.fullmatch(new)):
        return None
    count = _git(git_dir, "rev-list", "--count", f"{old}..{new}")
    return int(count) if count.isdigit() else None


def _git(git_dir: Path, *arguments: str) -> str:
    # A partial clone would otherwise ask its remote for a commit that it lacks.
    environment = {**os.environ, "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    command = ["git", f"--git-dir={git_dir}", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=10, env=environment, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return done.stdout.strip()
