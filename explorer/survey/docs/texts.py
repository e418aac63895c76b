"""A repo's documents as blocks with line numbers. One lenient reader serves Markdown, reStructuredText and AsciiDoc."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from explorer.survey.docs import prose

MAX_LINES = 1500
_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".rdoc", ".txt")
_HEADING = re.compile(r"(#{1,6}|={1,6})\s+(\S.*)")
_RULE = re.compile(r"([=~^*#+_-])\1{2,}")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_HTML_BLOCK = re.compile(r"</?(?:p|h\d|div|hr|table|details|picture)\b")
_NOT_PROSE = re.compile(r"\.\. |:[\w -]+:(?: |$)|\[[^\]]+\]: |\|?[ :|-]+$|image::?")

Kind = Literal["heading", "paragraph", "item", "row", "code"]


class Quote(NamedTuple):
    text: str
    path: str
    start: int
    end: int


class Block(NamedTuple):
    kind: Kind
    text: str  # with its markup; a line of code is a block of its own
    start: int
    end: int
    level: int  # a heading's depth, or an item's indent
    trail: tuple[str, ...]  # the headings above it

    @property
    def plain(self) -> str:
        return prose.plain(self.text[:3000])


def is_document(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.lower().endswith(_SUFFIXES) or (name.isupper() and "." not in name)


def blocks(source: str) -> list[Block]:
    """Without those that did not decode."""
    found = []
    trail: list[tuple[int, str]] = []
    for kind, text, start, end, level in _scan(source.split("\n", MAX_LINES)[:MAX_LINES]):
        if kind == "heading":
            trail = [above for above in trail if above[0] < level]
        if prose.UNDECODED not in text:
            found.append(Block(kind, text, start, end, level, tuple(title for _, title in trail)))
        if kind == "heading":
            trail.append((level, prose.plain(text[:300])))
    return found


def section(document: list[Block], heading: Block) -> list[Block]:
    """The blocks under a heading, with its sub-headings."""
    under = []
    for block in document[document.index(heading) + 1 :]:
        if block.kind == "heading" and block.level <= heading.level:
            break
        under.append(block)
    return under


def opening(path: str, under: list[Block]) -> Quote | None:
    """The first paragraphs and items of a section."""
    kept: list[Block] = []
    for block in under:
        if block.kind not in ("paragraph", "item") and kept:
            break
        if block.kind in ("paragraph", "item") and block.plain:
            kept.append(block)
            if sum(len(block.text) for block in kept) > 350:
                break
    text = " ".join(f"• {block.plain}" if block.kind == "item" else block.plain for block in kept)
    return Quote(prose.lead(text, 500, 700), path, kept[0].start, kept[-1].end) if kept else None


def _scan(lines: list[str]) -> Iterator[tuple[Kind, str, int, int, int]]:
    underlines: list[str] = []
    at = _after_front_matter(lines)
    while at < len(lines):
        raw, line = lines[at], lines[at].strip()
        below = lines[at + 1].strip() if at + 1 < len(lines) else ""
        indent = len(raw) - len(raw.lstrip())
        at += 1
        if line.startswith(("```", "~~~")) and not (_RULE.fullmatch(line) and len(line) > 4):
            while at < len(lines) and not lines[at].strip().startswith(line[:3]):
                yield "code", lines[at].strip(), at + 1, at + 1, 0
                at += 1
            at += 1
        elif line.startswith("<!--"):
            while at < len(lines) and "-->" not in lines[at - 1]:
                at += 1
        elif not line or _RULE.fullmatch(line) or _NOT_PROSE.match(line):
            continue
        elif indent < 4 and (heading := _HEADING.match(line)):
            yield "heading", heading[2].rstrip("#= "), at, at, len(heading[1])
        elif _RULE.fullmatch(below) and not _ITEM.match(line):
            if below[0] not in underlines:
                underlines.append(below[0])
            yield "heading", line, at, at, {"=": 1, "-": 2}.get(below[0], underlines.index(below[0]) + 1)
            at += 1
        elif line.startswith("|"):
            yield "row", line.strip("| "), at, at, 0
        elif not (item := _ITEM.match(line)) and (indent >= 4 or raw.startswith("\t") or line.startswith("$ ")):
            yield "code", line, at, at, 0
        else:
            start, parts = at, [line[item.end() :] if item else line.lstrip("> ")]
            while at < len(lines) and _continues(lines[at].strip()):
                parts.append(lines[at].strip().lstrip("> "))
                at += 1
            yield "item" if item else "paragraph", " ".join(parts), start, at, indent if item else 0


def _continues(line: str) -> bool:
    return bool(line.strip("> ")) and not (
        _HTML_BLOCK.match(line)
        or _ITEM.match(line)
        or _HEADING.match(line)
        or _RULE.fullmatch(line)
        or line.startswith(("```", "|", ".. "))
    )


def _after_front_matter(lines: list[str]) -> int:
    if lines[0].strip() != "---":
        return 0
    return next((at + 1 for at, line in enumerate(lines[:60]) if at and line.strip() == "---"), 0)
