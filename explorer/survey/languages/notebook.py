"""The code cells of a Jupyter notebook, read as one Python file. Outputs are never looked at."""

import json
import re
from collections.abc import Iterator
from typing import Any

from explorer.survey.languages.outline import Outline, Remark
from explorer.survey.languages.python import PythonReader
from explorer.survey.languages.reader import summary
from explorer.survey.manifests.package import string, strings, table

_SOURCE_KEY = re.compile(r'(?<!\\)"source"\s*+:\s*+(?=[\["])')
_NEXT_STRING = re.compile(r'[\[,]?\s*+("[^"\\]*+(?:\\.[^"\\]*+)*+")\s*+')
_MAGIC = re.compile(r"^([ \t]*+)(?:[%!?]|\w++ *+= *+[%!]).*")


def outline(path: str, source: bytes) -> Outline:
    """Its lines are those of the notebook's own file on which the code stands."""
    text = source.decode(errors="replace")
    try:
        notebook = table(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return Outline(0, broken=True)
    cells = list(_cells(text, notebook.get("cells")))
    code = [line for kind, lines in cells if kind == "code" and not lines[0][1].startswith("%%") for line in lines]
    doc = next((_title(lines) for kind, lines in cells[:3] if kind == "markdown"), None)
    metadata = table(notebook, "metadata")
    language = string(table(metadata, "kernelspec").get("language") or table(metadata, "language_info").get("name"))
    if "cells" not in notebook or (language and "python" not in language.lower()):
        return Outline(len(code), doc=doc)
    python = "\n".join(_MAGIC.sub(r"\1pass", line) for _, line in code)
    found = PythonReader(path, python.encode(errors="replace")).outline(len(code))
    return _renumbered(found, [0, *(number for number, _ in code)])._replace(doc=doc)


def _cells(text: str, cells: Any) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each cell's kind, and its lines with their numbers. The JSON parser gives no positions, so they are searched."""
    keys = _SOURCE_KEY.finditer(text)
    number, counted = 1, 0
    for cell in map(table, cells if isinstance(cells, list) else ()):
        wanted = string(cell.get("source")) or "".join(strings(cell.get("source")))
        # An output or a cell's metadata may have a key of the same name.
        candidates = (_strings(text, key.end()) for key in keys) if wanted else ()
        pieces = next((found for found in candidates if "".join(piece for _, piece in found) == wanted), [])
        lines = []
        for offset, piece in pieces:
            number, counted = number + text.count("\n", counted, offset), offset
            lines += [(number, line) for line in piece.removesuffix("\n").split("\n")]
        if lines:
            yield string(cell.get("cell_type")), lines


def _strings(text: str, start: int) -> list[tuple[int, str]]:
    """The string or the list of strings that stands there, with the offset of each."""
    found: list[tuple[int, str]] = []
    is_list = text[start] == "["
    while (is_list or not found) and (match := _NEXT_STRING.match(text, start)):
        found.append((match.start(1), json.loads(match[1], strict=False)))
        start = match.end()
    return found


def _title(lines: list[tuple[int, str]]) -> Remark | None:
    text = summary("\n".join(re.sub(r"^#+ +(.*)", r"\1\n", line) for _, line in lines[:20]), 2)
    return Remark(text, lines[0][0], lines[:20][-1][0]) if text else None


def _renumbered(found: Outline, numbers: list[int]) -> Outline:
    def at(line: int) -> int:
        return numbers[min(line, len(numbers) - 1)]

    return found._replace(
        main=0,
        symbols=[one._replace(line=at(one.line), end=at(one.end), doc_line=at(one.doc_line)) for one in found.symbols],
        imports=[one._replace(line=at(one.line)) for one in found.imports],
        raises=[one._replace(line=at(one.line)) for one in found.raises],
        idioms=[one._replace(line=at(one.line)) for one in found.idioms],
        reasons=[one._replace(start=at(one.start), end=at(one.end)) for one in found.reasons],
    )
