"""What the links of a call stand for, going by declarations and declared types. Nothing is matched by name alone."""

import re
from collections.abc import Iterator

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.code import Code
from explorer.survey.reference.data.tables import Cardinality
from explorer.survey.reference.flows.bodies import Bodies, Function
from explorer.survey.reference.flows.classes import SELF, Classes
from explorer.survey.reference.flows.interfaces import Interfaces
from explorer.survey.reference.flows.links import Frame, Link, Reach, Site, Value, links_of
from explorer.survey.reference.flows.models import Models
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

MAX_DEPTH = 8

_SUPER = {"PHP": "parent", "C#": "base"}
#: In these a method names the other members of its class without `this`.
_IMPLICIT_SELF = ("Java", "Kotlin", "C#", "Ruby")
#: In these an argument often says more than the type of its parameter.
_DYNAMIC = ("Python", "JavaScript", "TypeScript", "Ruby", "PHP")
_UNWRAPS = ("unwrap", "expect", "clone", "as_ref", "orElseThrow")
#: What an ORM's class answers with one of its own kind.
_MAKES_ONE = re.compile(r"(?i)(?:new|create|build|first|last|get$|find(?!_?(?:all|many|each))|model_validate)")
_TAKES_CLASS = ("get", "find", "get_object_or_404", "get_or_404", "app", "make", "resolve")


class Values:
    def __init__(self, code: Code, bodies: Bodies, classes: Classes, models: Models) -> None:
        self._names, self._languages = code.names, code.inventory.languages
        self._bodies, self._classes, self._models = bodies, classes, models
        self._interfaces = Interfaces(code)
        self._fields: dict[tuple[str, str, str], Value | None] = {}

    def reach(self, expression: Expression, site: Site, depth: int = 0) -> Reach:
        links = links_of(expression)
        called: list[tuple[Link, Binding, Site]] = []
        is_ruby = self._languages[site.path].name == "Ruby"  # where a call needs no brackets
        receiver = Value(site.frame.owner, is_instance=True) if is_ruby else Value()
        value, at = self._head(links, expression.start, site, depth)
        while value is not None:
            link, binding = links[at], value.binding
            if self._classes.is_class(binding):
                is_made = link.name == "new" if is_ruby else link.arguments is not None
                value = value._replace(is_instance=value.is_instance or is_made)
            elif binding and (link.arguments is not None or (is_ruby and not binding.value)):
                function = self._bodies.function(binding, len(link.arguments or ()))
                if not function or self._interfaces.declares(binding):
                    return Reach(called, receiver, links[at:])
                given = (receiver.binding if at else site.frame.owner) if binding.scope else None
                owner = given if self._classes.is_class(given) else self._classes.around(function)
                called.append((link, binding, Site(function, Frame(owner, link.arguments or (), site))))
                value = self._classes.declared(function.match, owner)
            elif binding and binding.scope and links[at + 1 :] and (getter := self._bodies.function(binding)):
                value = self._classes.declared(getter.match, receiver.binding)  # a property
            receiver, at = value, at + 1
            value = self._member(receiver, links[at], depth) if at < len(links) else None
        return Reach(called, receiver, links[at:])

    def value(self, expression: Expression, site: Site, depth: int = 0) -> Value:
        if depth > MAX_DEPTH or expression.kind not in (Kind.NAME, Kind.CALL):
            return Value()
        _, value, rest = self.reach(expression, site, depth + 1)
        if not rest or [link.name for link in rest] == ["class"]:
            return value
        if self._models.table(value.binding) and not value.is_instance and _MAKES_ONE.match(rest[-1].name):
            return value._replace(is_instance=True)
        if rest[-1].name in _TAKES_CLASS and rest[-1].arguments:  # `session.get(Item, id)`
            given = self.value(rest[-1].arguments[0], site, depth + 1)
            if self._classes.is_class(given.binding) and not given.is_instance:
                return given._replace(is_instance=True)
        return Value()

    def _head(self, links: list[Link], start: int, site: Site, depth: int) -> tuple[Value | None, int]:
        """The value of the first link or, for a qualified name, of the first few; and the place of the last of them."""
        first, owner, language = links[0], site.frame.owner, self._languages[site.path].name
        if first.name in SELF:
            return Value(owner, is_instance=first.name in ("self", "this")), 0
        for function in site.function.nesting:
            if earlier := [one for one in self._bodies.of(function).variables.get(first.name, ()) if one.end <= start]:
                declared = next((one for one in earlier[::-1] if one.get("type")), earlier[-1])
                return self._variable(declared, Site(function, site.frame), depth), 0
        if first.name == _SUPER.get(language, "super"):
            return Value(owner, is_instance=True, is_super=True), 0
        if language in _IMPLICIT_SELF and (own := self._member(Value(owner, is_instance=True), first, depth)):
            return own, 0
        scope = site.function.match.scope if language in _IMPLICIT_SELF else ()
        for at, link in enumerate(links[:4]):
            name = ".".join(one.name for one in links[: at + 1])
            if link.name and (found := self._names.lookup(site.path, name, scope)):
                return Value(found), at
            if link.arguments is not None:
                break
        return None, 0

    def _member(self, value: Value, link: Link, depth: int) -> Value | None:
        if not value.binding or not link.name:
            return None
        is_ruby = value.binding.path.endswith(".rb")
        if is_ruby and link.name == "new":
            return value
        implemented = self._interfaces.only_implementation(value.binding)
        for owner in self._owners(Value(implemented) if implemented else value):
            if link.arguments is None and (found := self._field(owner, link.name, depth)):
                return found
            if member := self._names.member(owner, link.name):
                return Value(member)
        if is_ruby and value.is_instance and (related := self._models.related(value.binding, link.name)):
            model, cardinality = related  # an association of many answers as its class does
            return Value(model, is_instance=cardinality is not Cardinality.HAS_MANY)
        return value if link.name in _UNWRAPS else None

    def _owners(self, value: Value) -> Iterator[Binding]:
        """The bases are looked up only where the class itself has no answer."""
        yield from filter(None, [] if value.is_super else [value.binding])
        yield from (base.binding for base in self._classes.bases(value.binding) if base.binding)

    def _field(self, owner: Binding, name: str, depth: int) -> Value | None:
        """Without a type, it is what its assignments agree on."""
        key = owner.path, owner.name, name
        if key not in self._fields and self._classes.is_class(owner):
            self._fields[key] = None  # while it is worked out, in case it leads back to itself
            found = self._bodies.members(owner.path).fields.get((owner.name.rpartition(".")[2], name), [])
            values = [self._classes.declared(match, owner) for match, _ in found if match.get("type")][:1]
            values = values or [self._assigned(match, function, owner, depth) for match, function in found[:5]]
            known = [value for value in values if value.binding or value.type]
            if known and all(value.binding == known[0].binding for value in known):
                self._fields[key] = known[0]
        return self._fields.get(key)

    def _assigned(self, field: Match, function: Function | None, owner: Binding, depth: int) -> Value:
        if function:
            return self.value(field.get("value"), Site(function, Frame(owner)), depth + 1)
        made = self._names.lookup(owner.path, field.get("value").text) if field.get("value").text else None
        return Value(made, is_instance=True) if self._classes.is_class(made) else Value()

    def _variable(self, match: Match, site: Site, depth: int) -> Value:
        key, frame = (match.start, match.get("name").text), site.frame
        if key not in frame.variables:
            found = self._classes.declared(match, frame.owner)
            if not found.type:
                found = self.value(match.get("value"), site, depth + 1)
            if frame.caller and self._languages[site.path].name in _DYNAMIC:
                given = self.value(self._argument(match, site), frame.caller, depth + 1)
                found = given if given.binding else found
            frame.variables[key] = found
        return frame.variables[key]

    def _argument(self, parameter: Match, site: Site) -> Expression:
        names = [name for name in self._bodies.of(site.function).parameters if name not in SELF]
        name = parameter.get("name").text
        if parameter.kind != "parameter" or site.function.outer or name not in names:
            return NOTHING
        return Expression(Kind.CALL, items=site.frame.arguments).get(name, names.index(name))
