"""The tools of the `api` runner. The docstrings are what the model reads. None writes or leaves the export."""

import os
import time
from fnmatch import fnmatch
from pathlib import Path

import regex

from explorer.agents.runners.session import Session

MAX_REPLY_CHARACTERS = 12_000
MAX_LINE_CHARACTERS = 300
SEARCH_SECONDS = 10


class ToolRefused(Exception):
    """A call that cannot be served. The message goes back to the model."""


class Tools:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._root = session.export.resolve()

    def list_files(self, folder: str = "") -> str:
        """List the files and folders directly inside a folder; leave it empty for the repository's root."""
        path = self._inside(folder)
        if not path.is_dir():
            raise ToolRefused(f"{folder} is not a folder.")
        self._session.on_step(f"Listed {folder or 'the root'}")
        return _reply([f"{entry.name}/" if entry.is_dir() else entry.name for entry in sorted(path.iterdir())])

    def read_file(self, path: str, start_line: int = 1, line_count: int = 200) -> str:
        """Read part of a file, with line numbers."""
        file = self._inside(path)
        if not file.is_file():
            raise ToolRefused(f"{path} is not a file.")
        self._session.note_read(str(file.relative_to(self._root)))
        lines, first = _lines(file), max(start_line, 1)
        shown = enumerate(lines[first - 1 : first - 1 + max(line_count, 1)], first)
        return _reply([f"{path} has {len(lines)} lines.", *(f"{number}: {line}" for number, line in shown)])

    def grep(self, pattern: str, glob: str = "*") -> str:
        """Find the lines that match a regular expression, in the files whose path matches the glob."""
        self._session.on_step(f"Searched for {pattern}")
        deadline = time.monotonic() + SEARCH_SECONDS
        found: list[str] = []
        try:
            expression = regex.compile(pattern)
            for name in self._files(glob):
                for number, line in enumerate(_lines(self._root / name), 1):
                    if expression.search(line, timeout=max(deadline - time.monotonic(), 0)):
                        found.append(f"{name}:{number}: {line.strip()}")
                if len(found) > MAX_REPLY_CHARACTERS // 40:
                    break
        except regex.error as error:
            raise ToolRefused(f"That is not a regular expression: {error}.") from error
        except TimeoutError:
            found.append("The search ran out of time; narrow it.")
        return _reply(found)

    def git_log(self, path: str = "", containing: str = "") -> str:
        """Show commit messages, newest first: those that touch a path, those that contain some text, or both."""
        self._session.on_step(f"Read the history of {path or 'the repository'}")
        return _reply(self._session.git_log(self._session.relative(path), containing).split("\n"))

    def _inside(self, path: str) -> Path:
        target = (self._root / path).resolve()
        if not target.is_relative_to(self._root):
            raise ToolRefused(f"{path} is outside the repository.")
        return target

    def _files(self, glob: str) -> list[str]:
        paths = (os.path.join(folder, name) for folder, _, names in os.walk(self._root) for name in names)
        names = (os.path.relpath(path, self._root) for path in paths)
        return sorted(name for name in names if fnmatch(name, glob.replace("**/", "*")))


def _lines(file: Path) -> list[str]:
    # Only a line feed ends a line, as in git and in our citations.
    return file.read_bytes().decode(errors="replace").removesuffix("\n").split("\n")


def _reply(lines: list[str]) -> str:
    text = "\n".join(line[:MAX_LINE_CHARACTERS] for line in lines).encode(errors="replace").decode()
    if len(text) > MAX_REPLY_CHARACTERS:
        return text[:MAX_REPLY_CHARACTERS] + "\n(Cut short. Ask for less, or for the next part.)"
    return text or "Nothing found."
