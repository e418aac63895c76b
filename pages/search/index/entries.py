"""A page as the index holds it.

A page is ranked whole, so that words from two of its sections add up. Its sections are stored with it, and a hit
opens at the one that matches best.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import tantivy

from dashboard.markdown import PAGE_LINK
from pages.search.index import analysis

#: Raise this when the fields or the analysis change, and every index is rebuilt.
FORMAT = 2

_MARKUP = re.compile(
    r"^[ \t]*(?:```|~~~).*$|^[ \t|:=*_-]{3,}$|^[ \t>]*(?:[-*+]|#{1,6})[ \t]+(?:\[[ xX]\] )?|^[ \t]*>+|^\| | \|$"
    r"|[\x00-\x08\x0e-\x1f\x7f]",
    re.MULTILINE,
)
DIAGRAM = re.compile(r"^[ \t>]*(`{3,}+|~{3,}+)[ \t]*mermaid\b.*?(?:^[ \t>]*\1|\Z)", re.MULTILINE | re.DOTALL)
_CELL_BORDERS = re.compile(r" \|(?:  \|)* ")
_ROW = re.compile(r"^\|.*", re.MULTILINE)
# In code, a backslash is itself.
_ESCAPE = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]*+`)|\\([!-/:-@\[-`{-~])", re.DOTALL)
#: An escaped mark hides in the private use area while the marks are dropped.
_HIDDEN = 0xF0000
_UNHIDE = {_HIDDEN + code: code for code in range(128)}
_EMPHASIS = re.compile(r"\*(?<![\w*]\*)(\*{0,2})(?=[^\s*])([^*\n]{1,300})(?<=\S)\*\1(?![\w*])")
_LINK = re.compile(r"!?\[([^\[\]\n]{1,300})\]\(([^()\s]{1,500})\)")


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", indexed=True, fast=True)
    builder.add_integer_field("version", indexed=True, fast=True)
    builder.add_text_field("bank", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("tags", tokenizer_name="words", index_option="basic")
    builder.add_text_field("folders", tokenizer_name="words")
    builder.add_text_field("name", tokenizer_name="words")
    builder.add_text_field("headings", tokenizer_name="stems", index_option="freq")
    builder.add_text_field("words", tokenizer_name="words")
    builder.add_text_field("stems", tokenizer_name="stems", index_option="freq")
    builder.add_boolean_field("cites", fast=True)
    # Of statements only, which have the same schema so that one query serves both indexes.
    builder.add_text_field("subjects", tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("commits", fast=True)
    builder.add_bytes_field("entry", stored=True)
    return builder.build()


SCHEMA = _schema()


@dataclass(frozen=True, slots=True)
class IndexedPage:
    bank: str
    id: str
    name: str
    folders: list[str]
    #: When the server last wrote the page, in seconds.
    written: float
    #: Of each section: its anchor, its heading and its plain text. The page's question comes last, as one more.
    sections: list[tuple[str, str, str]]


def number(*values: object) -> int:
    """Stands for the values in an integer field."""
    return int.from_bytes(hashlib.blake2b(ascii(values).encode(), digest_size=7).digest())


def plain(markdown: str, page_name: Callable[[str], str] = str) -> str:
    """One line of text without diagrams and the commonest marks. Parsing it properly would be ten times slower."""
    markdown = PAGE_LINK.sub(lambda link: link["label"] or page_name(link["id"]), markdown)
    if "mermaid" in markdown:
        markdown = DIAGRAM.sub("", markdown)
    if escapes := "\\" in markdown:
        # In a table, even code has its bars escaped.
        markdown = _ROW.sub(lambda row: row[0].replace("\\|", chr(_HIDDEN + ord("|"))), markdown)
        markdown = _ESCAPE.sub(lambda found: found[1] or chr(_HIDDEN + ord(found[2])), markdown)
    text = _EMPHASIS.sub(r"\2", _MARKUP.sub(" ", markdown)).replace("`", "")
    text = _CELL_BORDERS.sub(" · ", text) if " | " in text else text
    text = " ".join(_LINK.sub(r"\1 (\2)", text).split())
    return unicodedata.normalize("NFC", text.translate(_UNHIDE) if escapes else text)


def folder_words(names: Iterable[str]) -> list[str]:
    return [word for name in names for piece in name.split("/") if (word := analysis.label(piece))]


def filtered_document(entry: IndexedPage, tags: Iterable[str], version: int) -> tantivy.Document:
    """What filters and removals go by."""
    made = tantivy.Document()
    made.add_integer("key", number(entry.bank, entry.id))
    made.add_integer("version", version)
    made.add_text("bank", entry.bank)
    made.add_text("tags", " ".join(map(analysis.label, tags)))
    made.add_text("folders", " ".join(folder_words(entry.folders)))
    return made


def document(entry: IndexedPage, tags: Iterable[str], version: int, *, cites: bool = False) -> tantivy.Document:
    made = filtered_document(entry, tags, version)
    made.add_boolean("cites", cites)
    name = analysis.indexed(unicodedata.normalize("NFC", entry.name))
    stems = {*map(analysis.stem, name.split())} - {*name.split()}
    made.add_text("name", f" {analysis.GAP} ".join([name, *stems]))
    headings = [heading for _, heading, _ in entry.sections] + [entry.sections[-1][2]]
    made.add_text("headings", analysis.indexed(" ".join(headings)))
    texts = [analysis.indexed(text) for _, heading, body in entry.sections for text in (heading, body) if text]
    everything = f" {analysis.GAP} ".join([name, *texts])
    made.add_text("words", everything)
    made.add_text("stems", everything)
    stored = [entry.bank, entry.id, entry.name, entry.folders, entry.written, entry.sections]
    made.add_bytes("entry", json.dumps(stored, ensure_ascii=False).encode(errors="replace"))
    return made


def is_statement(made: tantivy.Document) -> bool:
    return made.get_first("cites") is None


def read(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> IndexedPage:
    return IndexedPage(*json.loads(searcher.doc(address)["entry"][0]))
