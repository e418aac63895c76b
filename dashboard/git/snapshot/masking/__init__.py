"""Masking secrets in text without moving any line.

A secret is known by its `formats`, by its place in one of the `commands` or calls that take a password, or by a name:
one that it is `assigned` to, or that of one of the `columns`. Every source file passes through here, so each pattern
starts with a literal, which `re` finds many times faster than it tries a list of alternatives at every position.
"""

import re
from collections.abc import Iterator

from dashboard.git.snapshot.filters import is_env_example
from dashboard.git.snapshot.masking import assigned, columns, commands, env_examples, formats
from dashboard.git.snapshot.masking.names import is_secret_name
from dashboard.git.snapshot.masking.values import Span

__all__ = ["MASK", "is_secret_name", "mask", "mask_bytes", "mask_given"]

MASK = b"[masked]"

_GIVEN = re.compile(
    r"""(?<![\w-])(?P<name>[\w-]++)(?:\??: ?[\w.|?\[\] ]{1,60}?)? ?= ?(?:\w+\()?"""
    r"""(?P<value>"[^"]*+"|'[^']*+'|(?<==)(?<=[A-Z\d]=)[^\s,)]++)"""
)


def mask_given(text: str) -> str:
    """For a command or a signature that is quoted: whatever a secret's name is given, however harmless it looks."""

    def masked(found: re.Match[str]) -> str:
        is_secret = is_secret_name(found["name"]) and found["value"].strip("\"'") and "$" not in found["value"]
        return found[0].removesuffix(found["value"]) + MASK.decode() if is_secret else found[0]

    return _GIVEN.sub(masked, text) if "=" in text else text


def mask(text: str) -> str:
    return mask_bytes(text.encode(errors="replace")).decode(errors="replace")


def mask_bytes(data: bytes, path: str = "") -> bytes:
    """Text without a path is taken for prose."""
    pieces, position = [], 0
    for start, end in sorted(_secrets(data, path), key=lambda span: (span[0], -span[1])):
        end = start + len(data[start:end].rstrip(b"\\"))  # In JSON, that escapes the closing quote.
        if start >= position:
            lines = data[start:end].split(b"\n")
            pieces += [data[position:start], b"\n".join(MASK if line.strip() else line for line in lines)]
        position = max(position, end)
    return b"".join([*pieces, data[position:]]) if pieces else data


def _secrets(data: bytes, path: str) -> Iterator[Span]:
    lower = data.lower()
    yield from formats.find(data, lower)
    yield from commands.find(data, lower)
    yield from columns.find(data, lower)
    yield from assigned.find(data, lower, path)
    if is_env_example(path):
        yield from env_examples.find(data)
