"""Finding the checkout that a folder belongs to.

Layout and HEAD come from git's files, with no process started, since a scan asks about hundreds of folders.
"""

import codecs
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from dashboard.git import process
from dashboard.git.errors import GitError
from dashboard.text import decode

MAX_FILE_BYTES = 8192
TIMEOUT_SECONDS = 10

_SHA = re.compile(r"[0-9a-f]{40,64}")


class ScannedMachine(Protocol):
    """The machine that a scan reads, which may be a copy of another one."""

    @property
    def home(self) -> Path: ...

    def locate(self, recorded: str) -> Path: ...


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


def checkout_of(folder: Path, machine: ScannedMachine) -> Checkout:
    """By the plugins' rule, which bank ids follow: the nearest `.git` counts, and a bare repo's own folder does not."""
    for candidate in (folder, *folder.parents):
        if found := _marked(candidate, machine):
            return replace(found, folder=folder)
        if candidate == machine.home:  # A copied home may itself lie inside some repo.
            break
    return Checkout(folder)


def checkout_at(folder: Path) -> Checkout | None:
    """By git's rule: the working tree or git directory that starts at exactly this folder, if its data is whole."""
    return next(filter(_is_whole, filter(None, [_marked(folder), _with_git_dir(folder, folder)])), None)


def _marked(folder: Path, machine: ScannedMachine | None = None) -> Checkout | None:
    """The checkout that the folder's `.git` is or points to."""
    marker = folder / ".git"
    if os.path.isdir(marker):
        return Checkout(folder, marker, marker)
    if (pointer := _read(marker)).startswith(b"gitdir:"):
        return _with_git_dir(folder, _follow(folder, pointer.removeprefix(b"gitdir:"), machine), machine)
    return None


def _with_git_dir(folder: Path, git_dir: Path, machine: ScannedMachine | None = None) -> Checkout:
    common = _read(git_dir / "commondir")
    return Checkout(folder, git_dir, _follow(git_dir, common, machine) if common else git_dir)


def _follow(base: Path, written: bytes, machine: ScannedMachine | None) -> Path:
    """A path in one of git's files. The plugins read it as text; git takes its bytes."""
    if machine:
        return machine.locate(os.path.join(base, decode(written, "replace").strip()))
    return base / os.fsdecode(written.strip())


def _is_whole(checkout: Checkout) -> bool:
    assert checkout.git_dir and checkout.common_dir
    parts = (checkout.git_dir / "HEAD", checkout.common_dir / "objects", checkout.common_dir / "refs")
    return all(map(os.path.exists, parts))


def _read(file: Path) -> bytes:
    """Empty for a file that cannot be read, and for a pipe, which would hang."""
    with suppress(OSError):
        if os.path.isfile(file):
            with file.open("rb") as stream:
                return stream.read(MAX_FILE_BYTES).removeprefix(codecs.BOM_UTF8).strip()
    return b""


def head_of(checkout: Checkout) -> str:
    """The commit that is checked out, or "" without git data."""
    if checkout.git_dir is None or checkout.common_dir is None:
        return ""
    head = os.fsdecode(_read(checkout.git_dir / "HEAD"))
    if head.startswith("ref: "):
        head = os.fsdecode(_read(checkout.common_dir / head.removeprefix("ref: ")))
    if not _SHA.fullmatch(head):  # Packed, or kept in a reftable.
        head = _ask(checkout.git_dir, "rev-parse", "HEAD")
    return head if _SHA.fullmatch(head) else ""


@lru_cache(maxsize=2048)
def commits_between(git_dir: Path, old: str, new: str) -> int | None:
    """How many commits `new` has that `old` lacks; None when this clone does not know `old`."""
    if not (_SHA.fullmatch(old) and _SHA.fullmatch(new)):
        return None
    count = _ask(git_dir, "rev-list", "--count", f"{old}..{new}")
    return int(count) if count.isdigit() else None


def _ask(git_dir: Path, *args: str) -> str:
    """git's answer, or "" on any failure: one broken repo must not stop a scan."""
    with suppress(OSError, GitError):
        return os.fsdecode(process.run(f"--git-dir={git_dir}", *args, timeout=TIMEOUT_SECONDS)).strip()
    return ""
