"""A template that has been read and checked, with its variables filled in."""

from dataclasses import dataclass, field
from typing import Any

from pages.seeding.formats.source import Key

#: The names from the top of the tree down to a page or folder.
TreePath = tuple[str, ...]

ALL_FACT_TYPES = ["world", "experience", "observation"]


@dataclass(frozen=True)
class TemplatePage:
    """None means that the template says nothing: a new page gets the default, and an existing one is left alone."""

    path: TreePath
    question: str | None = None
    text: str | None = None
    tags: tuple[str, ...] | None = None
    max_tokens: int | None = None
    trigger: dict[str, Any] = field(default_factory=dict)
    #: What `[[page:ID]]` in the template's texts calls this page.
    id: str = ""
    key: Key = ()

    @property
    def name(self) -> str:
        return self.path[-1]


@dataclass(frozen=True)
class TemplateModel:
    id: str
    name: str
    question: str
    tags: tuple[str, ...] | None = None
    max_tokens: int | None = None
    trigger: dict[str, Any] = field(default_factory=dict)
    key: Key = ()


@dataclass(frozen=True)
class TemplateDirective:
    name: str
    text: str
    priority: int | None = None
    active: bool | None = None
    tags: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Template:
    settings: dict[str, Any] = field(default_factory=dict)
    directives: tuple[TemplateDirective, ...] = ()
    models: tuple[TemplateModel, ...] = ()
    #: Parents come before their children.
    folders: tuple[TreePath, ...] = ()
    pages: tuple[TemplatePage, ...] = ()


def default_question(name: str) -> str:
    return f"What is known about “{name}”?"
