"""Building a page's Markdown and the facts that it states, from the analysis of a repo."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from explorer.survey.code.components import Component, Components
from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.matching import Matches
from explorer.survey.code.names import Names
from explorer.survey.code.ranking import Ranking
from explorer.survey.docs.purposes import Purposes
from explorer.survey.docs.texts import Quote
from explorer.survey.history.commits import History
from explorer.survey.history.companions import Companions
from explorer.survey.history.files import FileHistory
from explorer.survey.pages import splitting
from explorer.survey.pages.markup import cite, code, listed, mention, quoted, text
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Place, Unresolved
from explorer.survey.reference.commands.commands import Commands
from explorer.survey.reference.data.tables import Schema
from explorer.survey.reference.settings.settings import Configuration
from explorer.survey.results import Fact, FactDocument, SurveyPage
from pages.standard_pages import COMPONENTS, STANDARD_PAGES, StandardPage

MAX_UNRESOLVED = 30
MAX_DESCRIBED_PARTS = 6


@dataclass
class RepoAnalysis:
    inventory: Inventory
    graph: Graph
    components: Components
    ranking: Ranking
    purposes: Purposes
    history: History
    file_history: FileHistory
    matches: Matches
    names: Names
    api: Api
    schema: Schema
    configuration: Configuration
    commands: Commands
    people: bool  # whether the pages may name authors and owners
    #: The pages beyond the five that have been written so far. The five come last, so that they can point to these.
    written: list["PageBuilder"] = field(default_factory=list)

    @cached_property
    def companions(self) -> Companions:
        return Companions(self.inventory, self.file_history)


class PageBuilder:
    def __init__(self, repo: str, topic: StandardPage, part: str = "", title: str = "") -> None:
        """`part` gives a sub-page its key, and so its id on the server. A `title` renames it and keeps both."""
        self.repo, self.topic, self.part, self._title = repo, topic, part, title
        self._blocks: list[str] = []
        self._facts: list[Fact] = []
        self._in_list = False

    @property
    def name(self) -> str:
        return _page_name(self._title, " ") or self._default_name

    @property
    def _default_name(self) -> str:
        noun = "component" if self.topic is COMPONENTS else self.topic.key
        return f"{_page_name(self.part, ' › ')} {noun}" if self.part else self.topic.name

    @property
    def is_main(self) -> bool:
        return not self.part and self.topic in STANDARD_PAGES

    @property
    def key(self) -> str:
        if not self.part:
            return self.topic.key
        slug = re.sub(r"[^a-z0-9]+", "-", self.part.lower()).strip("-")[:60]
        suffix = "" if slug == self.part else f"-{hashlib.sha256(self.part.encode()).hexdigest()[:6]}"
        return f"{self.topic.key}/{slug}{suffix}"

    @property
    def length(self) -> int:
        return len(self._blocks)

    @property
    def size(self) -> int:
        """In characters."""
        return sum(len(block) + 2 for block in self._blocks)

    def heading(self, text: str, level: int = 2) -> None:
        self.paragraph(f"{'#' * level} {text}")

    @contextmanager
    def section(self, title: str) -> Iterator[None]:
        """A heading that is taken back if nothing is written under it."""
        self.heading(title)
        before = self.length
        yield
        if self.length == before:
            self._blocks.pop()

    def paragraph(self, text: str) -> None:
        if text:
            self._blocks.append(text)
            self._in_list = False

    def bullet(self, text: str, depth: int = 0) -> None:
        line = f"{'  ' * depth}- {text}"
        if self._in_list:
            self._blocks[-1] += f"\n{line}"
        else:
            self._blocks.append(line)
        self._in_list = True

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """The cells are Markdown. A column that is empty throughout is left out, and so is a table without rows."""
        cells = [[cell.replace("|", "\\|") for cell in row] for row in rows]
        filled = [at for at in range(len(headers)) if any(row[at] for row in cells)]
        if filled:
            lines = (" | ".join(row[at] for at in filled) for row in (headers, ["---"] * len(headers), *cells))
            self.paragraph("\n".join(f"| {line} |" for line in lines))

    def unresolved(self, found: Iterable[Unresolved]) -> None:
        """The closing section of a reference page."""
        left = sorted(set(found))
        if left:
            self.heading("Not resolved")
        for at, why in left[:MAX_UNRESOLVED]:
            self.bullet(f"{cite_place(at)}: {text(why)}")
        if rest := dict.fromkeys(at.path for at, _ in left[MAX_UNRESOLVED:]):
            self.bullet(f"{len(left) - MAX_UNRESOLVED} more, in {listed(map(code, rest), 20)}")

    def fact(self, text: str, weight: float, date: str = "") -> None:
        """Recall returns a fact without its page, so each names its repo. Those of the five weigh most."""
        weight = min(max(weight * (1 if self.is_main else 0.7), 0.01), 1)
        self._facts.append(Fact(f"In {self.repo}: {_unbold(text)}", round(weight, 3), date))

    def claim(self, text: str, weight: float, about: str = "") -> None:
        """A bullet that is also a fact."""
        self.bullet(text)
        self.fact(f"{about}: {text}" if about else text, weight)

    def pages(self) -> list[SurveyPage]:
        """The page, and if it is long, the parts that continue it."""
        first, *rest = splitting.split(self._blocks)
        pages, onward = [], []
        for number, part in enumerate(rest, 2):
            name, holds = f"{self.name}, part {number}", f": {part.contents}" * bool(part.contents)
            onward.append(f"- {mention(name)}{holds if len(rest) <= MAX_DESCRIBED_PARTS else ''}")
            opening = f"{text(self.name)} of {text(self.repo)}, continued{holds}. It starts at {mention(self.name)}."
            pages.append(self._page(f"{self.key}--{number}", name, self.topic.folder, [opening, *part.blocks]))
        blocks = [*first.blocks, "## Continued", "\n".join(onward)] if rest else first.blocks
        return [self._page(self.key, self.name, "" if self.is_main else self.topic.folder, blocks), *pages]

    def _page(self, key: str, name: str, folder: str, blocks: list[str]) -> SurveyPage:
        question = self.topic.question(self.repo, self.part)
        return SurveyPage(key, name, folder, self.topic.tag, question, "\n\n".join(blocks) + "\n", self._default_name)

    def document(self) -> FactDocument:
        facts = tuple({fact.text: fact for fact in self._facts}.values())
        return FactDocument(f"survey:{self.key.replace('/', ':')}", self.name, self.topic.tag, facts)


def cited_quote(quote: Quote) -> str:
    return f"{quoted(quote.text)} {cite(quote.path, quote.start, quote.end)}"


def cite_place(place: Place) -> str:
    return cite(place.path, place.line)


def names(components: list[Component]) -> list[str]:
    return [code(component.name) for component in components]


def _page_name(words: str, slash: str) -> str:
    """A slash would read as a folder in a page's path."""
    return re.sub(r"[“”`\s]+", " ", words.lstrip("@").replace("/", slash))


def _unbold(text: str) -> str:
    return re.sub(r"(`[^`]*`)|\*\*", lambda match: match[1] or "", text)
