"""Where code reads a setting by name, itself or through a helper of the repo's own.

Rules give the kinds `read` (`@arguments`, or `@name` or `@property` with `@default`), `write` for what only
looks like a read, and `fallback` (`@default`) around a read.
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from explorer.survey.reference.code import Code, Place, Unresolved
from explorer.survey.reference.settings.settings import Mention
from explorer.survey.reference.settings.values import default_of
from explorer.survey.rules.matches import NOTHING, Expression, Kind, Match

_DEFAULT_PARAMETER = re.compile(r"(?i)\b(default\w*|fallback\w*|def|defval\w*)\b")
_CONVERSION = re.compile(r"(?i)^(number|int|float)$|^parse|_cast$")
_SELF = re.compile(r"\W*(mut )?(self|cls)\W*$")


class _Read(NamedTuple):
    match: Match
    name: Expression
    default: Expression = NOTHING


class Reads:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._helpers: set[tuple[str, int]] = set()
        self._fallbacks = dict(_fallbacks(code))
        self.mentions: list[Mention] = []
        self.unresolved: list[Unresolved] = []
        written = {(match.path, match.start) for match in code.matches.of("settings", "write")}
        found = (match for match in code.matches.of("settings", "read") if (match.path, match.start) not in written)
        self._waiting = deque(map(_read_in, found))
        while self._waiting:
            self._settle(self._waiting.popleft())

    def _settle(self, read: _Read) -> None:
        match = read.match
        at = Place(match.path, match.line)
        if 0 < self._code.inventory.sources[match.path].outline.tests <= match.line:
            return
        if read.name.string is None and not read.name.name.isupper() and self._follow_helper(read):
            return
        if name := self._code.names.text(match.path, read.name, match.scope):
            default = default_of(self._code, match, read.default or self._fallback(match))
            self.mentions.append(Mention(match.get("prefix").text + name, at, default))
        else:
            self.unresolved.append(Unresolved(at, "the name of the setting is worked out at run time"))

    def _fallback(self, read: Match) -> Expression:
        return self._fallbacks.get((read.path, read.start, read.end), NOTHING)

    def _follow_helper(self, read: _Read) -> bool:
        """If the name is a parameter of the function around the read, each call of that function is a read."""
        match = read.match
        parts = read.name.items if read.name.kind == Kind.JOIN else [read.name]
        around = [function for function in self._helper_matches(match.path, "function") if function.holds(match)]
        if not around or not match.scope:
            return False
        parameters = [one for one in around[-1].get("parameters").text.split(",") if not _SELF.match(one)]
        places = [_position(parameters, part) for part in parts]
        if all(place is None for place in places):
            return False
        if (match.path, match.start) in self._helpers:
            return True
        self._helpers.add((match.path, match.start))
        own = read.default or self._fallback(match)
        named = (at for at, parameter in enumerate(parameters) if _DEFAULT_PARAMETER.search(parameter))
        default_at = _position(parameters, own) or next(named, None)
        calls = list(self._calls(match))
        for call in calls:
            given = call.get("call")
            pieces = [self._piece(match, part, place, given) for part, place in zip(parts, places, strict=True)]
            default = given.get("default", default_at) if default_at else own if own.kind != Kind.NAME else NOTHING
            name = Expression(Kind.JOIN, items=pieces) if len(pieces) > 1 else pieces[0]
            self._waiting.append(_Read(call, name, default))
        return bool(calls)

    def _piece(self, read: Match, part: Expression, place: int | None, call: Expression) -> Expression:
        if place is not None:
            return call.get(part.text, place)
        text = self._code.names.text(read.path, part, read.scope)
        return NOTHING if text is None else Expression(Kind.TEXT, text)

    def _calls(self, read: Match) -> Iterator[Match]:
        name = read.scope[-1]
        for path, uses in self._code.graph.uses.items():
            is_near = path == read.path or any(used.path == read.path for used in uses.values())
            if is_near and self._code.matches.cached(path, f"holds {name}", lambda text: name in text):
                for match in self._helper_matches(path, "call"):
                    call = match.get("call")
                    if call.name == name and self._is_call_of(read, match, call):
                        yield match

    def _is_call_of(self, read: Match, match: Match, call: Expression) -> bool:
        found = self._code.names.follow(match.path, call._replace(kind=Kind.NAME), match.scope)
        return found is not None and (found.path, found.name) == (read.path, ".".join(read.scope))

    def _helper_matches(self, path: str, kind: str) -> list[Match]:
        return self._code.matches.in_file(path, f"settings/helpers-{self._code.inventory.languages[path].family}", kind)


def _read_in(match: Match) -> _Read:
    arguments, default = match.get("arguments"), match.get("default")
    if name := match.get("property"):
        return _Read(match, name._replace(kind=Kind.TEXT), default)
    given = arguments.get("default", "defaultValue", 1)
    is_type = match.get("by") and given.kind == Kind.NAME and not given.key  # as in `env("PORT", int)`
    if is_type or given.get("infer"):  # the latter is an option of Nest
        given = NOTHING
    return _Read(match, match.get("name") or arguments.get("name", "key", 0), default or given)


def _fallbacks(code: Code) -> Iterator[tuple[tuple[str, int, int], Expression]]:
    """By the span of the read: that in `read or default`, or in a conversion such as `Number(read) || default`."""
    for match in code.matches.of("settings", "fallback"):
        if _is_data(default := match.get("default")):
            value = match.get("value")
            read = value.get(0) if _CONVERSION.search(value.name) else match
            yield (match.path, read.start, read.end), default


def _is_data(value: Expression) -> bool:
    """`a or b` is as often a condition, so only what is plainly a value counts as a default."""
    if value.kind == Kind.NAME:
        return value.text.isupper()
    if value.kind == Kind.CALL:
        return value.chain[0].kind == Kind.TEXT or value.text == "String.from"
    return value.kind != Kind.INDEX and (value.kind != Kind.OTHER or value.text[:1].isdigit())


def _position(parameters: list[str], value: Expression) -> int | None:
    words = (re.findall(r"\w+", re.split("[=:]", parameter)[0]) for parameter in parameters)
    return next((at for at, own in enumerate(words) if value.kind == Kind.NAME and value.text in own), None)
