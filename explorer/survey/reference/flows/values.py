"""What the links of a call stand for, going by declarations and declared types. Nothing is matched by name alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.survey.code.names import Binding
from explorer.survey.reference.code import Code
from explorer.survey.reference.flows.bodies import Bodies, Function
from explorer.survey.reference.flows.interfaces import Interfaces
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_DEPTH = 6
MAX_BASES = 8

_SELF = ("self", "this", "cls", "static", "Self")
_SUPER = {"PHP": "parent", "C#": "base"}
#: In these a method names the other members of its class without `this`.
_IMPLICIT_SELF = ("Java", "Kotlin", "C#", "Ruby")
#: Words of a type that leave it what it is, as far as calls go.
_WRAPPER = re.compile(
    r"(?:\w+\.)*(?:Optional|Annotated|Promise|Task|ValueTask|Option|Result|Arc|Rc|Box|State|Extension|Data)"
    r"|dyn|impl|mut|extends|var|None|null|undefined"
)
_UNWRAPS = ("unwrap", "expect", "clone", "as_ref", "orElseThrow")
#: What an ORM's class answers with one of its own kind.
_MAKES_ONE = re.compile(r"(?i)(?:new|create|build|first|last|get$|find(?!_?(?:all|many|each))|model_validate)")
_TAKES_CLASS = ("get", "find", "get_object_or_404", "get_or_404", "app", "make", "resolve")


class Link(NamedTuple):
    """`a.b(c).d` has the links a, b and d, of which b is called."""

    name: str
    line: int
    arguments: Sequence[Expression] | None = None  # None unless it is called


class Value(NamedTuple):
    binding: Binding | None = None  # a module, class, function or constant of the repo
    is_instance: bool = False
    type: str = ""  # as it is declared, also where it is a library's
    of: Sequence[Binding] = ()  # the repo's classes among the type's arguments
    is_super: bool = False  # only what the class inherits counts


class Site(NamedTuple):
    """Where an expression stands."""

    path: str
    function: Function | None = None
    owner: Binding | None = None  # the class of `self`


class Reach(NamedTuple):
    """How far a chain of links could be followed."""

    called: list[tuple[Link, Binding, Site]]
    value: Value  # of the last link that was followed
    rest: list[Link]


def links_of(expression: Expression) -> list[Link]:
    found = []
    for part in expression.chain:
        *owners, last = part.text.split(".") if part.kind in (Kind.NAME, Kind.CALL, Kind.INDEX) else [""]
        line = expression.line
        found += [Link(name, line) for name in owners]
        found.append(Link(last, line, part.items if part.kind == Kind.CALL else None))
        found += [Link("", line)] * (part.kind == Kind.INDEX)
    return found


class Values:
    def __init__(self, code: Code, bodies: Bodies) -> None:
        self._code, self._names, self._bodies = code, code.names, bodies
        self._interfaces = Interfaces(code)
        self._declared: dict[tuple[str, int, int, str], Value] = {}
        self._lineages: dict[tuple[str, str], list[Value]] = {}

    def site(self, function: Function, owner: Binding | None = None) -> Site:
        path, scope = function.match.path, function.match.scope
        around = (self._names.lookup(path, ".".join(scope[:length])) for length in range(len(scope), 0, -1))
        return Site(path, function, owner or next(filter(self.is_class, around), None))

    def is_class(self, binding: Binding | None) -> bool:
        found = binding and self._code.graph.defined.get(binding.path, {}).get(binding.name.rpartition(".")[2])
        return bool(binding and found and found.symbol.is_type and not binding.value)

    def reach(self, expression: Expression, site: Site, depth: int = 0) -> Reach:
        links = links_of(expression)
        called: list[tuple[Link, Binding, Site]] = []
        is_ruby = self._code.inventory.languages[site.path].name == "Ruby"  # where a call needs no brackets
        receiver = Value(site.owner, is_instance=True) if is_ruby else Value()
        value, at = self._head(links, expression.start, site, depth)
        while value is not None:
            link, binding = links[at], value.binding
            if self.is_class(binding):
                value = value._replace(is_instance=value.is_instance or link.arguments is not None)
            elif binding and (link.arguments is not None or (is_ruby and not binding.value)):
                function = self._bodies.function(binding, len(link.arguments or ()))
                if not function or self._interfaces.declares(binding):
                    return Reach(called, receiver, links[at:]) if at else Reach(called, value, links[1:])
                own = receiver.binding if at else site.owner if binding.scope else None
                callee = self.site(function, own if self.is_class(own) else None)
                called.append((link, binding, callee))
                value = self._typed(function.match, callee)
            receiver, at = value, at + 1
            value = self._member(receiver, links[at], depth) if at < len(links) else None
        return Reach(called, receiver, links[at:])

    def value(self, expression: Expression, site: Site, depth: int = 0) -> Value:
        if depth > MAX_DEPTH or expression.kind not in (Kind.NAME, Kind.CALL):
            return Value()
        _, value, rest = self.reach(expression, site, depth + 1)
        if not rest or [link.name for link in rest] == ["class"]:
            return value
        if self.is_class(value.binding) and not value.is_instance and _MAKES_ONE.match(rest[-1].name):
            return value._replace(is_instance=True)
        if rest[-1].name in _TAKES_CLASS and rest[-1].arguments:  # `session.get(Item, id)`
            given = self.value(rest[-1].arguments[0], site, depth + 1)
            if self.is_class(given.binding) and not given.is_instance:
                return given._replace(is_instance=True)
        return Value()

    def lineage(self, value: Value) -> list[Value]:
        """A value, then its bases, the nearest first. Those of libraries have only a `type`."""
        if not value.binding or not self.is_class(value.binding):
            return [value]
        key = value.binding.path, value.binding.name
        if key not in self._lineages:
            found = self._lineages[key] = [Value(value.binding)]
            for one in found:
                if one.binding and len(found) < MAX_BASES:
                    bases = self._bodies.members(one.binding.path).bases.get(one.binding.name.rpartition(".")[2], ())
                    found += [self._typed(base, Site(base.path)) for base in bases]
        return [value, *self._lineages[key][1:]]

    def _head(self, links: list[Link], start: int, site: Site, depth: int) -> tuple[Value | None, int]:
        """The value of the first link or, for a qualified name, of the first few; and the place of the last of them."""
        first, language = links[0], self._code.inventory.languages[site.path].name
        if first.name in _SELF:
            return Value(site.owner, is_instance=first.name in ("self", "this")), 0
        for function in site.function.nesting if site.function else ():
            if earlier := [one for one in self._bodies.of(function).variables.get(first.name, ()) if one.end <= start]:
                declared = next((one for one in earlier[::-1] if self._typed(one, site).type), earlier[-1])
                return self._variable(declared, site._replace(function=function), depth), 0
        if first.name == _SUPER.get(language, "super"):
            return Value(site.owner, is_instance=True, is_super=True), 0
        if language in _IMPLICIT_SELF and (own := self._member(Value(site.owner), first, depth)):
            return own, 0
        scope = site.function.match.scope if site.function and language in _IMPLICIT_SELF else ()
        for at, link in enumerate(links[:4]):
            if link.name and (
                found := self._names.lookup(site.path, ".".join(one.name for one in links[: at + 1]), scope)
            ):
                return Value(found), at
            if link.arguments is not None:
                break
        return None, 0

    def _member(self, value: Value, link: Link, depth: int) -> Value | None:
        if not value.binding or not link.name:
            return None
        if link.name == "new" and self.is_class(value.binding) and value.binding.path.endswith(".rb"):
            return value
        implemented = self._interfaces.only_implementation(value.binding)
        for owner in self._classes(Value(implemented) if implemented else value):
            if link.arguments is None and self.is_class(owner) and (found := self._field(owner, link.name, depth)):
                return found
            if member := self._names.member(owner, link.name):
                return Value(member)
        return value if link.name in _UNWRAPS else None

    def _classes(self, value: Value) -> Iterator[Binding]:
        """The bases are looked up only where the class itself has no answer."""
        yield from filter(None, [] if value.is_super else [value.binding])
        yield from (base.binding for base in self.lineage(value)[1:] if base.binding)

    def _field(self, owner: Binding, name: str, depth: int) -> Value | None:
        """Without a type, it is what all of its assignments agree on."""
        found = self._bodies.members(owner.path).fields.get((owner.name.rpartition(".")[2], name), [])
        found = [one for one in found if one[0].get("type")][:1] or found[:5]
        values = [self._variable(match, Site(owner.path, function, owner), depth) for match, function in found]
        known = [value for value in values if value.binding or value.type]
        return known[0] if known and all(value.binding == known[0].binding for value in known) else None

    def _variable(self, match: Match, site: Site, depth: int) -> Value:
        key = match.path, match.start, match.end, match.get("name").text
        if key not in self._declared:
            self._declared[key] = Value()  # while it is worked out, in case it leads back to itself
            typed = self._typed(match, site)
            self._declared[key] = typed if typed.type else self.value(match.get("value"), site, depth + 1)
        return self._declared[key]

    def _typed(self, match: Match, site: Site) -> Value:
        source = re.sub(r"::|\\", ".", match.get("type").text)
        words = [word for word in re.findall(r"(?<![\w'])[^\W\d][\w.]*", source) if not _WRAPPER.fullmatch(word)][:4]
        if not words:
            return Value()
        words = ["Array", *words] if "[]" in source.partition("<")[0] else words
        named = [
            site.owner if word in _SELF else self._names.lookup(match.path, word, match.scope[:-1]) for word in words
        ]
        first, *rest = (binding if self.is_class(binding) else None for binding in named)
        return Value(first, True, words[0].rpartition(".")[2], list(filter(None, rest)))
