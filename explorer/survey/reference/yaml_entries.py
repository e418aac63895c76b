"""The values of a YAML or JSON file, each with its keys and its line."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

MAX_ENTRIES = 20_000  # aliases can make a small file stand for an endless one


class Entry(NamedTuple):
    keys: tuple[str, ...]  # an item of a list has its position as its key
    value: str
    line: int


def entries(text: str) -> Iterator[Entry]:
    """As far as the file is well formed."""
    import yaml

    lines = text.count("\n") + 1
    with suppress(yaml.YAMLError, RecursionError):
        for document in yaml.compose_all(text, yaml.SafeLoader):
            waiting: list[tuple[tuple[str, ...], yaml.Node, yaml.Node]] = [((), document, document)]
            for _ in range(MAX_ENTRIES):
                if not waiting:
                    break
                keys, label, node = waiting.pop()
                if isinstance(node, yaml.ScalarNode):
                    yield Entry(keys, node.value, min(label.start_mark.line + 1, lines))
                elif isinstance(node, yaml.MappingNode):
                    named = [(key, value) for key, value in node.value[::-1] if isinstance(key, yaml.ScalarNode)]
                    waiting += [(keys if key.value == "<<" else (*keys, key.value), key, value) for key, value in named]
                else:
                    waiting += [((*keys, str(at)), item, item) for at, item in enumerate(node.value)][::-1]
