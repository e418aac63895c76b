"""The little of each language and its standard library that paths and lists of routers are made with."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from explorer.survey.reference.api.paths import join
from explorer.survey.reference.api.routers.tree import Router
from explorer.survey.reference.api.routers.values import Frame, Function, Value
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression, Kind

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.interpreter import Interpreter

_PLACEHOLDER = re.compile(r"%[sv]|\{\}")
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


def compound(written: Expression, items: list[Value], path: str) -> Value:
    """A list, map, sum or choice, from the values of its items."""
    if written.kind == Kind.LIST and any(item.key for item in written.items):
        return {item.key: value for item, value in zip(written.items, items, strict=True)}
    if written.kind == Kind.LIST:
        spread = (item.kind == Kind.SPREAD for item in written.items)
        return joined([[], *(value if opens else [value] for value, opens in zip(items, spread, strict=True))])
    if written.kind == Kind.JOIN:
        return joined(items)
    if written.kind == Kind.EITHER:
        first, second = items
        return (
            Default(second, Place(path, written.line)) if first is None and isinstance(second, str) else first or second
        )
    return items[0] if written.kind == Kind.SPREAD else written.string


def joined(parts: Sequence[Value]) -> Value:
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        default = next((text for text in texts if isinstance(text, Default)), None)
        return "".join(texts) if default is None else Default("".join(texts), default.at)
    if any(isinstance(part, list | Router) for part in parts):
        return [one for part in parts for one in (part if isinstance(part, list) else [part])]
    return None


def likeliest(earlier: Value, later: Value, *, is_conditional: bool) -> Value:
    """Of two results of one function. An early return is mostly for an error, but a string must be certain."""
    if isinstance(later, str) and (is_conditional or earlier is not None):
        return []
    return earlier if later is None or (isinstance(earlier, Router) and not isinstance(later, Router)) else later


def call(interpreter: "Interpreter", written: Expression, owner: Value, given: list[Value], frame: Frame) -> Value:
    name, first = written.name, next(iter(given), None)
    texts = [one for one in given if isinstance(one, str)]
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
    elif texts and texts == given and written.text == "path.Join":
        return join(*texts)
    elif texts and texts == given and written.text in ("fmt.Sprintf", "format"):
        return _filled(texts[0], texts[1:])
    elif isinstance(owner, str) and texts == given and name == "format":
        return _filled(owner, texts)
    return None


def _filled(template: str, texts: Sequence[str]) -> Value:
    first, *pieces = _PLACEHOLDER.split(template)
    if len(pieces) != len(texts) or re.search(
        r"(?<!\{)\{\w", template.replace("%s", "") if "%" not in template else ""
    ):
        return None
    return joined([first, *(part for pair in zip(texts, pieces, strict=True) for part in pair)])
