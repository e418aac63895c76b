"""Reads what was added to a log since last time, a line at a time."""

import codecs
import hashlib
import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from dashboard.plugins.files import open_regular

MAX_LINE = 256 * 1024
#: Of a longer backlog, only the end is read.
MAX_BACKLOG = 128 * 2**20
_HEAD = 256


class _Bookmark(NamedTuple):
    offset: int
    head: str | None
    """A digest of the file's first bytes."""


def rotated(path: Path) -> Path:
    return path.with_name(f"{path.name}.1")


def new_lines(path: Path, position: dict[str, Any]) -> Iterator[bytes]:
    """Advances `position`, a JSON object that the caller keeps. An overlong line comes back cut short.

    The rotated file comes first. Each file is known by how it begins, so one that was renamed is read on from where we
    left it. A log that was replaced or truncated is read from its start, and `position["rewound"]` is set meanwhile.
    """
    with ExitStack() as stack:
        # In this order, a rotation between the two gives the same file twice, and never passes one over.
        current, older = _open(stack, path), _open(stack, rotated(path))
        if current and older and os.path.sameopenfile(current.fileno(), older.fileno()):
            older = None
        marks = [
            _Bookmark(position.get("offset", 0), position.get("head")),
            _Bookmark(*position.get("rotated", (0, None))),
        ]
        offset, older_offset = _offset(current, marks[:1]), _offset(older, marks)
        if marks[0].offset and not offset and (current or older):
            position.update(rewound=not _offset(older, marks[:1]), bad=0, unknown=0)
        if older:
            position["rotated"] = [*(yield from _read(older, older_offset))]
        if current or (older and _offset(older, marks[:1])):
            position.update((yield from _read(current, offset))._asdict() if current else {"offset": 0})
        position["rewound"] = False


def _open(stack: ExitStack, path: Path) -> BinaryIO | None:
    try:
        return stack.enter_context(open_regular(path))
    except (FileNotFoundError, NotADirectoryError):
        return None


def _offset(stream: BinaryIO | None, marks: list[_Bookmark]) -> int:
    """How far this file has been read, going by the marks that fit it."""
    if stream is None:
        return 0
    size, head = os.fstat(stream.fileno()).st_size, _head(stream)
    fitting = [mark.offset for mark in marks if mark.offset <= size and mark.head == _digest(head[: mark.offset])]
    return max(fitting, default=0)


def _read(stream: BinaryIO, offset: int) -> Generator[bytes, None, _Bookmark]:
    size, head = os.fstat(stream.fileno()).st_size, _head(stream)
    inside_line = False
    if size - offset > MAX_BACKLOG:
        offset, inside_line = size - MAX_BACKLOG, True
    stream.seek(offset)
    while offset < size and (line := stream.readline(MAX_LINE)):
        ended = line.endswith(b"\n")
        if not ended and len(line) < MAX_LINE and not _is_whole_object(line):
            break  # Still being written.
        offset += len(line)
        if not inside_line and line.strip():
            yield line.removeprefix(codecs.BOM_UTF8)
        inside_line = not ended
    return _Bookmark(offset, _digest(head[:offset]))


def _head(stream: BinaryIO) -> bytes:
    stream.seek(0)
    return stream.read(_HEAD)


def _is_whole_object(line: bytes) -> bool:
    return line.endswith(b"}") and line.count(b"{") == line.count(b"}")


def _digest(head: bytes) -> str:
    return hashlib.sha256(head).hexdigest()[:16]
