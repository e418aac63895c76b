"""JSON as people write it, with comments and trailing commas. The standard parser takes neither and keeps no lines."""

import json
import re
from typing import Any

from pages.seeding.formats import limits
from pages.seeding.formats.source import InvalidTemplate, Key, ParsedFile, UnquotedValue, invalid_at_line, shorten

_GAP = re.compile(r"(?:\s+|(?://|#)[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"')
_WORD = re.compile(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|true|false|null", re.IGNORECASE)


def read(text: str, name: str) -> ParsedFile:
    reader = _Reader(text, ParsedFile(name))
    reader.source.data = reader.value(())
    if reader.peek():
        raise reader.expected("the end of the file")
    return reader.source


def looks_like(text: str) -> bool:
    """YAML may also begin with a brace, but then its first key has no double quotes."""
    reader = _Reader(text, ParsedFile(""))
    return reader.take("{") and reader.peek() in ('"', "}", "“", "")


class _Reader:
    def __init__(self, text: str, source: ParsedFile) -> None:
        self.text, self.source = text, source
        self.at, self.line = 0, 1

    def peek(self) -> str:
        gap = _GAP.match(self.text, self.at)
        assert gap
        self.at, self.line = gap.end(), self.line + gap[0].count("\n")
        return self.text[self.at : self.at + 1]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self.at += found
        return found

    def fail(self, message: str) -> InvalidTemplate:
        return invalid_at_line(self.source.name, self.line, message)

    def expected(self, wanted: str) -> InvalidTemplate:
        if not self.peek():
            return self.fail(f"expected {wanted}, but the file ends. It may have been cut off.")
        if self.peek() in "“”‘’'":
            return self.fail(f'JSON needs straight double quotes ("), not {self.peek()}.')
        found = shorten(self.text[self.at : self.at + 40].partition("\n")[0], 30)
        return self.fail(f"expected {wanted}, but found: {found}")

    def value(self, key: Key) -> Any:
        first = self.peek()
        self.source.lines.setdefault(key, self.line)
        if len(key) > limits.MAX_NESTING:
            raise self.fail(f"this is nested more than {limits.MAX_NESTING} levels deep.")
        if len(self.source.lines) > limits.MAX_VALUES:
            raise self.fail(f"the file holds more than {limits.MAX_VALUES:,} values.")
        if self.take("{"):
            return self.mapping(key)
        if self.take("["):
            items: list[Any] = []
            while not self.take("]"):
                items.append(self.value((*key, len(items))))
                self.separator("]")
            return items
        if first == '"':
            return self.string()
        if not (word := _WORD.match(self.text, self.at)):
            raise self.expected("a value")
        self.at = word.end()
        return None if word[0].lower() == "null" else UnquotedValue(word[0])

    def mapping(self, key: Key) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while not self.take("}"):
            if self.peek() != '"':
                raise self.expected("a key in double quotes, or }")
            name = self.string()
            if name in found:
                raise self.fail(f"“{shorten(name)}” is already given on line {self.source.lines[*key, name]}.")
            self.source.lines[*key, name] = self.line
            if not self.take(":"):
                raise self.expected("a colon")
            found[name] = self.value((*key, name))
            self.separator("}")
        return found

    def separator(self, closing: str) -> None:
        if not self.take(",") and self.peek() != closing:
            raise self.expected(f"a comma or {closing}")

    def string(self) -> str:
        if not (quoted := _STRING.match(self.text, self.at)):
            raise self.fail("the closing quote is missing. Inside JSON text, write a line break as \\n.")
        self.at = quoted.end()
        try:
            return str(json.loads(quoted[0], strict=False))
        except ValueError:
            raise self.fail("a backslash starts no valid escape. Write it as \\\\.") from None
