"""A page as sections of lines."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
# A code block counts as one line, so that nothing is merged into the middle of it.
_LINE = re.compile(r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?:.*\n)*?[ \t]*(?P=fence)[`~]*[ \t]*$|^.*\S.*$", re.M)


class Line(NamedTuple):
    text: str
    spaced: bool  # a blank line stands before it

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


class Section(NamedTuple):
    """A heading and what follows it, up to the next heading of any level. A page's opening has no heading."""

    title: str
    level: int
    text: str

    @property
    def lines(self) -> list[Line]:
        return lines_of(self.text)

    @property
    def body(self) -> set[str]:
        return {line.text for line in self.lines[bool(self.level) :]}


def split(markdown: str) -> list[Section]:
    """The opening comes first, even if it is empty."""
    markdown = markdown.replace("\r\n", "\n")
    starts = [(0, "", 0)]
    for line in _LINE.finditer(markdown):
        if heading := _HEADING.fullmatch(line[0]):
            starts.append((line.start(), heading[2].strip().casefold(), len(heading[1])))
    ends = [*(start for start, _, _ in starts[1:]), len(markdown)]
    return [
        Section(title, level, markdown[start:end].strip("\n"))
        for (start, title, level), end in zip(starts, ends, strict=True)
    ]


def join(texts: Iterable[str]) -> str:
    text = "\n\n".join(text for text in texts if text.strip())
    return f"{text}\n" if text else ""


def lines_of(text: str) -> list[Line]:
    lines, end = [], -2
    for found in _LINE.finditer(text):
        lines.append(Line(found[0], found.start() - end > 1))
        end = found.end()
    return lines


def text_of(lines: Sequence[Line]) -> str:
    return "".join("\n" * (1 + line.spaced) + line.text for line in lines).lstrip("\n")
