"""A survey's result: pages, the facts behind them, and its coverage."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from dashboard.git.snapshot import Coverage

# Escapes and inline code are matched only to be passed over: a repo's own text may look like a mention, as may a
# title in bold.
MENTION = re.compile(r"\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(?<!\*)\*“(?P<name>[^”\n]+)”\*")


@dataclass(frozen=True)
class SurveyPage:
    key: str  # stable between runs: "components", or "components/<part>" for a sub-page; "--2" ends a second part
    name: str
    folder: str  # empty for the five pages at the top
    tag: str
    question: str
    markdown: str
    default_name: str = ""  # as made from its key alone, which is what 0.1.0 called it


@dataclass(frozen=True)
class Fact:
    text: str  # stands alone, and ends with its citations
    weight: float  # from 0 to 1, comparable across documents
    date: str = ""  # ISO day, for facts from history


@dataclass(frozen=True)
class FactDocument:
    id: str  # stable between runs: "survey:" and the key of its page, with ":" for "/"
    title: str
    tag: str
    facts: tuple[Fact, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(fact.text for fact in self.facts)


@dataclass(frozen=True)
class Survey:
    repo: str
    commit: str
    pages: tuple[SurveyPage, ...]  # the five, then the rest
    documents: tuple[FactDocument, ...]
    coverage: Coverage
    summary: str = ""  # what the repo is for, in its own words
    out_of_time: bool = False

    @property
    def fact_count(self) -> int:
        return sum(len(document.facts) for document in self.documents)

    def capped(self, max_facts: int) -> tuple[FactDocument, ...]:
        """The documents, holding only the `max_facts` weightiest facts between them."""
        ranked = sorted(
            (-fact.weight, position, document.id)
            for document in self.documents
            for position, fact in enumerate(document.facts)
        )
        kept = {(document_id, position) for _, position, document_id in ranked[: max(max_facts, 0)]}
        documents = (
            replace(document, facts=tuple(fact for i, fact in enumerate(document.facts) if (document.id, i) in kept))
            for document in self.documents
        )
        return tuple(document for document in documents if document.facts)


def mentioned(match: re.Match[str]) -> str:
    """The name of the page that a match of MENTION means. Empty for what is only passed over."""
    return re.sub(r"\\(.)", r"\1", match["name"] or "")


def link_pages(markdown: str, ids: Mapping[str, str]) -> str:
    """Turn mentions of other pages into links, given their ids on the server by page name."""

    def link(match: re.Match[str]) -> str:
        page_id = ids.get(mentioned(match))
        return f"[[page:{page_id}]]" if page_id else match[0]

    return MENTION.sub(link, markdown)
