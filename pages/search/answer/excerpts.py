"""The Markdown around a hit, cut where blocks, items and rows end, and the query's words marked in its HTML."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape, unescape
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from dashboard.markdown.parsing import PARSER
from pages.search.index import entries, statements
from pages.search.query import passages
from pages.search.query.passages import Needle
from pages.search.results import Result

#: In characters of Markdown: blocks are added up to the first, and a single one may reach the second.
LENGTH, LONGEST_BLOCK = 1100, 4000
MAX_ROWS = 5
#: Other rows and statements come along if they match this share of the best one's words.
SHARE = 0.8

_LISTS = {"bullet_list_open", "ordered_list_open"}
#: The lists of loose words in a file's entry are there to be found by, not to be read.
_LOOSE_WORDS = re.compile(r"^- Frequent words: .*\n?| Earlier ones mention: .*", re.MULTILINE)
_COMMITS = re.compile(r"^- Commits include (.*`)\.$", re.MULTILINE)
_STEP = re.compile(r"\d+\. ")
_TAG = re.compile(r"""(<(?:[^>"']|"[^"]*"|'[^']*')*>)""")


class _Block(NamedTuple):
    start: int
    end: int
    #: Of a row: the line at which its table begins.
    table: int | None = None


def around(
    section: str, hit: Result, needles: Sequence[Needle], page_name: Callable[[str], str] = str, *, alone: bool = False
) -> str:
    """Empty where nothing of a readable size can be cut. `alone` keeps to the hit's statement, as for a decision."""
    own = ""
    if statement := hit.statement:
        if statement.is_file_entry:
            section = _COMMITS.sub(_as_list, _LOOSE_WORDS.sub("", section))
        else:
            pieces = statements.pieces(section)
            own = next((piece for piece in pieces if entries.plain(piece, page_name) == statement.text), "")
    if alone and own:
        section = own
    # A diagram is too large for an answer, and takes a process to draw.
    section = entries.DIAGRAM.sub("", section)
    lines = section.split("\n")
    blocks = _blocks(section)
    texts = ["\n".join(lines[block.start : block.end]) for block in blocks]
    shown = set(passages.unmarked(hit.snippet).split())

    @cache
    def worth(at: int) -> tuple[bool, float, int]:
        text = entries.plain(texts[at], page_name)
        return texts[at].strip() in own, passages.weight_in(text, needles), len(shown.intersection(text.split()))

    if not blocks:
        return ""
    from_top = alone or (statement and statement.is_file_entry)
    best = 0 if from_top else max(range(len(blocks)), key=worth)
    if len(texts[best]) > LONGEST_BLOCK:
        return ""

    def belongs(at: int) -> bool:
        return texts[at].strip() in own or worth(at)[1] > SHARE * worth(best)[1]

    if (table := blocks[best].table) is not None:
        rows = [at for at, block in enumerate(blocks) if block.table == table and (at == best or belongs(at))]
        rows = sorted(sorted(rows, key=worth, reverse=True)[:MAX_ROWS])
        return "\n".join([*lines[table : table + 2], *(texts[at] for at in rows if len(texts[at]) <= LONGEST_BLOCK)])
    # Prose and numbered steps read on. The statements of a page that cites a repo are unrelated to each other.
    reads_on = from_top or not own or _STEP.match(texts[best])
    first = last = best
    while (
        last + 1 < len(blocks) and (reads_on or belongs(last + 1)) and sum(map(len, texts[best : last + 2])) <= LENGTH
    ):
        last += 1
    # What leads up to the hit is worth showing only when all of it fits.
    lead = 0 if reads_on else next((at for at in range(best) if texts[at].strip() in own), best)
    if sum(map(len, texts[lead : last + 1])) <= LENGTH:
        first = lead
    begin = blocks[first].table
    return "\n".join(lines[blocks[first].start if begin is None else begin : blocks[last].end]).strip("\n")


def marked(html: str, needles: Sequence[Needle]) -> SafeString:
    """`html` must be what `markdown.render` gave."""

    def mark(text: str) -> str:
        pieces = passages.highlight(unescape(text), needles)
        return "".join(f"<mark>{escape(piece)}</mark>" if found else escape(piece) for piece, found in pieces)

    needles = [needle for needle in needles if not needle.names_only]
    return mark_safe("".join(part if at % 2 else mark(part) for at, part in enumerate(_TAG.split(html))))


def _as_list(commits: re.Match[str]) -> str:
    return "- Commits include:\n  - " + commits[1].replace("`; “", "`\n  - “")


def _blocks(markdown: str) -> list[_Block]:
    tokens: list[Token] = []
    PARSER.block.parse(markdown, PARSER, {}, tokens)
    found: list[_Block] = []
    table = 0
    for token in tokens:
        if token.map is None:
            continue
        start, end = token.map
        if token.type == "table_open" and not token.level:
            table = start
        elif token.type == "tr_open" and token.level == 2 and start > table:
            found.append(_Block(start, end, table))
        elif (token.level == 1 and token.type == "list_item_open") or not (token.level or token.type in _LISTS):
            found.append(_Block(start, end))
    return found
