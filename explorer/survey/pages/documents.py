"""Documentation: the repo's own documents."""

import posixpath
import re
from typing import NamedTuple

from dashboard.text import count
from explorer.survey.code import vocabulary
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose, texts
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import cite, code, listed, quoted, text
from explorer.survey.pages.topics import DOCS

MAX_DOCUMENTS = 300
MAX_HEADINGS = 30
MAX_WORDS = 30
MAX_CHARACTERS = 60_000

_NOT_ABOUT_THE_REPO = re.compile(r"(?i)(?:^|/)(?:licen[sc]e|copying|notice|\w+_template)[^/]*(?:/|$)")
_TITLE_IN_FRONT_MATTER = re.compile(r"---\n(?:(?!---).*\n){0,30}?title: *(.{1,200})")
_VERSION = re.compile(r"(?i)^\W*(?:version |release |v)?\d+\.\d+\.\d|^\W*(?:unreleased|latest changes)")
_ADDRESS = re.compile(r"https?://\S+")


class Summary(NamedTuple):
    title: str
    opening: str
    start: int  # the lines of the opening
    end: int
    headings: list[str]
    words: list[str]


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    paths = _documents(analysis.inventory)
    read = {path: Summary(*analysis.matches.cached(path, "summary", _summary)) for path in paths[:MAX_DOCUMENTS]}
    summaries = {path: summary for path, summary in read.items() if summary.title or summary.opening}
    # The other pages already quote a lone README, unless it is a manual in itself.
    if len(summaries) < 2 and not any(len(summary.headings) > 2 for summary in summaries.values()):
        return []
    builder = PageBuilder(analysis.inventory.name, DOCS)
    titles = dict.fromkeys(quoted(summary.title) for summary in summaries.values() if summary.title)
    among = f": {listed(titles, 10)}" * bool(titles)
    builder.paragraph(f"The documents of {text(builder.repo)}, with what each covers{among}.")
    if rest := paths[MAX_DOCUMENTS:]:
        folders = listed(dict.fromkeys(code(f"{posixpath.dirname(path)}/") for path in rest), 10)
        builder.paragraph(f"The list stops at {MAX_DOCUMENTS}, and lacks {count(len(rest), 'document')} in {folders}.")
    for path in sorted(summaries, key=posixpath.split):
        _describe(builder, path, summaries[path])
    return [builder]


def _documents(inventory: Inventory) -> list[str]:
    """The nearest to the top first, which leaves translations and old versions to the last."""

    def is_wanted(path: str, role: Role) -> bool:
        is_prose = not path.lower().endswith(".txt") or role is Role.DOCS or "readme" in path.lower()
        is_own = role not in (Role.VENDORED, Role.GENERATED) and (role is not Role.TEST or path.endswith("README.md"))
        return texts.is_document(path) and "." in posixpath.basename(path) and is_prose and is_own

    found = (path for path, role in inventory.roles.items() if is_wanted(path, role))
    return sorted((path for path in found if not _NOT_ABOUT_THE_REPO.search(path)), key=lambda p: (p.count("/"), p))


def _summary(source: str) -> Summary:
    blocks = texts.blocks(source[:MAX_CHARACTERS])
    headings = [block for block in blocks if block.kind == "heading"]
    if stated := _TITLE_IN_FRONT_MATTER.match(source):
        title = stated[1].strip("\"' ")
    else:
        title = headings.pop(0).plain if headings and headings[0].level == min(one.level for one in headings) else ""
    topics = [one for one in headings if not _is_of_a_version(one)]
    highest = sorted(sorted(topics, key=lambda one: one.level)[:MAX_HEADINGS], key=lambda one: one.start)
    names = [*filter(None, dict.fromkeys(prose.shorten(one.plain, 80) for one in highest))]
    paragraphs = (block for block in blocks[:12] if block.kind == "paragraph" and block.plain[:1].isalpha())
    opening = next((block for block in paragraphs if _is_sentence(block.plain) and not _is_of_a_version(block)), None)
    quote = (prose.lead(opening.plain, 100, 240), opening.start, opening.end) if opening else ("", 1, 1)
    body = "\n".join(_ADDRESS.sub("", block.text) for block in blocks if not _is_of_a_version(block))
    words = vocabulary.frequent_words(vocabulary.without_values(body), MAX_WORDS, " ".join([title, quote[0], *names]))
    return Summary(prose.shorten(title, 100), *quote, names, words)


def _is_of_a_version(block: texts.Block) -> bool:
    """A changelog's releases are no topics, and would change the page with each one."""
    return any(map(_VERSION.search, [*block.trail, block.text * (block.kind == "heading")]))


def _is_sentence(line: str) -> bool:
    return len(line) > 25 and not line.startswith("import ") and "@" not in line and not prose.is_legal(line)


def _describe(builder: PageBuilder, path: str, summary: Summary) -> None:
    builder.heading(cite(path))
    if summary.title:
        builder.bullet(f"**{quoted(summary.title)}**")
    if summary.opening:
        builder.bullet(f"{quoted(summary.opening)} {cite(path, summary.start, summary.end)}")
    if summary.headings:
        builder.bullet(f"Headings include {listed(map(quoted, summary.headings))}.")
    if summary.words:
        builder.bullet(f"Frequent words: {', '.join(summary.words)}.")
