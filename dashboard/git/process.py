"""Running git. Every git process of ours starts here, in one of two environments."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from dashboard.git.errors import GitFailed, GitMissing, GitTimedOut

TIMEOUT_SECONDS = 120


def isolated_environment() -> dict[str, str]:
    """For reading: none of the user's or the system's git configuration, and no network."""
    return {
        **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
        "LC_ALL": "C",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        # A partial clone would otherwise ask its remote for an object that it lacks.
        "GIT_ALLOW_PROTOCOL": "",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_FLUSH": "0",
    }


def fetch_environment(scheme: str) -> dict[str, str]:
    """For fetching over one protocol. The user's git configuration and SSH agent apply, since they hold the logins."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("GIT_") or name.startswith("GIT_SS")
    }
    return inherited | {
        "GIT_ALLOW_PROTOCOL": scheme,
        "GIT_TERMINAL_PROMPT": "0",
        "SSH_ASKPASS_REQUIRE": "never",
        "LC_ALL": "C",
    }


def start(
    *args: str,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: IO[bytes] | int = subprocess.PIPE,
    output: IO[bytes] | int = subprocess.PIPE,
    new_session: bool = False,
) -> subprocess.Popen[bytes]:
    """`env` is the whole environment, by default the isolated one. `output` takes both stdout and stderr."""
    if not (program := shutil.which("git")):
        raise GitMissing("git is not installed, or not on the PATH. Install it to explore a repo.")
    return subprocess.Popen(
        [program, *args],
        env=env or isolated_environment(),
        cwd=cwd,
        stdin=stdin,
        stdout=output,
        stderr=output,
        start_new_session=new_session,
    )


def run(
    *args: str,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: bytes = b"",
    accept: tuple[int, ...] = (0,),
    timeout: float = TIMEOUT_SECONDS,
) -> bytes:
    """What git prints. An exit code that is not in `accept` raises GitFailed."""
    with start(*args, env=env, cwd=cwd) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout=timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            raise GitTimedOut(f"git did not answer within {timeout} seconds.") from None
    if process.returncode not in accept:
        raise GitFailed(stderr)
    return stdout
