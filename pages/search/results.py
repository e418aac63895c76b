"""What a search found, for the screens and as JSON."""

from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from typing import Any, Literal
from urllib.parse import quote

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from dashboard.text import count
from pages.search.index.statements import Statement
from pages.search.query.parsing import Query
from pages.search.query.passages import Marked, unmarked
from pages.search.query.recalling import Recalled


def _html(text: Marked) -> SafeString:
    return mark_safe("".join(f"<mark>{escape(piece)}</mark>" if marked else escape(piece) for piece, marked in text))


@dataclass
class Result:
    kind: Literal["page", "memory"]
    bank: str
    id: str
    title: Marked
    snippet: Marked
    by_words: bool
    by_meaning: bool
    folder: str = ""
    section: str = ""
    anchor: str = ""
    #: The paths in the repo that the passage is about, best first.
    files: list[str] = field(default_factory=list)
    #: What was found, in a page that cites a repo.
    statement: Statement | None = None
    #: The repo's, where a screen knows it.
    bank_name: str = ""
    #: Of a memory.
    type: str = ""
    document: str | None = None
    #: Of a memory that is a piece of a conversation: who said what, from the first turn that matches.
    turns: list[tuple[str, Marked]] = field(default_factory=list)

    @cached_property
    def url(self) -> str:
        """A page at its section; a memory's document, or the memory itself where it has none."""
        if self.kind == "page":
            return reverse("pages:page", args=[self.bank, self.id]) + (f"#{quote(self.anchor)}" if self.anchor else "")
        if self.document:
            return reverse("banks:document", args=[self.bank, self.document])
        return reverse("banks:memory", args=[self.bank, self.id])

    @property
    def match(self) -> list[str]:
        return ["words"] * self.by_words + ["meaning"] * self.by_meaning

    @property
    def match_label(self) -> str:
        return " and ".join(self.match) if self.by_words else "meaning only" * self.by_meaning

    @property
    def place(self) -> str:
        return " / ".join(filter(None, [self.bank_name or self.bank, self.folder]))

    @property
    def other_files(self) -> list[str]:
        """Those that the section's heading does not name already."""
        return [path for path in self.files if path != self.section]

    @property
    def title_html(self) -> SafeString:
        return _html(self.title)

    @property
    def snippet_html(self) -> SafeString:
        return _html(self.snippet)

    @property
    def turns_html(self) -> list[tuple[str, SafeString]]:
        return [(speaker, _html(text)) for speaker, text in self.turns]

    def as_json(self) -> dict[str, Any]:
        extra = {"folder": self.folder, "section": self.section}
        return {
            "kind": self.kind,
            "bank": self.bank,
            "id": self.id,
            "title": unmarked(self.title),
            "snippet": unmarked(self.snippet),
            "files": self.files,
            "match": self.match,
            "url": self.url,
            **(extra if self.kind == "page" else {"type": self.type, "document": self.document}),
        }


@dataclass(frozen=True)
class Coverage:
    """How much of what was searched is in the index."""

    banks: int = 0
    pages: int = 0
    indexed: int = 0
    unread_banks: int = 0
    updating: bool = False

    @property
    def complete(self) -> bool:
        return self.indexed == self.pages and not self.unread_banks and not self.updating

    def __str__(self) -> str:
        some = f"{self.indexed:,} of " if self.indexed < self.pages else ""
        text = f"{some}{count(self.pages, 'page')} in {count(self.banks, 'bank')} indexed"
        if self.unread_banks:
            text += f"; {count(self.unread_banks, 'bank')} not read yet"
        return text + ("; the index is being updated" if self.updating else "")


@dataclass
class SearchResults:
    query: Query
    coverage: Coverage
    pages: list[Result] = field(default_factory=list)
    memories: list[Result] = field(default_factory=list)
    #: All the pages that match, beyond those in `pages`.
    total: int = 0
    #: How the query was understood, such as that no page has its words.
    remarks: list[str] = field(default_factory=list)
    #: What went wrong, and may have cost hits.
    warnings: list[str] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)
    not_asked: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    #: Only if the memories of several banks were searched.
    recalled: Recalled | None = None

    @property
    def reach(self) -> str:
        if not self.not_asked:
            return ""
        return f"Searched by meaning in {len(self.asked)} of {len(self.asked) + len(self.not_asked):,} banks"

    def as_json(self) -> dict[str, Any]:
        recalled = self.recalled
        reached = recalled and {"asked": recalled.asked, "not_asked": recalled.left_out, "failed": recalled.failed}
        return {
            "query": self.query.typed,
            "results": [result.as_json() for result in self.pages + self.memories],
            "total": self.total,
            "notices": self.remarks + self.warnings,
            "banks": {"asked": self.asked, "not_asked": self.not_asked, "failed": self.failed},
            "index": {
                "banks": self.coverage.banks,
                "pages": self.coverage.pages,
                "indexed": self.coverage.indexed,
                "complete": self.coverage.complete,
            },
            **({"memory_banks": reached} if reached else {}),
        }
