"""What the commands share. Results go to standard output, everything else to standard error."""

import json
import os
import shlex
import shutil
import sys
import threading
import time
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Self

from django.core.serializers.json import DjangoJSONEncoder

from dashboard import PROGRAM
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.server.embedded import EmbeddedError, Status
from dashboard.text import printable

TICK_SECONDS = 0.1
#: How often a step that goes on gets another line, where standard error is not a terminal.
REPEAT_SECONDS = 15
#: Work that is usually over at once says nothing for this long.
QUIET_SECONDS = 2
_ERASE = "\r\x1b[K"
_SPINNER = "|/-\\"

_writing = threading.RLock()
_line_is_open = False


def invocation() -> str:
    """How this user runs the program, ready to paste into a shell."""
    beside_python = Path(sys.executable).with_name(PROGRAM)
    for script in (Path(__file__).parents[1] / "scripts/run", beside_python):
        if script.is_file():
            on_path = shutil.which(PROGRAM)
            return PROGRAM if on_path and script.samefile(on_path) else shlex.quote(str(script))
    return PROGRAM


def note(text: str) -> None:
    _write(printable(text, "\ufffd", multiline=True) + "\n")


def _write(text: str) -> None:
    """Text without a line end stays only until the next write."""
    global _line_is_open
    with _writing:
        print(_ERASE * _line_is_open + text, end="", file=sys.stderr, flush=True)
        _line_is_open = bool(text) and not text.endswith("\n")


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


class Progress:
    """Shows, for the length of a `with` block, what is being done and that time passes.

    A terminal gets one line that is redrawn, and keeps the steps that took a while. Anything else gets a line for
    each step, and another every REPEAT_SECONDS. Print no result inside the block.
    """

    def __init__(self, text: str = "", *, quiet: float = 0) -> None:
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._started = self._step_started = self._told_at = time.monotonic()
        self._quiet = quiet
        self._text, self._detail, self._told = text, "", ""
        self._ended = threading.Event()
        self._ticker = threading.Thread(target=self._tick, name="progress", daemon=True)

    def __enter__(self) -> Self:
        self._show()
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._ticker.join()
        self._end_step()
        _write("")

    def step(self, text: str, done: int = 0, total: int = 0, *, detail: str = "") -> None:
        """Cheap enough to call for every item of a loop."""
        with _writing:
            is_new = text != self._text
            if is_new:
                self._end_step()
            self._text = text
            self._detail = ", ".join(filter(None, [f"{done:,} of {total:,}" if total else "", detail]))
            if is_new:
                self._show()

    def _end_step(self) -> None:
        now = time.monotonic()
        if self._live and self._text and self._told == self._text and now - self._step_started >= 1:
            note(f"  {duration(now - self._started)} {self._text}")
        self._step_started = now

    def _tick(self) -> None:
        with suppress(OSError):  # Nobody reads any more, which the command's own next line will find out.
            while not self._ended.wait(TICK_SECONDS):
                self._show()

    def _show(self) -> None:
        with _writing:
            now = time.monotonic()
            elapsed = now - self._started
            if not self._text or elapsed < self._quiet:
                return
            line = printable(self._text + (f": {self._detail}" if self._detail else ""), "\ufffd")
            if self._live:
                spinner = _SPINNER[int(elapsed / TICK_SECONDS) % len(_SPINNER)]
                _write(_fitted(f"{spinner} {duration(elapsed)} {line}"))
            elif self._text != self._told or now - self._told_at >= REPEAT_SECONDS:
                note(f"[{duration(elapsed)}] {line}")
                self._told_at = now
            self._told = self._text


def _fitted(line: str) -> str:
    """A line that wraps could not be erased."""
    room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
    for at, character in enumerate(line):
        room -= 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if room < 0:
            return line[:at]
    return line


def print_json(value: object) -> None:
    print(json.dumps(value, cls=DjangoJSONEncoder, indent=2), flush=True)


def connect() -> connection.Connection:
    """The current server. If that is the embedded one, wait for it to be installed and started."""
    server = connection.current()
    if server.is_embedded:
        server.start()
        wait_for_embedded()
        for line in connection.embedded().advice():
            note(line)
    return server


def wait_for_embedded() -> None:
    """Shows the install and the start until the server is ready."""

    first_said: dict[str, str] = {}

    def show(status: Status) -> None:
        said = status.log[-1] if status.phase == "installing" and status.log else ""
        # When a step begins, the log's last line is still that of the step before.
        is_stale = said in (status.detail, first_said.setdefault(status.detail, said))
        progress.step(status.detail, detail="" if is_stale else said)

    try:
        with Progress() as progress:
            connection.embedded().wait(on_poll=show)
    except EmbeddedError as error:
        raise Problem(str(error)) from None
