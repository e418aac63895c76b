"""A template that has been read and checked, with its variables filled in."""

import unicodedata
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pages.editing import validation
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
    #: The name of the file that it comes from, without the suffix.
    file: str = ""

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
    #: The folder that `[[page:ID]]` in the template's texts means.
    folder_ids: dict[str, TreePath] = field(default_factory=dict)


def usable_name(name: str) -> str:
    """The nearest that a page or folder can be called. Servers and file systems take names that we do not."""
    return unicodedata.normalize("NFC", validation.one_line(name)).strip()[: validation.MAX_NAME].strip() or "Untitled"


def unique_name(name: str, taken: set[tuple[str, ...]], *place: str) -> str:
    """The name, with a number if it is taken in that place. It is added to `taken`."""
    numbered = (name if n == 1 else f"{name[: validation.MAX_NAME - 10]} ({n})" for n in count(1))
    name = next(each for each in numbered if (*place, validation.name_key(each)) not in taken)
    taken.add((*place, validation.name_key(name)))
    return name


def default_question(name: str) -> str:
    return f"What is known about “{name}”?"
