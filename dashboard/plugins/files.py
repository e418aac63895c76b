"""Bounded reads of files that other programs write, and may be writing right now."""

import codecs
import json
import os
import re
import stat
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from dashboard.text import decode, printable

MAX_BYTES = 4 * 1024 * 1024

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


@dataclass(frozen=True)
class File:
    path: Path
    modified: datetime | None = None
    text: str = field(default="", repr=False)
    data: dict[str, Any] = field(default_factory=dict, repr=False)
    problem: str = ""
    """Why it could not be read, worded to follow the file's name. Never quotes the content."""
    has_bom: bool = False
    """It starts with a byte-order mark, which we skip and the plugins' JSON parsers do not."""
    is_wide: bool = False
    """It is in UTF-16 or UTF-32, which the plugins cannot read either."""

    @property
    def exists(self) -> bool:
        return self.modified is not None or bool(self.problem)


def open_regular(path: Path) -> BinaryIO:
    """Open a file without hanging on a pipe that someone left under its name."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, "not a regular file")
    return os.fdopen(descriptor, "rb")


def read_text(path: Path) -> File:
    try:
        with open_regular(path) as stream:
            status = os.fstat(stream.fileno())
            raw = stream.read(min(status.st_size, MAX_BYTES) + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return File(path)
    except OSError as error:
        return File(path, problem=f"cannot be read ({error.strerror})")
    modified = datetime.fromtimestamp(status.st_mtime, UTC)
    if len(raw) > MAX_BYTES:
        return File(path, modified, problem=f"is larger than {MAX_BYTES // 2**20} MB")
    text = decode(raw, errors="replace")
    is_wide = b"\0" in raw and "\0" not in text
    return File(path, modified, text, has_bom=raw.startswith(_BYTE_ORDER_MARKS), is_wide=is_wide)


def read_json(path: Path, *, comments: bool = False) -> File:
    """A file that should hold one JSON object. With `comments`, the JSONC dialect is accepted."""
    file = read_text(path)
    if file.problem or not file.exists:
        return file
    text = _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", file.text)) if comments else file.text
    try:
        data = json.loads(text)
        problem = "" if isinstance(data, dict) else "is not a JSON object"
    except json.JSONDecodeError as error:
        problem = f"is invalid JSON (line {error.lineno}, column {error.colno})" if text.strip() else "is empty"
    except (RecursionError, ValueError):
        problem = "is invalid JSON (nested too deeply, or a number is too long)"
    return replace(file, data={} if problem else data, problem=problem)


def children(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder))]
    except (OSError, ValueError):
        return []


def text_of(value: object, limit: int = 300) -> str:
    """A field that should be a short string, safe to print and to store; "" when it is anything else."""
    return printable(value[:limit], "\ufffd") if isinstance(value, str) else ""


def count_of(value: object) -> int | None:
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 10:
        return int(value)
    return value if type(value) is int and 0 <= value < 10**9 else None


def mapping_of(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings_of(value: object) -> tuple[str, ...]:
    return tuple(filter(None, map(text_of, value))) if isinstance(value, list) else ()


def time_of(value: object) -> datetime | None:
    if not isinstance(value, str):
        return None
    try:
        moment = datetime.fromisoformat(value)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year >= 1970 else None
