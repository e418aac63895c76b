"""Our dialect: CommonMark without raw HTML, with tables, strikethrough, tasks, bare URLs and `[[page:id]]` links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from dashboard.markdown.tables import limited_table

#: Longer text is not parsed: it is shown as it is, and counts as one section.
MAX_CHARACTERS = 1_000_000
PAGE_LINK = re.compile(r"\[\[page: ?(?P<id>[\w.-]{1,100})(?:\|(?P<label>[^\[\]\n]{1,300}))?\]\]")


@dataclass(frozen=True)
class Section:
    """A heading and the Markdown under it. The text before the first heading has level 0 and no anchor."""

    level: int
    title: str
    anchor: str
    text: str


def _page_link(state: StateInline, silent: bool) -> bool:
    # A silent call comes from the scan of a link's label, which would give up on meeting a link inside it.
    if silent or not (match := PAGE_LINK.match(state.src, state.pos, state.posMax)):
        return False
    token = state.push("page_link", "", 0)
    token.info, token.content = match["id"], match["label"] or ""
    state.pos = match.end()
    return True


PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 60, "linkify": True, "tasklists": True})
PARSER.enable(["table", "strikethrough", "linkify"])
# Only an address with its scheme is a link: main.py and README.md would pass for hosts.
PARSER.linkify = LinkifyIt({"ftp:": None, "//": None}, {"fuzzy_link": False, "fuzzy_email": False})
PARSER.block.ruler.at("table", limited_table, {"alt": ["paragraph", "reference"]})
PARSER.inline.ruler.before("link", "page_link", _page_link)


def headings(tokens: Sequence[Token]) -> Iterator[tuple[Token, str, str]]:
    """Each heading's opening token, plain title and anchor. The anchors are GitHub's, so that links to them hold."""
    taken: dict[str, int] = {}
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[at + 1].children or ()).strip()
            anchor = stem = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")[:120] or "section"
            while anchor in taken:
                taken[stem] += 1
                anchor = f"{stem}-{taken[stem]}"
            taken[anchor] = 0
            # The prefix keeps a heading from taking the id of a part of the screen.
            yield token, title, f"s-{anchor}"


def _outline(lines: list[str]) -> list[Token]:
    """The text's blocks, with only the headings parsed further. Parsing the rest takes four times as long."""
    text = "\n".join(lines).replace("\0", "\ufffd")
    tokens: list[Token] = []
    references: dict[str, object] = {}
    PARSER.block.parse(text, PARSER, references, tokens)
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            inline.children = PARSER.parseInline(inline.content, references)[0].children
    return tokens


def sections(text: str) -> list[Section]:
    lines = re.split(r"\r\n?|\n", text)
    found = []
    level, title, anchor, start = 0, "", "", 0
    for token, next_title, next_anchor in headings(_outline(lines) if len(text) <= MAX_CHARACTERS else []):
        begin, end = token.map or (start, start)
        found.append(Section(level, title, anchor, "\n".join(lines[start:begin]).strip()))
        level, title, anchor, start = int(token.tag[1]), next_title, next_anchor, end
    found.append(Section(level, title, anchor, "\n".join(lines[start:]).strip()))
    return [section for section in found if section.level or section.text]


def page_references(text: str) -> list[str]:
    """The ids that the text links to, each once. Code holds no links."""
    if "[[page:" not in text or len(text) > MAX_CHARACTERS:
        return []
    spans = (span for block in PARSER.parse(text) for span in block.children or ())
    return list(dict.fromkeys(span.info for span in spans if span.type == "page_link"))
