"""Building a page's Markdown and the facts that it states, from the analysis of a repo."""

import hashlib
import re
from dataclasses import dataclass

from explorer.survey.code.components import Component, Components
from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.ranking import Ranking
from explorer.survey.docs.purposes import Purposes
from explorer.survey.docs.texts import Quote
from explorer.survey.history.commits import History
from explorer.survey.pages.markup import cite, code, quoted
from explorer.survey.results import Fact, FactDocument, SurveyPage
from pages.standard_pages import COMPONENTS, StandardPage


@dataclass
class RepoAnalysis:
    inventory: Inventory
    graph: Graph
    components: Components
    ranking: Ranking
    purposes: Purposes
    history: History


class PageBuilder:
    def __init__(self, repo: str, topic: StandardPage, part: str = "") -> None:
        self.repo, self.topic, self.part = repo, topic, part
        self._blocks: list[str] = []
        self._facts: list[Fact] = []
        self._in_list = False

    @property
    def name(self) -> str:
        # A slash would read as a folder in a page's path.
        part = re.sub(r"[“”`\s]+", " ", self.part.lstrip("@").replace("/", " › "))
        noun = "component" if self.topic is COMPONENTS else self.topic.key
        return f"{part} {noun}" if part else self.topic.name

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

    def heading(self, text: str, level: int = 2) -> None:
        self.paragraph(f"{'#' * level} {text}")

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

    def fact(self, text: str, weight: float, date: str = "") -> None:
        """Recall returns a fact without its page, so each names its repo. Those of a sub-page weigh less."""
        weight = min(max(weight * (0.7 if self.part else 1), 0.01), 1)
        self._facts.append(Fact(f"In {self.repo}: {_unbold(text)}", round(weight, 3), date))

    def claim(self, text: str, weight: float, about: str = "") -> None:
        """A bullet that is also a fact."""
        self.bullet(text)
        self.fact(f"{about}: {text}" if about else text, weight)

    def page(self) -> SurveyPage:
        folder = self.topic.folder if self.part else ""
        question = self.topic.question(self.repo, self.part)
        return SurveyPage(self.key, self.name, folder, self.topic.tag, question, "\n\n".join(self._blocks) + "\n")

    def document(self) -> FactDocument:
        facts = tuple({fact.text: fact for fact in self._facts}.values())
        return FactDocument(f"survey:{self.key.replace('/', ':')}", self.name, self.topic.tag, facts)


def cited_quote(quote: Quote) -> str:
    return f"{quoted(quote.text)} {cite(quote.path, quote.start, quote.end)}"


def names(components: list[Component]) -> list[str]:
    return [code(component.name) for component in components]


def _unbold(text: str) -> str:
    return re.sub(r"(`[^`]*`)|\*\*", lambda match: match[1] or "", text)
