"""The five pages of a code repository, which the explorer publishes and the coding-repo template seeds."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class StandardPage:
    """One of the five pages. The names and tags are the ones that Hindsight's unified plugin looks for."""

    key: str
    name: str
    tag: str
    folder: str  # where its sub-pages go
    asks: str

    def question(self, repo: str, part: str = "") -> str:
        """What a server with a model keeps the page answering.

        A bank also learns about the libraries that a repo uses, and a fact does not say whose code it describes, so the
        question has to draw that line. It depends on names alone, since a changed question makes the server rebuild.
        """
        subject = f"the {part} part of {repo}" if part else repo
        return (
            f"{self.asks.format(subject)} Write only about {repo}'s own code and practice, not about the projects it "
            "depends on. Keep file, line and commit citations and literal values exactly as the memories give them."
        )


COMPONENTS = StandardPage(
    "components",
    "Component map",
    "knowledge:component",
    "Components",
    "How is {} divided up? Say what each piece is for, where it is entered and which other pieces it needs.",
)
CONCEPTS = StandardPage(
    "concepts",
    "Core concepts",
    "knowledge:concept",
    "Concepts",
    "Which types, functions and terms must a newcomer to {} learn first? Say what each means and where it is defined.",
)
CONVENTIONS = StandardPage(
    "conventions",
    "Conventions and patterns",
    "knowledge:convention",
    "Conventions",
    "How is work done in {}? Cover building, testing and linting, names, handling errors and writing commits.",
)
DECISIONS = StandardPage(
    "decisions",
    "Key decisions and rationale",
    "knowledge:decision",
    "Decisions",
    "What has been decided in {}, when, and for what reason? Mark any decision that a later one undid or changed.",
)
INITIATIVES = StandardPage(
    "initiatives",
    "Initiatives and enhancements",
    "knowledge:feature-work",
    "Initiatives",
    "What is being built in {} now, and what shipped lately? Where a memory comes with a [[page:<id>]] link, keep it.",
)
STANDARD_PAGES = (COMPONENTS, CONCEPTS, CONVENTIONS, DECISIONS, INITIATIVES)

#: The unified plugin's own scope. Its observations carry no tags, so the server's default would leave the pages empty.
TRIGGER: dict[str, Any] = {"fact_types": ["world", "experience", "observation"], "tags_match": "all"}

_LABEL_TEXTS = {
    COMPONENTS: "What a module, package or service is for, or what it relies on.",
    CONCEPTS: "What a term, type or abstraction of this codebase means.",
    CONVENTIONS: "A rule or habit for building, testing, naming, handling errors or committing.",
    DECISIONS: "A choice between alternatives, with its reason or a value that was settled.",
    INITIATIVES: "A feature or larger piece of work that is planned, under way or shipped.",
}
#: An entry of a bank's `entity_labels`. With it, the server tags each fact that it extracts for the page it belongs on.
LABELS: dict[str, Any] = {
    "key": "knowledge",
    "description": "The kinds of lasting knowledge about the codebase that the fact holds. Passing detail has none.",
    "type": "multi-values",
    "optional": True,
    "tag": True,
    "values": [{"value": page.tag.partition(":")[2], "description": text} for page, text in _LABEL_TEXTS.items()],
}
