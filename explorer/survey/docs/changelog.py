"""Reading a repo's changelog and roadmap."""

import re
from typing import NamedTuple

from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import prose, texts
from explorer.survey.docs.texts import Block, Quote

_UNRELEASED = re.compile(
    r"(?i)unreleased|upcoming|\btbd\b|in development|not yet released|^\W*(?:next|master|main|head)\b|dev\b"
)
_VERSION = re.compile(r"\d+\.\d+")
_NEWS = re.compile(r"/(?:new|feat|add)|\.(?:feature|added)")
_FRAGMENTS = ("changelog", "changelog.d", "changes", "newsfragments", ".changeset", "changelogs/unreleased")


class ChangelogEntry(NamedTuple):
    group: str  # the sub-heading it stands under, such as "Added"
    quote: Quote


class Release(NamedTuple):
    title: str
    path: str
    line: int
    entries: list[ChangelogEntry]


class Changelog(NamedTuple):
    path: str | None
    unreleased: list[ChangelogEntry]
    latest: Release | None


def read_changelog(inventory: Inventory) -> Changelog:
    paths = inventory.guides(r"change[_-]?log|changes|history|news|release[_-]?notes|releases")
    path = next((path for path in paths if inventory.document(path)), None)
    unreleased = _fragments(inventory)
    document = inventory.document(path) if path else []
    heads = [block for block in document if block.kind == "heading" and _is_release(block.plain)]
    heads = heads or [
        block
        for block in document
        if block.kind == "paragraph" and re.match(r"(?i)(?:version |v)?\d+\.\d+|unreleased", block.plain)
    ]
    for head, following in zip(heads[:3], [*heads[1:], None], strict=False):
        assert path
        blocks = [block for block in document if head.start < block.start < (following.start if following else 10**9)]
        if _UNRELEASED.search(head.plain) or any(re.fullmatch(r"(?i)\W*unreleased\W*", one.text) for one in blocks[:1]):
            unreleased += _entries(path, blocks)
        else:
            return Changelog(
                path, unreleased, Release(prose.shorten(head.plain, 80), path, head.start, _entries(path, blocks))
            )
    return Changelog(path, unreleased, None)


def plans(inventory: Inventory) -> list[ChangelogEntry]:
    found = []
    for path in inventory.guides("roadmap|todo"):
        found += _entries(path, inventory.document(path))
    if readme := inventory.readme(inventory.top):
        document = inventory.document(readme)
        for block in document:
            if block.kind == "heading" and re.match(r"(?i)road ?map|planned|future|to-?do", block.plain):
                found += _entries(readme, texts.section(document, block))
    done = {
        (path, number)
        for path in {entry.quote.path for entry in found}
        for number, line in enumerate(inventory.snapshot.lines(path), 1)
        if "[x]" in line.lower()
    }
    return [entry for entry in found if (entry.quote.path, entry.quote.start) not in done]


def _is_release(title: str) -> bool:
    return bool(_VERSION.search(title) or _UNRELEASED.search(title))


def _entries(path: str, blocks: list[Block]) -> list[ChangelogEntry]:
    items = [block for block in blocks if block.kind == "item"]
    outermost = min((block.level for block in items), default=0)
    found, group = [], ""
    for block in blocks[:400]:
        if block.kind == "heading" or (items and block.kind == "paragraph" and len(block.text) < 30):
            group = block.plain.rstrip(":") if block.kind == "heading" or block.text.endswith(":") else group
        elif block.level == outermost and block.kind == ("item" if items else "paragraph"):
            # Links to commits and issues: the citation leads to them.
            text = re.sub(r",? ?\((?:[0-9a-f]{7,40}|#\d+)\)|,? closes(?: #\d+)+| \(@[\w-]+\)", "", block.plain)
            if len(text) > 8:
                found.append(ChangelogEntry(group, Quote(prose.lead(text, 120, 320), path, block.start, block.end)))
    return found


def _fragments(inventory: Inventory) -> list[ChangelogEntry]:
    """Some repos keep each unreleased entry in a file of its own."""
    found = []
    for path in inventory.near_top(r"(?!readme|template|.*\d\.\d)[^.].*\.(?:md|rst|txt)", *_FRAGMENTS)[:60]:
        blocks = inventory.document(path)
        if 0 < len(blocks) <= 4:
            found += _entries(path, blocks)[:1]
    return sorted(found, key=lambda entry: not _NEWS.search(inventory.from_top(entry.quote.path)))
