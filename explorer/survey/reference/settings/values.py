"""Showing a default as a reader would type it, and never a secret within it."""

import re

from dashboard.git.snapshot.masking import MASK, is_secret_name
from explorer.survey.docs.prose import shorten
from explorer.survey.reference.code import Code
from explorer.survey.rules.matches import Expression, Kind, Match

MAX_VALUE = 100
EMPTY = '""'
UNKNOWN = "…"
_NULLS = ("none", "null", "nil", "undefined", "...")
_CONVERSIONS = ("to_string", "to_owned", "into", "freeze")
_ARITHMETIC = re.compile(r"[\w\s.*/+()<-]+")
_LOGIN = re.compile(r"(://[^\s/:@]{0,100}:|^\w{1,100}:(?!//))\S{1,200}@")
_PAIR = re.compile(r"""(?<![\w.-])([\w.-]++)["']?\s?[=:]""")


def default_of(code: Code, match: Match, value: Expression) -> str:
    """Nothing for a null. What is not plain data is cut to its outline, since its arguments may hold a secret."""
    if value.kind == Kind.NAME and value.name.lower() != value.name and not is_secret_name(value.text):
        found = code.names.follow(match.path, value, match.scope)
        if found and not found.reassigned and found.value.kind in (Kind.TEXT, Kind.LITERAL):
            value = found.value
    return "" if value.kind != Kind.TEXT and value.text.lower() in _NULLS else _outline(value)


def without_secrets(value: str) -> str:
    """Up to the first secret that it names, and without the password of an address."""
    value = _LOGIN.sub(rf"\1{MASK.decode()}@", value)
    secret = next((pair for pair in _PAIR.finditer(value) if is_secret_name(pair[1])), None)
    return shorten(value[: secret.end()] + MASK.decode() if secret else value, MAX_VALUE)


def _outline(value: Expression) -> str:
    match value.kind:
        case Kind.TEXT:
            return value.text if value.text.strip() else EMPTY
        case Kind.NOTHING | Kind.LITERAL:
            return value.text
        case Kind.NAME if not value.on:
            return value.text
        case Kind.LIST:
            items = (f"{item.key}: " * bool(item.key) + _outline(item) for item in value.items)
            return f"[{', '.join(items)}]"
        case Kind.JOIN:
            return "".join(part.text if part.kind == Kind.TEXT else f"{{{_outline(part)}}}" for part in value.items)
        case Kind.CALL if value.on and value.name in _CONVERSIONS:
            return _outline(value.on)
        case Kind.CALL if value.text == "String.from":
            return _outline(value.get(0))
        case Kind.CALL if not value.on:
            first = _outline(value.get(0))
            return f"{value.text}({first}{f', {UNKNOWN}' * (len(value.items) > 1)})"
        case Kind.OTHER if _ARITHMETIC.fullmatch(value.text):
            return value.text
    return UNKNOWN
