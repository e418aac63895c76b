"""The classes that may be models, with their fields, annotations and ancestors. It is the same for every ORM.

A rule's kinds are "class", "field" and "getter". A "base" or an "annotation" has one of those as its `@match`.
"""

import posixpath
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

MAX_ANCESTORS = 40


@dataclass(eq=False)
class Declaration:
    match: Match
    annotations: list[Expression] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.match.get("name").name

    @property
    def path(self) -> str:
        return self.match.path

    @property
    def at(self) -> Place:
        return Place(self.path, self.match.get("name").line, ".".join([*self.match.scope, self.name]))

    def annotation(self, *names: str) -> Expression:
        return next((found for found in self.annotations if found.name in names), NOTHING)


class Field(Declaration):
    @property
    def type(self) -> str:
        return self.match.get("type").text

    @property
    def value(self) -> Expression:
        return self.match.get("value")


@dataclass(eq=False)
class Class(Declaration):
    bases: list[Expression] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)
    getters: list[Field] = field(default_factory=list)

    def value(self, name: str) -> Expression:
        return self.fields[name].value if name in self.fields else NOTHING


class Classes:
    def __init__(self, code: Code, *rules: str) -> None:
        self._code, self._rules = code, rules
        self._by_file: dict[str, dict[str, Class]] = {}
        self._by_name: dict[str, list[Class]] = defaultdict(list)
        self._add(match for rule in rules for match in code.matches.of(rule))
        self.all = [found for file in self._by_file.values() for found in file.values()]
        for found in self.all:
            self._by_name[found.name].append(found)
        self.lineage, self.follow = cache(self._lineage), cache(self._follow)

    def inner(self, outer: Class, name: str) -> Class | None:
        return self._by_file[outer.path].get(f"{outer.at.name}.{name}")

    def named(self, name: str) -> list[Class]:
        return self._by_name.get(name, [])

    def _follow(self, user: Declaration, name: str) -> Class | None:
        """The class that a name stands for where `user` is declared."""
        binding = self._code.names.lookup(user.path, name, user.match.scope)
        if binding and binding.path not in self._by_file:  # a plain mixin holds none of the words that a rule asks for
            self._by_file[binding.path] = {}
            self._add(match for rule in self._rules for match in self._code.matches.in_file(binding.path, rule))
        return self._by_file[binding.path].get(binding.name) if binding else None

    def find(self, user: Declaration, name: str, among: Container[Class] | None = None) -> Class | None:
        """An ORM also knows its models by their bare names. Of several, the nearest is meant."""
        found = [one for one in self.named(name.rpartition(".")[2]) if among is None or one in among]
        if len(found) > 1 and (followed := self.follow(user, name)) in found:
            return followed
        return max(found, key=lambda one: len(posixpath.commonprefix([one.path, user.path])), default=None)

    def outside_bases(self, model: Class) -> list[str]:
        """What it inherits from that is not in the repo, as it is written."""
        lineage = self.lineage(model)
        return [base.text for one in lineage for base in one.bases if self.follow(one, base.text) in (None, one)]

    def text(self, user: Declaration, value: Expression) -> str | None:
        return self._code.names.text(user.path, value, user.match.scope)

    def _lineage(self, model: Class) -> list[Class]:
        """It and its ancestors in the repo, the nearest first."""
        found = [model]
        for one in found:
            parents = (self.follow(one, base.text) for base in one.bases if len(found) < MAX_ANCESTORS)
            found += [parent for parent in dict.fromkeys(parents) if parent and parent not in found]
        return found

    def _add(self, matches: Iterable[Match]) -> None:
        declared: dict[tuple[str, int, int], Declaration] = {}
        for match in sorted(matches, key=lambda match: match.kind in ("base", "annotation")):
            file, span = self._by_file.setdefault(match.path, {}), (match.path, match.start, match.end)
            if match.kind == "class":
                bases = [one for one in match.get("bases").each if one.kind in (Kind.NAME, Kind.INDEX) and not one.key]
                declared[span] = made = Class(match, bases=bases)
                file[made.at.name] = made
            elif match.kind in ("field", "getter") and (owner := file.get(".".join(match.scope))):
                declared[span] = member = Field(match)
                if match.kind == "field":
                    owner.fields[member.name] = member
                else:
                    owner.getters.append(member)
            elif match.kind == "annotation" and span in declared:
                declared[span].annotations.append(match.get("value"))
            elif match.kind == "base" and isinstance(heir := declared.get(span), Class):
                heir.bases.append(match.get("value"))


def inherited(lineage: Sequence[Class]) -> list[Field]:
    """The fields of these classes, those of the furthest first. A nearer one replaces another of its name."""
    return list({name: found for one in lineage[::-1] for name, found in one.fields.items()}.values())


def stated(value: Expression) -> bool | None:
    return True if value.is_true else False if value.is_false else None
