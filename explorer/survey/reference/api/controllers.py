"""Classes whose annotations declare routes, alike in every language."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from explorer.survey.languages.outline import Symbol
from explorer.survey.reference.api.guards import is_about_access
from explorer.survey.reference.api.routes import Route
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Match

_KINDS = ("class", "method", "annotation")


class Annotation(NamedTuple):
    match: Match

    @property
    def value(self) -> Expression:
        return self.match.get("value")

    @property
    def name(self) -> str:
        return self.value.name.removesuffix("Attribute")

    @property
    def place(self) -> Place:
        return Place(self.match.path, self.match.line)


@dataclass(eq=False)
class Declaration:
    """A class or a method."""

    match: Match
    annotations: list[Annotation]
    methods: list["Declaration"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.match.get("name").text

    @property
    def place(self) -> Place:
        return Place(self.match.path, self.match.get("name").line, ".".join([*self.match.scope, self.name]))

    @property
    def guards(self) -> list[str]:
        return [one.match.get("written").text.lstrip("@") for one in self.annotations if is_about_access(one.name)]

    @property
    def overrides(self) -> bool:
        """Whether it replaces an inherited method of its name, rather than overload it."""
        return not self.match.get("overloads") or bool(self.marked("Override"))

    def marked(self, *names: str) -> list[Annotation]:
        return [one for one in self.annotations if one.name in names]


class Action(NamedTuple):
    """A method of a controller. It may be annotated in an interface or a base class, and implemented further down."""

    lineage: list[Declaration]  # the controller, then what it extends and implements
    declared: Declaration
    implemented: Declaration

    def route(self, method: str, path: str, at: Place, framework: str) -> Route:
        holders = [*reversed(self.lineage), self.declared, self.implemented]
        guards = tuple(dict.fromkeys(guard for holder in holders for guard in holder.guards))
        handler = f"{self.lineage[0].name}.{self.declared.name}"
        return Route(method, path, at, framework, handler, self.implemented.place, guards)


class Controllers:
    def __init__(self, code: Code, rule: str) -> None:
        self._code, self._rule = code, rule
        by_file = groupby(code.matches.of(rule, *_KINDS), key=lambda match: match.path)
        self._files = {path: _classes(list(matches)) for path, matches in by_file}
        #: The classes that can have instances.
        self.concrete = [one for classes in self._files.values() for one in classes if self._is_concrete(one)]

    def in_file(self, path: str) -> list[Declaration]:
        if path not in self._files:
            self._files[path] = _classes(self._code.matches.in_file(path, self._rule, *_KINDS))
        return self._files[path]

    def bases(self, controller: Declaration) -> list[str]:
        return list(symbol.bases) if (symbol := self._symbol(controller)) else []

    def lineage(self, controller: Declaration) -> list[Declaration]:
        found = [controller]
        for one in found:
            for base in self.bases(one):
                if meant := self._code.graph.meaning(one.match.path, base):
                    found += [
                        parent for parent in self.in_file(meant.path) if parent.name == base and parent not in found
                    ]
        return found

    def _symbol(self, controller: Declaration) -> Symbol | None:
        found = self._code.graph.defined[controller.match.path].get(controller.name)
        return found.symbol if found else None

    def _is_concrete(self, controller: Declaration) -> bool:
        symbol = self._symbol(controller)
        return not symbol or {"abstract", "interface"}.isdisjoint([symbol.kind, *symbol.signature.split()])


def inherited(lineage: list[Declaration], *names: str) -> list[Annotation]:
    """Those of the nearest class that has any."""
    return next(filter(None, (one.marked(*names) for one in lineage)), [])


def actions(lineage: list[Declaration], marks: Collection[str] | None) -> Iterator[Action]:
    """The methods that have one of these annotations, or else all."""
    taken: set[str] = set()
    below: dict[str, Declaration] = {}
    for owner in lineage:
        found = [one for one in owner.methods if one.name not in taken and (marks is None or one.marked(*marks))]
        yield from (Action(lineage, one, below.get(one.name, one)) for one in found)
        taken.update(one.name for one in found if one.overrides)
        below = {one.name: one for one in owner.methods if one.overrides or one not in found} | below


def _classes(matches: list[Match]) -> list[Declaration]:
    """Grammars disagree on whether an annotation is a part of what it annotates, but it always precedes the name."""
    classes: dict[tuple[str, ...], Declaration] = {}
    pending: list[Annotation] = []
    for match in sorted(matches, key=lambda match: match.get("name").start or match.start):
        if match.kind == "annotation":
            pending.append(Annotation(match))
            continue
        one, pending = Declaration(match, pending), []
        if match.kind == "class":
            classes[*match.scope, one.name] = one
        elif owner := classes.get(tuple(match.scope)):
            owner.methods.append(one)
    return list(classes.values())
