"""What differs between two versions of a config, in a form that can be shown."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from dashboard.hindsight.addresses import public_url

_ABSENT = object()


class ConfigChange(NamedTuple):
    key: str
    """With its sections, as in `harnesses.codex.apiUrl`."""
    old: str
    """As JSON; empty when the key is new."""
    new: str
    """Empty when the key is removed."""


def changes(old: dict[str, Any], new: dict[str, Any], section: str = "") -> Iterator[ConfigChange]:
    """Keys that stay are left out, since any of them may hold a secret."""
    for key in {**new, **old}:
        before, after = old.get(key, _ABSENT), new.get(key, _ABSENT)
        if isinstance(after, dict) and (isinstance(before, dict) or before is _ABSENT):
            yield from changes(old.get(key, {}), after, f"{section}{key}.")
        elif before != after or type(before) is not type(after):
            yield ConfigChange(section + key, _shown(key, before, "(the old token)"), _shown(key, after, "(the token)"))


def _shown(key: str, value: object, hidden: str) -> str:
    if value is _ABSENT:
        return ""
    if value and key.lower().endswith("token"):
        return hidden
    if isinstance(value, str) and key.lower().endswith("url"):
        shown = public_url(value)
        value = value if shown == value.rstrip("/") else f"{shown} (and a part that is not shown)"
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
