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

from dashboard.problems import Problem
from explorer.agents.runners import process
from explorer.git.snapshot import mask

MAX_CLONE_BYTES = 4 * 10**9
KEEP_SECONDS = 30 * 86400

HOST = r"(?P<host>[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?)"
_PATH = r"(?P<path>[\w~][\w.~/%+-]{0,500})"
_USER = r"(?P<user>\w[\w.-]{0,63}@)"
# Far narrower than what git takes, so that git cannot find another host in a URL than the one that we checked.
_URL = re.compile(rf"(?P<scheme>https?|ssh|git)://{_USER}?{HOST}(?::(?P<port>\d{{1,5}}))?/{_PATH}", re.A | re.I)
_SCP = re.compile(rf"{_USER}{HOST}:/?{_PATH}", re.A | re.I)
_USUAL_PORTS = {"https": "443", "http": "80", "ssh": "22", "git": "9418"}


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
        return self.path.rpartition("/")[2]

    @property
    def clone(self) -> Path:
        folder = hashlib.sha256(self.identity.encode()).hexdigest()[:16]
        return Path(settings.DATA_DIR, "clones", folder, f"{self.name}.git")


def looks_remote(text: str) -> bool:
    return bool(re.match(r"(?!file:///)[\w+.-]+://|[\w.-]+@[^/]+:|\w+::", text))


def parse(text: str) -> Remote:
    text = text.strip().rstrip("/")
    found = _URL.fullmatch(text) or _SCP.fullmatch(text)
    parts = found.groupdict() if found else {}
    scheme = parts.get("scheme", "ssh").lower()
    if re.match(r"\w+://[^/]*:[^/]*@", text) or (parts.get("user") and scheme != "ssh"):
        raise Problem("Leave the login out of the URL. Give the worker an SSH key or a git credential helper instead.")
    path = parts.get("path", "").removesuffix(".git")
    if not found or {"", ".", ".."} & set(path.split("/")):
        raise Problem("That is not a git URL that can be cloned. Write https://HOST/PATH or git@HOST:PATH.")
    port = parts.get("port") or _USUAL_PORTS[scheme]
    host = parts["host"].lower() + (f":{port}" if port != _USUAL_PORTS[scheme] else "")
    return Remote(text, scheme, host, path)


def fetch(remote: Remote, check: Callable[[], object], max_seconds: float) -> Path:
    """Bring the clone up to the remote's default branch. Nothing is checked out, so nothing of the repo's runs."""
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
    # Only one exploration of a repo runs at a time, so any lock here is that of a git which was killed.
    for leftover in (*clone.glob("*.lock"), *clone.glob("refs/heads/*.lock"), *clone.glob("objects/pack/tmp_*")):
        leftover.unlink(missing_ok=True)
    _git(remote, watch, "init", "--quiet", "--bare", "--template=", "--initial-branch=explored")
    _git(remote, watch, "config", "remote.origin.url", remote.url)
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--update-shallow")
    _git(remote, watch, "fetch", *options, "origin", "+HEAD:refs/heads/explored")
    return clone


def prune() -> None:
    for folder in Path(settings.DATA_DIR, "clones").glob("*"):
        if time.time() - folder.stat().st_mtime > KEEP_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _git(remote: Remote, watch: Callable[[], None], *arguments: str) -> None:
    if not (program := shutil.which("git")):
        raise Problem("git is not installed, or not on the PATH. Install it to explore a repo.")
    config = (
        "http.followRedirects=false",
        "core.hooksPath=/dev/null",
        "fetch.uriProtocols=",
        "transfer.bundleURI=false",
    )
    command = [program, *(word for setting in config for word in ("-c", setting)), *arguments]
    # The worker's own git configuration and SSH agent apply, since they hold its logins.
    env = {
        name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name.startswith("GIT_SS")
    }
    env |= {
        "GIT_DIR": str(remote.clone),
        "GIT_ALLOW_PROTOCOL": remote.scheme,
        "GIT_TERMINAL_PROMPT": "0",
        "SSH_ASKPASS_REQUIRE": "never",
        "LC_ALL": "C",
    }
    with tempfile.TemporaryFile() as output:
        git = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
        with process.guarded(git):
            while git.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    git.wait(0.25)
                watch()
        if git.returncode:
            output.seek(0)
            raise Problem(_explain(remote, output.read(4000).decode(errors="replace")))


def _explain(remote: Remote, said: str) -> str:
    if "couldn't find remote ref HEAD" in said:
        return f"{remote.url} has no commits on its default branch."
    if re.search(r"error: 30\d", said):
        return f"{remote.url} redirects elsewhere, and redirects are not followed. Give the repo's final address."
    if "could not read Username" in said or "Permission denied" in said:
        return f"{remote.url} wants a login, or does not exist. Give the worker an SSH key or a git credential helper."
    cause = next((line for line in said.splitlines() if line.strip()), "git gave no reason")
    return f"{remote.url} could not be fetched: {mask(cause.removeprefix('fatal: ')).rstrip('.')}."


def _size(folder: Path) -> int:
    total = 0
    for file in folder.glob("objects/*/*"):
        with suppress(OSError):
            total += file.stat().st_size
    return total
