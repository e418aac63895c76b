"""The plain values of a YAML or JSON document, with their lines."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

MAX_DEPTH = 200


class Entry(NamedTuple):
    keys: list[str]  # from the top. An item of a list has its position for a key
    value: str  # empty for a map or a list
    line: int  # of its key


def entries(text: str) -> Iterator[Entry]:
    """Of the first document, up to any error. It reads events, since a tree of aliases or of any depth is not safe."""
    import yaml

    keys: list[str] = []
    positions: list[int | None] = []  # for each open collection: the next position in a list, or None in a map
    key: tuple[str, int] | None = None
    with suppress(yaml.YAMLError):
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            if isinstance(event, yaml.DocumentEndEvent) or len(keys) > MAX_DEPTH:
                return
            if isinstance(event, yaml.CollectionEndEvent):
                del keys[-1:], positions[-1:]
            elif isinstance(event, yaml.NodeEvent):
                value, line = getattr(event, "value", ""), event.start_mark.line + 1
                if positions and (position := positions[-1]) is not None:
                    key, positions[-1] = (str(position), line), position + 1
                elif positions and not key and isinstance(event, yaml.ScalarEvent):
                    key = value, line
                    continue
                name, line = key or ("", line)
                key = None
                yield Entry([*keys, name][1:], value, line)
                if isinstance(event, yaml.CollectionStartEvent):
                    keys.append(name)
                    positions.append(0 if isinstance(event, yaml.SequenceStartEvent) else None)
