"""Running an agent's command so that it can always be stopped, and never outlives us."""

import json
import os
import selectors
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer.agents.runners.session import AgentFailed, Readiness, Session
from explorer.processes import guarded, terminate

Event = dict[str, Any]

POLL_SECONDS = 0.05
MAX_LINE_BYTES = 32 * 2**20
KEPT_OUTPUT = 4000


@dataclass(frozen=True)
class ProcessExit:
    code: int
    output: str  # the end of whatever was not an event, such as a login prompt or a usage error


def locate(program: str) -> str:
    if path := shutil.which(program):
        return os.path.abspath(path)
    raise AgentFailed(f"The command “{program}” is not on the worker's PATH.")


def readiness(program: str, logged_in: bool, login_command: str) -> Readiness:
    """Judged from files alone: starting three agents would hold up the form for seconds."""
    if os.name != "posix":
        return Readiness(False, "Needs Linux, macOS or WSL.", usable=False)
    if not shutil.which(program):
        return Readiness(False, f"Not installed: “{program}” is not on PATH.", usable=False)
    if not logged_in:
        return Readiness(False, f"Installed, but no login was found. Run “{login_command}”.")
    return Readiness(True, "Uses your own login.")


def run(
    command: list[str],
    session: Session,
    *,
    cwd: Path,
    env: dict[str, str],
    on_event: Callable[[Event], None],
    on_poll: Callable[[], None] = lambda: None,
) -> ProcessExit:
    """Feed the prompt to the command and pass on its JSON lines until it ends, or a cap or a cancel stops it."""
    # Files rather than pipes for input and errors: neither side can block on them, and the input has an end.
    with tempfile.TemporaryFile() as prompt, tempfile.TemporaryFile() as errors:
        prompt.write(session.prompt.encode(errors="replace"))
        prompt.seek(0)
        try:
            process = subprocess.Popen(
                command, cwd=cwd, env=env, stdin=prompt, stdout=subprocess.PIPE, stderr=errors, start_new_session=True
            )
        except OSError as error:
            raise AgentFailed(f"{command[0]} could not be started: {error.strerror}.") from error
        assert process.stdout
        with guarded(process), _Lines(process.stdout.fileno(), on_event) as lines:
            try:
                while process.poll() is None:
                    lines.read(POLL_SECONDS)
                    on_poll()
                    session.check_cancelled()
                    session.check_caps()
            except BaseException:
                session.meter.note_cut_off()
                raise
            finally:
                terminate(process)
                # What was written before the end was paid for, so it is still counted.
                while lines.read(0):
                    pass
                lines.flush()
                on_poll()
        errors.seek(max(0, errors.seek(0, os.SEEK_END) - KEPT_OUTPUT))
        return ProcessExit(process.returncode, (lines.other or errors.read().decode(errors="replace")).strip())


class _Lines(selectors.DefaultSelector):
    """Splits a pipe into events, without ever waiting for the end of a line."""

    def __init__(self, descriptor: int, on_event: Callable[[Event], None]) -> None:
        super().__init__()
        self.register(descriptor, selectors.EVENT_READ)
        self.other = ""
        self._descriptor, self._on_event, self._rest = descriptor, on_event, b""

    def read(self, timeout: float) -> bool:
        if not self.select(timeout):
            return False
        chunk = os.read(self._descriptor, 2**20)
        if not chunk:
            self.unregister(self._descriptor)
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        if len(self._rest) > MAX_LINE_BYTES:
            self._rest = b""
        for line in lines:
            self._take(line)
        return bool(chunk)

    def flush(self) -> None:
        self._take(self._rest)

    def _take(self, line: bytes) -> None:
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            event = None
        if isinstance(event, dict):
            self._on_event(event)
        elif line.strip():
            self.other = f"{self.other}\n{line.decode(errors='replace')}"[-KEPT_OUTPUT:]
