"""The supervisor's child processes, none of which may outlive it."""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import psutil

from dashboard.server.embedded.state import EmbeddedError, ServerFolder

Command = Sequence[str | Path]

PR_SET_PDEATHSIG = 1
GRACE_SECONDS = 15


class ChildFailed(EmbeddedError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        #: The last lines that the process wrote.
        self.output = output


class Children:
    """Runs named processes, each with a log of that name. `pause` waits a moment, and raises to call the work off."""

    def __init__(self, folder: ServerFolder, pause: Callable[[], None]) -> None:
        self.folder = folder
        self.pause = pause
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self._started: dict[str, tuple[int, float]] = {}

    def start(self, name: str, command: Command, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
        with self.folder.open_log(name) as log:
            process = subprocess.Popen(
                command,
                env=env,
                cwd=self.folder.path,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=_die_with_parent,
            )
        self.running[name] = process
        self._started[name] = (process.pid, psutil.Process(process.pid).create_time())
        self.folder.write("children.json", json.dumps(self._started))
        return process

    def run(self, name: str, command: Command, env: Mapping[str, str]) -> bool:
        """Run a command to its end, and say whether it succeeded."""
        process = self.start(name, command, env)
        while process.poll() is None:
            self.pause()
        del self.running[name]
        return process.returncode == 0

    def wait_until(self, name: str, ready: Callable[[], bool], problem: str) -> None:
        while not ready():
            if self.running[name].poll() is not None:
                raise self.failure(name, problem)
            self.pause()

    def failure(self, name: str, problem: str) -> ChildFailed:
        output = " ".join(self.folder.tail(name, 4))
        return ChildFailed(f"{problem} The end of {self.folder.log_path(name)}: {output or '(empty)'}", output)

    def stop_all(self) -> None:
        """Newest first, so that Hindsight goes before its database. SIGINT is PostgreSQL's fast, clean shutdown."""
        while self.running:
            _, process = self.running.popitem()
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def stop_orphans(self) -> None:
        """End what a killed supervisor left."""
        for process in reversed(_alive(self.folder).values()):
            with contextlib.suppress(psutil.Error):
                process.send_signal(signal.SIGINT)
                if psutil.wait_procs([process], GRACE_SECONDS)[1]:
                    process.kill()


def is_running(folder: ServerFolder, name: str) -> bool:
    """For any process to ask, not only the supervisor."""
    return name in _alive(folder)


def _alive(folder: ServerFolder) -> dict[str, psutil.Process]:
    """The creation time tells a child from another process that now has the same id."""
    try:
        started = json.loads(folder.read("children.json"))
    except ValueError:
        return {}
    alive = {}
    for name, (pid, created_at) in started.items():
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            if process.create_time() == created_at and process.status() != psutil.STATUS_ZOMBIE:
                alive[name] = process
    return alive


def _die_with_parent() -> None:
    # A shell starts background jobs with SIGINT ignored, and children would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGINT)
