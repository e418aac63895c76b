"""The best hit, read from our copy of its page and rendered."""

import re
from dataclasses import dataclass

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from dashboard import markdown
from dashboard.mirror import page_cache, tree_cache
from dashboard.server.connection import Connection
from pages.links import render_page
from pages.search.answer import excerpts
from pages.search.answer.decisions import Decision, File, Joiner
from pages.search.query.lookup import Lookup
from pages.search.results import Result
from pages.standard_pages import DECISIONS

#: A longer page takes too long to cut, and gives its snippet.
MAX_PAGE = 200_000
#: How far down the list a hit may stand and still be preferred to a test.
NEAR_THE_TOP = 5

_TEST = re.compile(r"(?:^|[/._ -])(?:test|spec)s?(?:[/._ -]|$)|[a-z]Tests?\.")


@dataclass(frozen=True)
class Answer:
    hit: Result
    html: SafeString
    files: list[File]
    decisions: list[Decision]


def pick(hits: list[Result], query: str) -> Result | None:
    """The first hit, but not a test if the code itself is close behind: tests repeat its names and explain little."""
    # Hindsight suggests pages even for nonsense, so one of those is no answer.
    if not (hits and hits[0].by_words):
        return None
    if _TEST.search(query.lower()):
        return hits[0]
    near = (hit for hit in hits[:NEAR_THE_TOP] if hit.by_words)
    return next((hit for hit in near if not (hit.files and _TEST.search(hit.files[0]))), hits[0])


def of(connection: Connection, lookup: Lookup, hit: Result) -> Answer:
    joiner, statement = Joiner(lookup.snapshot, hit.bank), hit.statement
    paths = hit.files or (joiner.files_changed_by(statement) if statement else [])
    files, decisions = joiner.join(paths, statement, lookup.any_word())
    html = _rendered(connection, lookup, hit) or format_html("<p>{}</p>", hit.snippet_html)
    return Answer(hit, html, files, decisions)


def _rendered(connection: Connection, lookup: Lookup, hit: Result) -> SafeString | None:
    tree, copy = tree_cache.cached(connection, hit.bank), page_cache.cached(connection, hit.bank, hit.id)
    if not (tree and copy and hit.id in tree.nodes and len(copy.body) <= MAX_PAGE):
        return None

    def page_name(page_id: str) -> str:
        return tree.nodes[page_id].name if page_id in tree.nodes else "a missing page"

    node, sections, needles = tree.nodes[hit.id], markdown.sections(copy.body), lookup.plan.needles
    # A hit without an anchor is at the top of its page, or in its name or question.
    section = next((each for each in sections if (each.anchor == hit.anchor if hit.anchor else each.text)), None)
    text = section and excerpts.around(section.text, hit, needles, page_name, alone=DECISIONS.tag in node.tags)
    if not text:
        return None
    html = render_page(connection, tree, node, text).html
    return excerpts.marked(html.replace('<a href="#', f'<a href="{escape(hit.url.partition("#")[0])}#'), needles)
