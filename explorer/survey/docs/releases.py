"""The sections of one changelog: what is not yet released, and the latest release."""

import re
from typing import NamedTuple

from explorer.survey.docs import prose
from explorer.survey.docs.texts import Block, Quote

_NUMBER = r"\d{1,5}(?:\.\d{1,5}){1,3}"
_VERSION = re.compile(rf"(?i)(?<![\d.]){_NUMBER}(?:\.x)?(?:[.+-]?[a-z]+[.\d]*)?")
_DATE = re.compile(
    r"(?i)\d{4}[-/年]\d\d?[-/月]\d|\d\d?/\d\d?/\d{4}"
    r"|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.? [\d,thsnrd ]{0,6}\d{4}"
)
_STARTS_WITH_VERSION = re.compile(r"(?i)\W*(?:(?:version|release|v)\W{0,2})?\d+\.\d|\W*\d{4}-\d\d-\d\d")
_DEVELOPMENT_VERSION = re.compile(r"(?i)[\d.+-](?:dev|snapshot)[.\d]*$")
_NOT_RELEASED = re.compile(
    r"(?i)(?:(?:the|version|release|notes|changes|in|date|v|x) )*"
    r"(?:un ?released.*|not (?:yet )?released.*|to be released|upcoming|tb[ad]|(?:in |under )?development|dev|wip"
    r"|in progress|pending|v? ?next|master|main|head|trunk|latest changes|(?:xx|yyyy|mm|dd| )+"
    r"|unveröffentlicht|nicht veröffentlicht|non publiée?|à venir|sin publicar|no publicado|não (?:lançado|publicado)"
    r"|non rilasciato|niet uitgebracht|nieopublikowane"
    r"|не ?выпущен\w*|неопубликован\w*|未发布|未發[布佈]|待发布|未リリース|미출시|미배포)"
    r"(?: (?:version|release|changes|branch|features|yet))*"
)
# Links to commits, pull requests and their authors: the citation leads to them.
_CREDITS = re.compile(
    r"^[0-9a-f]{7,40}: |,? ?\((?:[0-9a-f]{7,40}|#\d+)\)|,? closes(?: #\d+)+| \(@[\w-]+\)"
    r"|(?: PR #\d+)? by @\S+(?: in \S+)?$"
    r"|^(?:#\d+ )?(?:`[0-9a-f]{7,40}` )?Thanks @\S+ - "
)


class ChangelogEntry(NamedTuple):
    group: str  # the sub-heading it stands under, such as "Added"
    quote: Quote


class Release(NamedTuple):
    title: str
    line: int
    entries: list[ChangelogEntry]


class Changelog(NamedTuple):
    path: str
    unreleased: list[ChangelogEntry]
    undated: list[ChangelogEntry]  # above the releases, with no word that is known to mean unreleased
    latest: Release | None


def read(path: str, document: list[Block], *, is_whole: bool = True) -> Changelog:
    heads = _heads(document)
    ends = [*(head.start for head in heads[1:]), 10**9]
    sections = list(zip(heads, ends, strict=False))
    above = [block for block in document if heads and block.start < heads[0].start and not _is_contents(block)]
    if _is_oldest_first(heads):
        sections, above = sections[::-1] if is_whole else [], []
    undated = entries(path, above) if any(block.kind == "item" for block in above) else []
    unreleased: list[ChangelogEntry] = []
    for head, end in sections[:6]:
        blocks = [block for block in document if head.start < block.start < end]
        marked = bool(blocks) and blocks[0].kind == "paragraph" and _says_unreleased(blocks[0].plain)
        if not (marked or _is_unreleased(head.plain)):
            latest = Release(prose.shorten(head.plain, 80), head.start, entries(path, blocks))
            return Changelog(path, unreleased, undated, latest)
        unreleased += entries(path, blocks[marked:])
    return Changelog(path, unreleased, undated, None)


def entries(path: str, blocks: list[Block]) -> list[ChangelogEntry]:
    """The outermost items, or where there are none, the paragraphs."""
    items = [block for block in blocks if block.kind == "item"]
    outermost = min((block.level for block in items), default=0)
    found, group = [], ""
    for block in blocks:
        if block.kind == "heading" or (items and block.kind == "paragraph" and len(block.text) < 30):
            group = block.plain.rstrip(":") if block.kind == "heading" or block.text.endswith((":", "**")) else group
        elif block.level == outermost and block.kind == ("item" if items else "paragraph"):
            text = _CREDITS.sub("", block.plain)
            if re.search(r"\w", text) and not re.fullmatch(
                r"(?i)\W*(?:none|n/a|nothing(?: yet)?|tbd|no changes)\W*", text
            ):
                found.append(ChangelogEntry(group, Quote(prose.lead(text, 120, 320), path, block.start, block.end)))
    return found


def version(text: str) -> tuple[int, ...]:
    found = re.search(r"\d{4}-\d\d-\d\d", text) if not _VERSION.search(text) else re.search(_NUMBER, text)
    return tuple(map(int, re.findall(r"\d+", found[0]))) if found else ()


def _heads(document: list[Block]) -> list[Block]:
    """The titles of releases. A sub-heading such as "Python 3.8 support" is none, nor is the file's own title."""
    headings = [(block, block.plain) for block in document if block.kind == "heading"]
    titled = [
        (one, title)
        for one, title in headings
        if _VERSION.search(title) or _DATE.search(title) or _says_unreleased(title)
    ]
    sure = [one for one, title in titled if _STARTS_WITH_VERSION.match(title)]
    if titled:
        level = sure[0].level if sure else min((one.level for one, _ in titled[1:]), default=titled[0][0].level)
        first = sure[0].start if sure else 0
        return [
            one
            for one, title in titled
            if one.level == level
            or _STARTS_WITH_VERSION.match(title)
            or (one.start < first and _says_unreleased(title))
        ]
    lines = (block for block in document if block.kind == "paragraph")
    return [block for block in lines if _STARTS_WITH_VERSION.match(block.text) or _says_unreleased(block.text)]


def _is_oldest_first(heads: list[Block]) -> bool:
    versions = [found for head in heads[:3] if (found := version(head.plain))]
    return len(versions) > 1 and versions == sorted(set(versions))


def _is_contents(block: Block) -> bool:
    return block.kind == "item" and "](#" in block.text


def _is_unreleased(title: str) -> bool:
    """By its version, or by all that it says beside that: a release may be titled "Faster local dev"."""
    found = _VERSION.search(title)
    if found and _DEVELOPMENT_VERSION.search(found[0]) and not _DATE.search(title):
        return True
    asides = re.findall(r"[(\[]([^()\[\]]+)[)\]]", title)
    return any(map(_says_unreleased, [title[found.end() :] if found else title, *asides])) or _says_unreleased(title)


def _says_unreleased(text: str) -> bool:
    return _NOT_RELEASED.fullmatch(" ".join(re.findall(r"[^\W\d_]+", text[:100]))) is not None
