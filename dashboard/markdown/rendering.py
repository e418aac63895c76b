"""markdown-it, then bleach. What we make ourselves (code, diagrams, page links) is slotted in after both."""

import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Literal

import bleach
from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from dashboard.markdown import blocks, citations, diagrams, tables
from dashboard.markdown.parsing import MAX_CHARACTERS, PARSER, headings

#: Gives the name and URL of the page with this id, or None if there is none. A deleted page has no URL.
PageLink = Callable[[str], tuple[str, str] | None]
#: Gives the URL that this inline code should link to, or None.
CodeLink = Callable[[str], str | None]

CACHE_CHARACTERS = 4_000_000
_HEADINGS = {f"h{level}" for level in range(2, 7)}
_TAGS = {*_HEADINGS, *"a blockquote br code em hr li ol p s strong table tbody td th thead tr ul".split()}  # noqa: SIM905
_ATTRIBUTES = {"a": ["href", "title", "rel"], "ol": ["start"], "td": ["class"], "th": ["class"]}
_ATTRIBUTES |= {tag: ["id"] for tag in _HEADINGS}
_TOO_LARGE = f"<p><em>A page's tables may have {tables.MAX_CELLS:,} cells, so this one is shown unformatted.</em></p>"
_SENTENCE = 30
_SCROLLING = '<div class="scroll" tabindex="0"><table>'


@dataclass(frozen=True)
class Heading:
    depth: int
    title: str
    anchor: str


@dataclass(frozen=True)
class Rendered:
    html: SafeString
    outline: tuple[Heading, ...]


@dataclass(frozen=True, slots=True)
class _Link:
    """Resolved at each view, since pages are renamed while the text that names them stays the same."""

    kind: Literal["page", "code"]
    target: str
    #: A page link's own words, or the folders that a citation does not show.
    label: str = ""
    in_cell: bool = False


@dataclass(frozen=True)
class _Compiled:
    """Sanitised HTML in pieces, with the links that are still to be resolved between them."""

    parts: list[str | _Link]
    outline: tuple[Heading, ...]
    size: int


_cache: OrderedDict[tuple[str, str], _Compiled] = OrderedDict()
_lock = threading.Lock()


def render(
    text: str, *, title: str = "", page_link: PageLink | None = None, code_link: CodeLink | None = None
) -> Rendered:
    """Headings start at h2, under the screen's own title. An opening heading that repeats `title` is left out."""
    compiled = _compile_cached(text, title)
    html = "".join(part if isinstance(part, str) else _resolve(part, page_link, code_link) for part in compiled.parts)
    return Rendered(mark_safe(html), compiled.outline)


def _compile_cached(text: str, title: str) -> _Compiled:
    with _lock:
        if compiled := _cache.get((text, title)):
            _cache.move_to_end((text, title))
            return compiled
    compiled = _compile(text, title)
    with _lock:
        _cache[text, title] = compiled
        size = sum(kept.size for kept in _cache.values())
        while size > CACHE_CHARACTERS:
            size -= _cache.popitem(last=False)[1].size
    return compiled


def _compile(text: str, title: str) -> _Compiled:
    if len(text) > MAX_CHARACTERS:
        note = f"<p><em>This text is longer than {MAX_CHARACTERS:,} characters, so it is shown unformatted.</em></p>"
        return _Compiled([note, blocks.code(text, "")], (), 2 * len(text))
    tokens = PARSER.parse(text.removeprefix("\ufeff"))
    spare = citations.spare_folders(s.content for t in tokens for s in t.children or () if s.type == "code_inline")
    outline = _arrange_headings(tokens, title, spare)
    slots = _Slots()
    drawings = iter(diagrams.figures([token.content for token in tokens if _language(token) == "mermaid"]))
    _arrange_cells(tokens)
    for token in tokens:
        if token.type == "code_block" and token.info == tables.TOO_LARGE:
            slots.fill(token, _TOO_LARGE + blocks.code(token.content, ""))
        elif token.type in {"fence", "code_block"}:
            is_diagram = _language(token) == "mermaid"
            slots.fill(token, next(drawings) if is_diagram else blocks.code(token.content, _language(token)))
        elif token.children:
            _arrange_spans(token.children, slots, spare, in_cell="cell" in token.meta)
    tokens = list(_with_check_boxes(tokens, slots))
    html = bleach.clean(
        PARSER.renderer.render(tokens, PARSER.options, {}), _TAGS, _ATTRIBUTES, protocols={"http", "https", "mailto"}
    )
    parts = slots.split(html.replace("<table>", _SCROLLING).replace("</table>", "</table></div>"))
    return _Compiled(parts, outline, 1000 + len(text) + sum(len(p) if isinstance(p, str) else 100 for p in parts))


class _Slots:
    """Carries our own HTML through bleach as words that the text cannot guess."""

    def __init__(self) -> None:
        self._word = secrets.token_hex(6)
        self._contents: list[str | _Link] = []

    def fill(self, token: Token, content: str | _Link) -> None:
        token.type, token.content, token.children = "text", f"{self._word}{len(self._contents)}z", None
        self._contents.append(content)

    def split(self, html: str) -> list[str | _Link]:
        pieces = re.split(rf"{self._word}(\d+)z", html)
        return [self._contents[int(piece)] if at % 2 else piece for at, piece in enumerate(pieces)]


def _language(token: Token) -> str:
    return next(iter(token.info.lower().split()), "") if token.type == "fence" else ""


def _arrange_headings(tokens: list[Token], title: str, spare: dict[str, str]) -> tuple[Heading, ...]:
    """Number the levels without gaps, as screen readers expect, whatever the text skipped."""
    found = list(headings(tokens))
    if found and found[0][0] is tokens[0] and found[0][1].casefold() == title.strip().casefold():
        del found[0], tokens[:3]
    closers = (token for token in tokens if token.type == "heading_close")
    outline: list[Heading] = []
    above: list[str] = []
    for (token, text, anchor), closer in zip(found, closers, strict=True):
        above = [*(tag for tag in above if tag < token.tag), token.tag]
        token.tag = closer.tag = f"h{min(len(above) + 1, 6)}"
        token.attrs["id"] = anchor
        if len(above) <= 2 and text:
            outline.append(Heading(len(above), text.removeprefix(spare.get(text, "")), anchor))
    return tuple(outline)


def _arrange_cells(tokens: list[Token]) -> None:
    """A cell that holds a sentence is marked, so that a wide table scrolls before that gets a word a line."""
    for cell, inline in pairwise(tokens):
        if cell.type in {"th_open", "td_open"}:
            inline.meta["cell"] = True
            if alignment := cell.attrs.pop("style", ""):
                cell.attrSet("class", str(alignment).removeprefix("text-align:"))
            if sum(len(span.content) for span in inline.children or () if span.type == "text") > _SENTENCE:
                cell.attrJoin("class", "sentence")


def _with_check_boxes(tokens: list[Token], slots: _Slots) -> Iterator[Token]:
    """markdown-it's own boxes have no label, and would need bleach to let inputs through."""
    for token in tokens:
        yield token
        if (done := token.meta.pop("checked", None)) is not None:
            box, state = Token("text", "", 0), 'checked aria-label="Done"' if done else 'aria-label="To do"'
            slots.fill(box, f'<input type="checkbox" disabled {state}>')
            yield box


def _arrange_spans(spans: list[Token], slots: _Slots, spare: dict[str, str], in_cell: bool) -> None:
    in_link = False
    for span in spans:
        if span.type == "link_open":
            in_link = True
            href = str(span.attrs["href"])
            if href.startswith("#"):
                span.attrs["href"] = href if href.startswith("#s-") else f"#s-{href[1:]}"
            else:
                span.attrs["rel"] = "nofollow noreferrer"
        elif span.type == "link_close":
            in_link = False
        elif span.type == "image":
            # Loading it would tell its host who reads the page, and when.
            label, source = escape(f"Image: {span.content}" if span.content else "Image"), str(span.attrs["src"])
            linked = not in_link and source.lower().startswith(("http://", "https://"))
            slots.fill(span, f'<a href="{escape(source)}" rel="nofollow noreferrer">{label}</a>' if linked else label)
        elif span.type == "page_link":
            slots.fill(span, escape(span.content or span.info) if in_link else _Link("page", span.info, span.content))
        elif span.type == "code_inline" and not in_link:
            slots.fill(span, _Link("code", span.content, spare.get(span.content, ""), in_cell))


def _resolve(link: _Link, page_link: PageLink | None, code_link: CodeLink | None) -> str:
    if link.kind == "code":
        url = code_link(link.target) if code_link else None
        if url and url.startswith(("http://", "https://", "/")):
            return citations.link(link.target, link.label, url)
        # A long path or URL may wrap at its punctuation, or one cell would widen its whole column.
        wraps = link.in_cell and len(link.target) > _SENTENCE
        pieces = re.split(r"(?<=\w[/.,(?&=])", link.target) if wraps else [link.target]
        return f"<code>{'<wbr>'.join(map(escape, pieces))}</code>"
    name, address = (page_link and page_link(link.target)) or (link.target, "")
    if address:
        return f'<a href="{escape(address)}">{escape(link.label or name)}</a>'
    return f'<span class="dead-link">{escape(link.label or name)} (no such page)</span>'
