"""Telling a guard from the other annotations, filters and wrappers of a handler."""

import re

_GUARD = re.compile(
    r"(?<!web)auth(?!ors?(?![a-z]))|guard|role|permi|secure|polic(?:y|ies)|public|anonym|denyall|scope|abilit|admin|owner"
    r"|log(?:ged)?_?in|sign(?:ed)?_?in|session|api_?key|token|^(?:require|ensure|verify|restrict)"
)
_LOOKUP = re.compile(r"(?:set|find|load|fetch|get|prepare|assign|store|update|track)_")


def is_guard(name: str) -> bool:
    return bool(_GUARD.search(name.lower())) and not _LOOKUP.match(name)
