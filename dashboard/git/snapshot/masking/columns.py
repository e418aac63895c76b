"""Secrets that the name of their column gives away, in a Markdown table or an SQL INSERT."""

import re
from collections.abc import Iterable, Iterator

from dashboard.git.snapshot.masking.names import Holds, holds
from dashboard.git.snapshot.masking.values import Span, is_harmless, is_mixed

_TABLE_BODY = re.compile(rb"\n\| ?:?-[-:| ]*+\r?(?P<rows>(?:\n\|[^\n]*+)++)")
_LINE = re.compile(rb"[^\n]++")
_CELL = re.compile(rb"\|(?:[ `*]*+([^\s|`*]{4,200}+)[ `*]*+(?=\|)|[^|]*+)")
_INSERT = re.compile(rb"insert into [^\s(]{1,100}+\s*+\((?P<names>[^()]{1,2000}+)\)\s*+values")
_FIELD = rb"(?:'[^'\n]*+'|\([^()\n]*+\)|[^'(),])"
_ROW = re.compile(rb"\s*+,?\s*+\(((?:" + _FIELD + rb"|,){1,5000}+)\)")
_VALUE = re.compile(rb"\s*+n?'([^'\s]{4,200}+)'\s*+(?:,|$)|" + _FIELD + rb"++,?")


def find(data: bytes, lower: bytes) -> Iterator[Span]:
    for table in _TABLE_BODY.finditer(data):
        names = data[data.rfind(b"\n", 0, table.start()) + 1 : table.start()].split(b"|")[1:]
        for row in _LINE.finditer(data, *table.span("rows")) if any(map(holds, names)) else ():
            # A table may as well describe passwords as list them.
            spans = _secrets(data, names, _CELL.finditer(data, *row.span()))
            yield from ((start, end) for start, end in spans if is_mixed(data[start:end]))
    for insert in _INSERT.finditer(lower):
        names, position = data[slice(*insert.span("names"))].split(b","), insert.end()
        while values := _ROW.match(lower, position):
            yield from _secrets(data, names, _VALUE.finditer(lower, *values.span(1)))
            position = values.end()


def _secrets(data: bytes, names: list[bytes], cells: Iterable[re.Match[bytes]]) -> Iterator[Span]:
    for name, cell in zip(names, cells, strict=False):
        if cell[1] and holds(name) in (Holds.PASSWORD, Holds.SECRET) and not is_harmless(data[slice(*cell.span(1))]):
            yield cell.span(1)
