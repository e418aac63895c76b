"""A page that cites a repo, cut into the statements that it makes: a file's entry, a row of a table, a decision.

Such a page is a list of unrelated things, so it is as good a hit as its best statement. Statements have an index of
their own, since among the pages they would skew how rare a word and how long a page seems.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass

import tantivy

from dashboard.markdown import Section
from pages.search.index import analysis, citations, entries
from pages.standard_pages import DECISIONS, INITIATIVES

MAX_FILES = 3
CHARACTERS_PER_CITATION = 2000
MAX_SUBJECT = 600

_START = re.compile(r"\n(?=\||[-*] |\d+\. |\*\*)")
_DEFINED = re.compile(r"\*\*`([^`\n]{1,100})`\*\*")
_LEADING_CODE = re.compile(r"^(?:\||[-*]) `([^`\n]{1,100})`", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Statement:
    anchor: str
    heading: str
    text: str
    files: list[str]
    #: Whether it is a whole section whose heading cites the file.
    is_file_entry: bool


def documents(
    page: entries.IndexedPage,
    sections: Sequence[Section],
    tags: Sequence[str],
    version: int,
    page_name: Callable[[str], str],
) -> Iterator[tantivy.Document]:
    """None for a page that cites nothing, or only in passing."""
    file_entries = [section for section in sections if citations.file_of(section.title)]
    if not file_entries and not _cites_throughout("\n".join(section.text for section in sections), tags):
        return
    for number, section in enumerate(file_entries or sections):
        path, heading = citations.file_of(section.title), entries.plain(section.title)
        for at, piece in enumerate([section.text] if path else pieces(section.text)):
            files = [path] if path else citations.cited_files(piece)[:MAX_FILES]
            statement = Statement(section.anchor, path or heading, entries.plain(piece, page_name), files, bool(path))
            title = path or ("" if at else heading or page.name)
            made = entries.filtered_document(page, tags, version)
            _add_text(made, statement, title)
            for subject in _subjects(piece, path, title):
                made.add_text("subjects", subject)
                made.add_text("subjects", analysis.fold(subject))
            if not (number or at):
                made.add_text("subjects", page_subject(page.name))
            made.add_integer("commits", citations.commits(piece) if path else -1)
            yield made


def page_subject(name: str) -> str:
    """The top of a page is about the page's name, more so than any section of that name."""
    return f"page:{analysis.fold(name)}"[:MAX_SUBJECT]


def read(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Statement:
    return Statement(*json.loads(searcher.doc(address)["entry"][0]))


def _cites_throughout(markdown: str, tags: Sequence[str]) -> bool:
    """Any talk about code names commits, so they count only on the pages that list a repo's history."""
    is_history = DECISIONS.tag in tags or INITIATIVES.tag in tags
    cited = citations.lines(markdown) + (citations.commits(markdown) if is_history else 0)
    return cited * CHARACTERS_PER_CITATION > len(markdown)


def pieces(markdown: str) -> list[str]:
    """A row, an item or a paragraph that opens in bold begins a statement if it cites something.

    What cites nothing goes with the statement before it, or else with the first.
    """
    found: list[list[str]] = [[]]
    begun = False
    for block in _START.split(markdown):
        if citations.lines(block) or citations.commits(block):
            found += [[]] * begun
            begun = True
        found[-1].append(block)
    return ["\n".join(blocks) for blocks in found]


def _subjects(markdown: str, path: str, title: str) -> set[str]:
    """What a statement is about, as against what it mentions."""
    folders = path.split("/")
    endings = ["/".join(folders[at:]) for at in range(len(folders))]
    names = {title, *endings, *_DEFINED.findall(markdown), *([] if path else _LEADING_CODE.findall(markdown))}
    return {name[:MAX_SUBJECT] for name in names if name}


def _add_text(made: tantivy.Document, statement: Statement, title: str) -> None:
    words = f" {analysis.GAP} ".join(map(analysis.indexed, (statement.heading, statement.text)))
    made.add_text("words", words)
    made.add_text("stems", words)
    made.add_text("name", analysis.indexed(title))
    made.add_text("headings", analysis.indexed(title))
    made.add_bytes("entry", json.dumps(astuple(statement), ensure_ascii=False).encode(errors="replace"))
