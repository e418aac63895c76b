"""Dividing a long page into parts. An agent reads a page whole, so each is kept to a size that is cheap to read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from explorer.survey.pages.markup import listed

MAX_CHARACTERS = 12_000
#: A page that is only this much longer stays whole, so that no part is a scrap.
SLACK = 1_000
_ROOM = MAX_CHARACTERS - 1_000  # the rest is for the links between the parts
_CONTENTS = 200
_HEADING = re.compile(r"(#{2,6}) (.*)")


@dataclass
class Part:
    blocks: list[str] = field(default_factory=list)

    @property
    def contents(self) -> str:
        """A phrase of its headings that have text of their own, as Markdown."""
        pairs = zip(map(_HEADING.fullmatch, self.blocks), self.blocks[1:], strict=False)
        titles = list(dict.fromkeys(found[2] for found, below in pairs if found and not _HEADING.fullmatch(below)))
        return listed(titles) if len(titles) < 3 or len(listed(titles)) <= _CONTENTS else f"{titles[0]} to {titles[-1]}"


def split(blocks: list[str]) -> list[Part]:
    """Between sections where that is enough, else between rows or items. A part repeats the headings above it."""
    if _size(blocks) <= MAX_CHARACTERS + SLACK:
        return [Part(blocks)]
    parts, size = [Part()], 0
    above: dict[int, str] = {}
    for piece in (piece for section in _sections(blocks) for piece in _pieces(section)):
        if size + _size(piece) > _ROOM and size > SLACK:
            level = _level(piece[0]) or 7
            parts.append(Part([heading for depth, heading in above.items() if depth < level]))
            size = 0
        for block in filter(_level, piece):
            above = {depth: heading for depth, heading in above.items() if depth < _level(block)}
            above[_level(block)] = block
        parts[-1].blocks += piece
        size += _size(piece)
    return parts


def _sections(blocks: list[str]) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for are_headings, run in groupby(blocks, key=lambda block: bool(_level(block))):
        if are_headings:
            sections.append([])
        sections[-1] += run
    return [section for section in sections if section]


def _pieces(section: list[str]) -> Iterator[list[str]]:
    if _size(section) <= _ROOM:
        yield section
        return
    headings = [block for block in section if _level(block)]
    for block in section[len(headings) :]:
        for piece in _rows(block):
            yield [*headings, piece]
            headings = []


def _rows(block: str) -> Iterator[str]:
    """A table or a list in runs that fit. Any other block stays whole."""
    if not block.startswith(("| ", "- ")):
        yield block
        return
    rows = re.split(r"\n(?! )", block)
    head, rows = (rows[:2], rows[2:]) if block.startswith("|") else ([], rows)
    run: list[str] = []
    size = 0
    for row in rows:
        if run and size + len(row) > _ROOM - SLACK:
            yield "\n".join(head + run)
            run, size = [], 0
        run.append(row)
        size += len(row) + 1
    yield "\n".join(head + run)


def _level(block: str) -> int:
    return len(found[1]) if (found := _HEADING.fullmatch(block)) else 0


def _size(blocks: list[str]) -> int:
    return sum(len(block) + 2 for block in blocks)
