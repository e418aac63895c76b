"""Repos given by git URL, of which a worker keeps a bare clone."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from dashboard.git import process, urls
from dashboard.git.snapshot import mask
from dashboard.jobs import leases
from dashboard.problems import Problem
from explorer.processes import guarded

MAX_CLONE_BYTES = 4 * 10**9
KEEP_SECONDS = 30 * 86400
LOCK_SECONDS = 45

HOST = r"[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?"
_PATH = r"[\w~][\w.~/%+-]{0,500}"
_USER = r"\w[\w.-]{0,63}@"
# Far narrower than what git takes, so that git cannot find another host in a URL than the one that we checked.
_FETCHABLE = re.compile(
    rf"(?:https?|ssh|git)://(?:{_USER})?{HOST}(?::\d{{1,5}})?/{_PATH}|{_USER}{HOST}:/?{_PATH}", re.A | re.I
)
_REF = re.compile(r"[^\s:*^~?\[\\+-][^\s:*^~?\[\\]*")
_USUAL_PORTS = {"https": "443", "http": "80", "ssh": "22", "git": "9418"}
_SAFE_CONFIG = (
    "http.followRedirects=false",
    "core.hooksPath=/dev/null",
    "fetch.uriProtocols=",
    "transfer.bundleURI=false",
)


@dataclass(frozen=True)
class Remote:
    url: str
    scheme: str
    host: str  # with the port, unless that is the usual one
    path: str

    @property
    def identity(self) -> str:
        return f"{self.host}/{self.path}"

    @property
    def name(self) -> str:
        return urls.name_in(self.url)

    @property
    def clone(self) -> Path:
        folder = hashlib.sha256(self.identity.encode()).hexdigest()[:16]
        return Path(settings.DATA_DIR, "clones", folder, f"{self.name}.git")


def parse(text: str) -> Remote:
    text = text.strip().rstrip("/")
    url = urls.parse(text) if _FETCHABLE.fullmatch(text) else None
    if re.match(r"\w+://[^/]*:[^/]*@", text) or (url and url.login and url.scheme != "ssh"):
        raise Problem("Leave the login out of the URL. Give the worker an SSH key or a git credential helper instead.")
    if not url or {"", ".", ".."} & set(url.path.split("/")):
        raise Problem("That is not a git URL that can be cloned. Write https://HOST/PATH or git@HOST:PATH.")
    host = url.host if url.port in ("", _USUAL_PORTS[url.scheme]) else f"{url.host}:{url.port}"
    return Remote(text, url.scheme, host, url.path)


def local_ref(ref: str) -> str:
    """Where a clone keeps the remote's branch or tag of this name, or without one its default branch."""
    return f"refs/fetched/{hashlib.sha256(ref.encode()).hexdigest()[:16]}" if ref else "refs/heads/explored"


def fetch(remote: Remote, check: Callable[[], object], max_seconds: float, ref: str = "") -> Path:
    """Bring the clone up to the default branch and `ref`. Nothing is checked out, so nothing of the repo's runs."""
    if ref and not _REF.fullmatch(ref):
        raise Problem(f"“{ref}” is not the name of a branch or tag.")
    with leases.hold(f"clone {remote.identity}", LOCK_SECONDS, wait=max_seconds, renew=True) as acquired:
        if not acquired:
            raise Problem(f"{remote.url} is still being fetched for another run. Try again when that has finished.")
        return _fetch(remote, check, max_seconds, ref)


def _fetch(remote: Remote, check: Callable[[], object], max_seconds: float, ref: str) -> Path:
    clone, deadline = remote.clone, time.monotonic() + max_seconds

    def watch() -> None:
        check()
        if time.monotonic() > deadline:
            raise Problem(f"Fetching {remote.url} took longer than the cap on time. Raise the cap and try again.")
        if _size(clone) > MAX_CLONE_BYTES:
            shutil.rmtree(clone.parent, ignore_errors=True)
            raise Problem(f"{remote.url} is over {MAX_CLONE_BYTES // 10**9} GB. Clone it yourself and give its folder.")

    clone.mkdir(parents=True, exist_ok=True)
    os.utime(clone.parent)
    # Only one fetch of a repo runs at a time, so any lock here is that of a git which was killed.
    for leftover in (*clone.glob("*.lock"), *clone.glob("refs/*/*.lock"), *clone.glob("objects/pack/tmp_*")):
        leftover.unlink(missing_ok=True)
    _git(remote, watch, "init", "--quiet", "--bare", "--template=", "--initial-branch=explored")
    _git(remote, watch, "config", "remote.origin.url", remote.url)
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--update-shallow")
    wanted = [f"+{name or 'HEAD'}:{local_ref(name)}" for name in dict.fromkeys(["", ref])]
    _git(remote, watch, "fetch", *options, "origin", *wanted)
    return clone


def prune() -> None:
    for folder in Path(settings.DATA_DIR, "clones").glob("*"):
        if time.time() - folder.stat().st_mtime > KEEP_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _git(remote: Remote, watch: Callable[[], None], *arguments: str) -> None:
    options = [word for setting in _SAFE_CONFIG for word in ("-c", setting)]
    env = process.fetch_environment(remote.scheme) | {"GIT_DIR": str(remote.clone)}
    with tempfile.TemporaryFile() as output:
        git = process.start(*options, *arguments, env=env, stdin=subprocess.DEVNULL, output=output, new_session=True)
        with guarded(git):
            while git.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    git.wait(0.25)
                watch()
        if git.returncode:
            output.seek(0)
            raise Problem(_explain(remote, output.read(4000).decode(errors="replace")))


def _explain(remote: Remote, output: str) -> str:
    """git has one exit code for every failure, so its words are all there is to go by."""
    if "couldn't find remote ref HEAD" in output:
        return f"{remote.url} has no commits on its default branch."
    if missing := re.search(r"couldn't find remote ref (.+)", output):
        return f"{remote.url} has no branch or tag “{missing[1]}”."
    if re.search(r"error: 30\d", output):
        return f"{remote.url} redirects elsewhere, and redirects are not followed. Give the repo's final address."
    if "could not read Username" in output or "Permission denied" in output:
        return f"{remote.url} wants a login, or does not exist. Give the worker an SSH key or a git credential helper."
    cause = next((line for line in output.splitlines() if line.strip()), "git gave no reason")
    return f"{remote.url} could not be fetched: {mask(cause.removeprefix('fatal: ')).rstrip('.')}."


def _size(folder: Path) -> int:
    total = 0
    for file in folder.glob("objects/*/*"):
        with suppress(OSError):
            total += file.stat().st_size
    return total
