"""A parsed file that remembers where each value stood, and the error that points there."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from dashboard.problems import Problem
from dashboard.text import printable

#: The path to a value, such as ("pages", 2, "name").
Key = tuple[str | int, ...]
MISTAKES_SHOWN = 20
ENTRIES_LISTED = 500


class UnquotedValue(str):
    """A value written without quotes. Only its place says whether `no` or `1.10` is text."""


class InvalidTemplate(Problem):
    def __init__(self, name: str, mistakes: Iterable[str]) -> None:
        found = list(dict.fromkeys(mistakes))
        self.mistakes = found[:MISTAKES_SHOWN]
        if len(found) > MISTAKES_SHOWN:
            self.mistakes.append("There are more.")
        self.title = f"{name} cannot be used, so nothing was changed."
        super().__init__("\n".join([self.title, *self.mistakes]))


@dataclass
class ParsedFile:
    name: str
    data: Any = None
    lines: dict[Key, int] = field(default_factory=dict)
    #: Where the data was gathered from several files: the file behind each part.
    files: dict[Key, str] = field(default_factory=dict)
    #: What was assumed while reading, for the preview to say.
    notes: list[str] = field(default_factory=list)

    def mistake(self, key: Key, message: str) -> str:
        outward = [key[:length] for length in range(len(key), -1, -1)]
        file = next((part for part in outward if part in self.files), ())
        line = next((self.lines[part] for part in outward if part in self.lines and len(part) >= len(file)), None)
        spelled = "".join(f"[{p}]" if isinstance(p, int) else f".{shorten(p)}" for p in key[len(file) :])
        place = [self.files.get(file, ""), f"line {line}" if line else "", spelled.removeprefix(".")]
        where = ", ".join(filter(None, place))
        return f"{where}: {message}" if where else f"{message[0].upper()}{message[1:]}"


def invalid_at_line(name: str, line: int, message: str) -> InvalidTemplate:
    return InvalidTemplate(name, [f"line {line}: {message}"])


def shorten(text: str, length: int = 60) -> str:
    text = printable(text[: length + 1])
    return text if len(text) <= length else f"{text[:length]}…"


def listing(heading: str, entries: list[str]) -> list[str]:
    """One note of several lines, or none if there is nothing to list."""
    more = [f"and {len(entries) - ENTRIES_LISTED:,} more"] if len(entries) > ENTRIES_LISTED else []
    return ["\n  ".join([heading, *entries[:ENTRIES_LISTED], *more])] if entries else []


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest of the known words."""
    choices = sorted(known)
    if close := nearest(word, choices, 0.5 if len(choices) <= 20 else 0):
        return f"Did you mean “{close}”?"
    return f"The choices are {', '.join(choices)}." if choices else ""


def nearest(word: str, known: Iterable[str], closeness: float) -> str | None:
    return next(iter(difflib.get_close_matches(word[:100].lower(), known, 1, closeness)), None)
