import contextlib
import os
import pty
import re
import sys
import termios

from dashboard import terminal
from tests.support.waiting import eventually


def test_a_log_gets_a_line_for_each_step_and_now_and_then_its_count(capsys, monkeypatch):
    with terminal.Progress("Opening") as progress:
        for done in range(5001):
            progress.step("Reading \x1b[2J", done, 5000)
        first = capsys.readouterr()
        monkeypatch.setattr(terminal, "REPEAT_SECONDS", 0)
        eventually(lambda: ": 5,000 of 5,000\n" in capsys.readouterr().err)
    assert first.out == ""
    assert re.fullmatch(r"\[0:\d\d\] Opening\n\[0:\d\d\] Reading \ufffd\[2J: 0 of 5,000\n", first.err)


def test_quick_work_says_nothing(capsys):
    with terminal.Progress("Listing", quiet=60) as progress:
        progress.step("Writing")
    assert capsys.readouterr() == ("", "")


def test_a_terminal_gets_one_line_that_fits_and_gives_way_to_notes(monkeypatch):
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 20))
    monkeypatch.setenv("TERM", "xterm")
    with open(device, "w", encoding="utf-8") as stream, contextlib.redirect_stderr(stream):
        assert sys.stderr.isatty()
        with terminal.Progress("読" * 30):
            terminal.note("A note")
        terminal.note("End")
        seen = b""
        while not seen.endswith(b"End\r\n"):
            seen += os.read(screen, 4096)
    os.close(screen)
    drawn = seen.decode().split("\r\x1b[K")
    assert re.fullmatch(r". 0:\d\d 読{6}", drawn[0])
    assert any(part.startswith("A note\r\n") for part in drawn[1:])
