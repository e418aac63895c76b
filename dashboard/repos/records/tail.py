"""Reads what was added to a log since last time, a line at a time."""

import codecs
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dashboard.repos.files import open_regular

MAX_LINE = 256 * 1024
#: Of a longer backlog, only the end is read.
MAX_BACKLOG = 128 * 2**20
_HEAD = 256


def new_lines(path: Path, position: dict[str, Any]) -> Iterator[bytes]:
    """Advances `position`, a JSON object that the caller keeps. An overlong line comes back cut short.

    A log that was replaced or truncated is read from its start, and `position["rewound"]` is set meanwhile.
    """
    with open_regular(path) as stream:
        size = os.fstat(stream.fileno()).st_size
        offset = position.get("offset", 0)
        head = stream.read(_HEAD)
        if offset and (size < offset or _digest(head[:offset]) != position.get("head")):
            offset = 0
            position.update(rewound=True, bad=0, unknown=0)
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
        position.update(offset=offset, head=_digest(head[:offset]), rewound=False)


def _is_whole_object(line: bytes) -> bool:
    return line.endswith(b"}") and line.count(b"{") == line.count(b"}")


def _digest(head: bytes) -> str:
    return hashlib.sha256(head).hexdigest()[:16]
