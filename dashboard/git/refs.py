"""Branches and tags: which one a name means, where it stands, and which one was checked out when."""

import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from dashboard.git.checkouts import checkout_at
from dashboard.git.errors import UnknownRef
from dashboard.git.repository import Repository, as_text

_SWITCH = re.compile(rb" (\d+) [+-]\d{4}\tcheckout: moving from (\S+) to ")


class Tip(NamedTuple):
    ref: str  # such as refs/heads/main; empty for a commit that was given by its hash, or a detached HEAD
    commit: str


def tip(repo: Repository, name: str = "") -> Tip:
    """What a branch, tag or hash stands for. Without a name, what is checked out."""
    if not name and (rebased := _being_rebased(repo)):
        name = rebased
    asked = ("rev-parse", "--quiet", "--verify")
    commit = repo.ask(*asked, "--end-of-options", f"{name or 'HEAD'}^{{commit}}", accept=(0, 1, 128))
    if not re.fullmatch(r"[0-9a-f]+", commit):
        raise UnknownRef(f"{repo.name} has no branch, tag or commit “{as_text(short_name(name))}”.")
    ref = repo.ask(*asked, "--symbolic-full-name", "--end-of-options", name or "HEAD")
    return Tip(ref if ref.startswith("refs/") and ref == as_text(ref) else "", commit)


def short_name(ref: str) -> str:
    return re.sub(r"^refs/(?:heads|tags|remotes)/", "", ref)


def checked_out_at(repo: Repository, commit: str, moment: datetime | None) -> str:
    """The branch on which `commit` was checked out at that moment, by the reflog, or else the likeliest one."""
    left = []
    with suppress(OSError):
        switches = _SWITCH.findall((_git_dir(repo) / "logs/HEAD").read_bytes()) if moment else []
        left = [os.fsdecode(name) for time, name in switches if moment and int(time) >= int(moment.timestamp())]
    likely = [*(f"refs/heads/{name}" for name in left[:1]), tip(repo).ref, "refs/heads/main", "refs/heads/master"]
    listing = ("for-each-ref", "--format=%(refname)", "refs/heads")
    holding = repo.ask(*listing, f"--contains={commit}", accept=(0, 129)).split() or repo.ask(*listing).split()
    return next((ref for ref in [*likely, *holding] if ref in holding and ref == as_text(ref)), "")


def fingerprint(folder: Path, ref: str) -> str:
    """Changes when the ref moves or is pushed. It starts no process, so many repos can be asked every few seconds."""
    checkout = checkout_at(folder)
    if checkout is None or checkout.common_dir is None:
        return ""
    pushed = ("refs/remotes/origin", f"refs/remotes/origin/{short_name(ref)}")
    stamps = []
    for name in (*([ref] if ref else ["HEAD", "logs/HEAD"]), *pushed, "packed-refs", "reftable/tables.list"):
        with suppress(OSError):
            found = os.stat(f"{checkout.common_dir}/{name}")
            stamps.append(f"{found.st_ino}.{found.st_mtime_ns}")
    return " ".join(stamps)


def _being_rebased(repo: Repository) -> str:
    """HEAD is detached during a rebase, and the branch stays where it was until the end."""
    for kind in ("rebase-merge", "rebase-apply"):
        with suppress(OSError):
            name = os.fsdecode((_git_dir(repo) / kind / "head-name").read_bytes()).strip()
            return name if name.startswith("refs/") else ""
    return ""


def _git_dir(repo: Repository) -> Path:
    checkout = checkout_at(repo.root)
    return checkout.git_dir if checkout and checkout.git_dir else repo.common_dir
