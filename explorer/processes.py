"""Ending a child process and all that it started, even if we are killed first."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

GRACE_SECONDS = 1


@contextmanager
def guarded(process: subprocess.Popen[bytes]) -> Iterator[None]:
    """Ends a process that leads its own group, and all that it started, when the block ends or we die."""
    with process, _watchdog(process.pid):
        try:
            yield
        finally:
            terminate(process)


@contextmanager
def _watchdog(group: int) -> Iterator[None]:
    """A shell that kills the group when its input closes, which the kernel does even if we die by SIGKILL."""
    command = ["/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"', str(group)]
    with subprocess.Popen(command, env={}, stdin=subprocess.PIPE, start_new_session=True) as watchdog:
        try:
            yield
        finally:
            watchdog.kill()


def terminate(process: subprocess.Popen[bytes]) -> None:
    """Asks the process's group to stop, then kills what is left of it."""
    descendants = []
    if process.poll() is None:
        # A tool's shell may have moved to a group of its own.
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(GRACE_SECONDS)
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
    process.wait()
