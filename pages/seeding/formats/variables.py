"""`{{ name }}` in a template's values. A backslash in front keeps the braces as they are."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pages.seeding.formats.source import Key

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,49}")
PLACEHOLDER = re.compile(rf"(\\?)(\{{\{{ {{0,4}}({NAME.pattern}) {{0,4}}\}}\}})")
_WORDED = {"name", "folder", "question", "source_query", "text", "content", "description", "tags"}


@dataclass(frozen=True)
class Variable:
    name: str
    description: str = ""
    #: None for one that the user must give.
    default: str | None = None


def built_in(bank: str) -> dict[str, str]:
    """Plugins put their own name before the repo's in a bank's id, as in coding-agent::shop."""
    return {"bank": bank, "project": bank.rpartition("::")[2].strip() or bank}


def each_text(value: Any, change: Callable[[str, Key], str], marker: str = "{{", key: Key = ()) -> Any:
    """A copy of the data with every text that holds `marker` passed through `change`."""
    if isinstance(value, dict):
        return {name: each_text(item, change, marker, (*key, name)) for name, item in value.items()}
    if isinstance(value, list):
        return [each_text(item, change, marker, (*key, n)) for n, item in enumerate(value)]
    return change(value, key) if isinstance(value, str) and marker in value else value


def names_in(text: str) -> list[str]:
    return [match[3] for match in PLACEHOLDER.finditer(text) if not match[1]]


def fill(text: str, values: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda match: match[2] if match[1] else values.get(match[3].lower(), match[2]), text)


def escape(data: Any) -> Any:
    """The data in the form that `fill` turns back into itself."""
    return each_text(data, lambda text, _: PLACEHOLDER.sub(r"\1\\\2", text))


def introduce(data: Any, word: str, name: str) -> Any:
    """Escaped data with a variable in the place of a word, in what people wrote: not in ids, links or choices."""
    whole = re.compile(rf"{PLACEHOLDER.pattern}|\[\[page:[^\]|]*|(?<![\w\\{{])(?P<word>{re.escape(word)})(?!\w)")

    def change(text: str, key: Key) -> str:
        field = next(part for part in reversed(key) if isinstance(part, str))
        if field not in _WORDED and not field.endswith("_mission"):
            return text
        return whole.sub(lambda match: f"{{{{ {name} }}}}" if match["word"] else match[0], text)

    return each_text(data, change, word)
