"""Finding the statements about tables in a text of SQL, and the clauses of each. The rest is never parsed."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

NAME = r"""(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|'[^'\n]+'|[\w$%{}]+)"""
DOTTED = rf"{NAME}(?:\.{NAME}){{0,2}}"

_QUOTED = r"'(?:[^'\\]++|\\(?='\s*[,);])|\\.)*+'?|\"[^\"\n]*+\"|`[^`\n]*+`"
_NOISE = re.compile(
    rf"(?P<kept>{_QUOTED}|\bDO\s+\$\w*\$|\bEND\s*+;?\s*+\$\w*\$)|--[^\n]*|^[ \t]*#[^\n]*|/\*.*?(?:\*/|\Z)"
    r"|\bAS\s+(?P<tag>\$\w*\$).*?(?:(?P=tag)|\Z)",  # the body of a function, which does not run
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_DOWN = re.compile(
    r"^[ \t]*(?:--|#)[ \t#-]*(?:\+goose |\+migrate |migrate:|!|//@)?(down|undo|up)s?\b(?: migration| notransaction"
    r"| transaction:\w+)?[ \t-]*$|^-+ create above / (drop) below",
    re.IGNORECASE | re.MULTILINE,
)
_START = re.compile(
    r"(?:^|;|\b(?:BEGIN|THEN|ELSE)\b)[ \t]*+(?P<verb>CREATE|ALTER|DROP|RENAME)\s+"
    r"(?:(?:OR\s+REPLACE|UNLOGGED|VIRTUAL|CACHED|MEMORY)\s+)?TABLE\s+(?P<condition>IF\s+(?:NOT\s+)?EXISTS\s+)?(?:ONLY\s+)?"
    rf"|{_QUOTED}",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_PUNCTUATION = re.compile(rf"{_QUOTED}|[(),;]|\bGO\b", re.DOTALL)
_NAME = re.compile(NAME)


class Statement(NamedTuple):
    verb: str
    is_conditional: bool
    line: int  # counted from 0
    rest: str  # from the name of its table to the next such statement


def upwards(text: str) -> str:
    """The text without its comments and the sections that undo it. Lines keep their numbers."""
    pieces, position, is_up = [], 0, True
    for marker in [*_DOWN.finditer(text), None]:
        piece = text[position : marker.start() if marker else None]
        pieces.append(piece if is_up else "\n" * piece.count("\n"))
        if marker:
            position, is_up = marker.start(), (marker[1] or "").lower() == "up"
    return _NOISE.sub(lambda found: found["kept"] or " " + "\n" * found[0].count("\n"), "".join(pieces))


def statements(text: str) -> Iterator[Statement]:
    line = position = 0
    starts = [found for found in _START.finditer(text) if found["verb"]]
    for found, following in zip_longest(starts, starts[1:]):
        line += text.count("\n", position, found.end())
        position = found.end()
        rest = text[position : following.start() if following else None]
        yield Statement(found["verb"].upper(), bool(found["condition"]), line, rest)


def clauses(text: str, start: int) -> Iterator[tuple[int, str]]:
    """What stands between commas, up to the end of the statement or bracket, and how many lines below `start`."""
    depth = lines = 0
    for mark in _PUNCTUATION.finditer(text, start):
        is_last = mark[0] in (";", "GO") or (mark[0] == ")" and not depth)
        depth += (mark[0] == "(") - (mark[0] == ")")
        if is_last or (mark[0] == "," and not depth):
            yield _clause(text[start : mark.start()], lines)
            if is_last:
                return
            lines, start = lines + text.count("\n", start, mark.end()), mark.end()
    yield _clause(text[start:], lines)


def bare(dotted: str) -> str:
    """A table's name without its quotes and its schema."""
    name: str = _NAME.findall(dotted)[-1]
    return name.strip("\"`[]'")


def _clause(text: str, lines: int) -> tuple[int, str]:
    return lines + text.count("\n", 0, len(text) - len(text.lstrip())), " ".join(text.split())
