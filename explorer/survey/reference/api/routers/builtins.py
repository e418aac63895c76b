"""The little of each language and its standard library that paths and lists of routers are made with."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from explorer.survey.reference.api.paths import UNKNOWN, join
from explorer.survey.reference.api.routers.tree import Router
from explorer.survey.reference.api.routers.values import Frame, Function, Value
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression, Kind

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.interpreter import Interpreter

_ENVIRONMENT = ("os.getenv", "os.environ.get", "getenv", "environ.get")
_UNCHANGED = ("str", "list", "tuple", "string", "_", "gettext_lazy", "Ok", "Some")
_CONVERSIONS = ("as_str", "to_string", "to_owned", "into", "clone")


class Default(str):
    """A string that configuration may replace."""

    at: Place

    def __new__(cls, text: str, at: Place) -> Self:
        made = super().__new__(cls, text)
        made.at = at
        return made


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else UNKNOWN


def compound(written: Expression, items: list[Value], path: str) -> Value:
    """A list, map, sum or choice, from the values of its items."""
    if written.kind == Kind.LIST and any(item.key for item in written.items):
        return {item.key: value for item, value in zip(written.items, items, strict=True)}
    if written.kind == Kind.LIST:
        spread = (item.kind == Kind.SPREAD for item in written.items)
        return joined([[], *(value if opens else [value] for value, opens in zip(items, spread, strict=True))])
    if written.kind == Kind.EITHER and items[0] is None and isinstance(items[1], str):
        return Default(items[1], Place(path, written.line))
    if written.kind == Kind.EITHER:
        return items[0] or items[1]
    return joined(items) if written.kind == Kind.JOIN else items[0] if written.kind == Kind.SPREAD else written.string


def joined(parts: Sequence[Value]) -> Value:
    """Lists or strings. A part of a string that is not known is marked as such."""
    if any(isinstance(part, list | Router) for part in parts):
        return [one for part in parts for one in (part if isinstance(part, list) else [part])]
    if not any(isinstance(part, str) for part in parts):
        return None
    text = "".join(map(as_text, parts))
    return next((Default(text, part.at) for part in parts if isinstance(part, Default)), text)


def likeliest(earlier: Value, later: Value, *, is_conditional: bool) -> Value:
    """Of two results of one function. An early return is mostly for an error, but a string must be certain."""
    if isinstance(later, str) and (is_conditional or earlier is not None):
        return UNKNOWN
    return earlier if later is None or (isinstance(earlier, Router) and not isinstance(later, Router)) else later


def call(interpreter: "Interpreter", written: Expression, owner: Value, given: list[Value], frame: Frame) -> Value:
    name, first = written.name, next(iter(given), None)
    if isinstance(owner, list) and name in ("append", "push", "extend", "insert") and given:
        owner += given[-1] if name == "extend" and isinstance(given[-1], list) else given[name == "insert" :]
    elif name in ("forEach", "map") and isinstance(first, Function) and isinstance(owner, list):
        return [interpreter.invoke(first, [item], {}) for item in list(owner)]
    elif written.text in _UNCHANGED:
        return first
    elif name in _CONVERSIONS:
        return owner
    elif written.text in _ENVIRONMENT and isinstance(default := interpreter.evaluate(written.get(1), frame), str):
        return Default(default, Place(frame.path, written.line))
    elif written.text == "path.Join" and given:
        return join(*map(as_text, given))
    elif written.text in ("fmt.Sprintf", "format") and isinstance(first, str):
        return _filled(interpreter, frame, first, given[1:], r"\{(\w*)\}" if name == "format" else "%[sv]()")
    return None


def _filled(interpreter: "Interpreter", frame: Frame, template: str, given: list[Value], placeholder: str) -> str:
    """A placeholder takes the next argument, unless it names a variable."""
    values = iter(given)

    def fill(found: re.Match[str]) -> str:
        if found[1] is None:  # a doubled brace
            return found[0][0]
        return as_text(interpreter.evaluate(Expression(Kind.NAME, found[1]), frame) if found[1] else next(values, None))

    return re.sub(r"\{\{|\}\}|" + placeholder, fill, template)
