"""The values of a YAML or JSON file, each with its keys and its line."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

MAX_DEPTH = 200
MAX_REPEATED = 20_000  # aliases can make a small file stand for an endless one


class Entry(NamedTuple):
    keys: tuple[str, ...]  # an item of a list has its position as its key
    value: str
    line: int


@dataclass
class _Collection:
    keys: tuple[str, ...]
    position: int | None  # of the next item. None in a map
    anchor: str | None
    start: int  # where its own entry is among all


def entries(text: str, *, collections: bool = False) -> Iterator[Entry]:
    """As far as the file is well formed. With `collections`, each map and list is an entry too, with no value."""
    lines = text.removesuffix("\n").count("\n") + 1
    for entry, is_scalar in _nodes(text):
        if is_scalar or collections:
            yield entry._replace(line=min(entry.line, lines))


def _nodes(text: str) -> list[tuple[Entry, bool]]:
    """From the parser's events: its own way to build a tree is slow in Python, and overflows the stack in C."""
    import yaml

    found: list[tuple[Entry, bool]] = []
    around: list[_Collection] = []
    anchored: dict[str | None, range] = {}
    key: tuple[str, int] | None = None
    room = MAX_REPEATED
    with suppress(yaml.YAMLError, UnicodeError):
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            if len(around) > MAX_DEPTH:
                break
            if isinstance(event, yaml.CollectionEndEvent):
                closed = around.pop()
                anchored[closed.anchor] = range(closed.start, len(found))
            if not isinstance(event, yaml.NodeEvent):
                continue
            value, line = getattr(event, "value", ""), event.start_mark.line + 1 if event.start_mark else 1
            if around and (position := around[-1].position) is not None:
                key, around[-1].position = (str(position), line), position + 1
            elif around and not key and isinstance(event, yaml.ScalarEvent):
                key = value, line
                continue
            (name, line), key = key or ("", line), None
            keys = (*around[-1].keys, *[name] * (name != "<<")) if around else ()
            if isinstance(event, yaml.AliasEvent):
                repeated = [found[at] for at in anchored.get(event.anchor, range(0))[:room]]
                room -= len(repeated)
                depth = len(repeated[0][0].keys) if repeated else 0
                for (inner, value, at), is_scalar in repeated:
                    found.append((Entry(keys + inner[depth:], value, at if inner[depth:] else line), is_scalar))
                continue
            if isinstance(event, yaml.CollectionStartEvent):
                first = 0 if isinstance(event, yaml.SequenceStartEvent) else None
                around.append(_Collection(keys, first, event.anchor, len(found)))
            anchored[event.anchor] = range(len(found), len(found) + 1)
            found.append((Entry(keys, value, line), isinstance(event, yaml.ScalarEvent)))
    return found
