"""Checks parsed data against a JSON Schema, ours or the server's, and gives each value the type that its place needs.

It covers the keywords that those two use. Unlike a general validator it takes an unknown key for a mistake, reads keys
and choices in any letter case, and drops nulls.
"""

import math
import re
from collections.abc import Mapping
from typing import Any

from pages.editing.validation import UNSTORABLE
from pages.seeding.formats.source import Key, ParsedFile, UnquotedValue, shorten, suggest

Schema = Mapping[str, Any]

MAX_MISTAKES = 200
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[+-]?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,30})?(e[+-]?[0-9]{1,2})?", re.IGNORECASE)
_KINDS = {"object": "keys and values", "array": "a list", "string": "text", "boolean": "true or false"}


def fold(name: str) -> str:
    """The form in which sourceQuery, Source-Query and source_query are the same key."""
    return re.sub(r"[\s_-]", "", name).lower()


class SchemaChecker:
    def __init__(self, source: ParsedFile, definitions: Mapping[str, Schema]) -> None:
        self.source = source
        self.definitions = definitions
        self.mistakes: list[tuple[Key, str]] = []

    def conform(self, value: Any, schema: Schema, key: Key) -> Any:
        if len(self.mistakes) > MAX_MISTAKES:
            return None
        schema = self._choose(value, schema)
        kind = schema.get("type")
        if kind == "array" and isinstance(value, str) and schema.get("items", {}).get("type") == "string":
            value = [part.strip() for part in value.split(",") if part.strip()]
        if isinstance(value, dict) and kind in (None, "object"):
            return self._mapping(value, schema, key)
        if isinstance(value, list) and kind in (None, "array"):
            if len(value) < schema.get("minItems", 0):
                self._refuse(key, "this list cannot be empty.")
            return [self.conform(item, schema.get("items", {}), (*key, n)) for n, item in enumerate(value)]
        if isinstance(value, str) and UNSTORABLE.search(value):
            return self._refuse(key, "this holds a NUL or half of a surrogate pair, which Hindsight cannot store.")
        if kind is None:
            return _guess(value) if isinstance(value, UnquotedValue) else value
        if isinstance(value, str) and (scalar := _scalar(value, kind)) is not None:
            return self._bounded(scalar, schema, key)
        wanted = _KINDS.get(kind, "a whole number" if kind == "integer" else "a number")
        return self._refuse(key, f"expected {wanted}, but found {_described(value)}.")

    def _refuse(self, key: Key, message: str) -> Any:
        self.mistakes.append((key, message))

    def _choose(self, value: Any, schema: Schema) -> Schema:
        """Follows a reference, and of several alternatives takes the one that the value most resembles."""
        if "$ref" in schema:
            return self._choose(value, self.definitions.get(schema["$ref"].rpartition("/")[2], {}))
        options = [self._choose(value, option) for option in schema.get("anyOf", []) if option.get("type") != "null"]
        if not options:
            return schema
        shape = "object" if isinstance(value, dict) else "array" if isinstance(value, list) else "string"
        keys = {fold(name) for name in value} if isinstance(value, dict) else set()
        return max(options, key=lambda o: (o.get("type") == shape, len(keys & {*map(fold, o.get("required", []))})))

    def _mapping(self, value: dict[str, Any], schema: Schema, key: Key) -> dict[str, Any]:
        if "properties" not in schema:
            rest = schema.get("additionalProperties")
            each = rest if isinstance(rest, dict) else {}
            return {self.conform(n, {}, key): self.conform(item, each, (*key, n)) for n, item in value.items()}
        properties = schema["properties"]
        known = {fold(name): name for name in properties} | {fold(a): b for a, b in schema.get("aliases", {}).items()}
        found: dict[str, Any] = {}
        misspelt = False
        for spelled, item in value.items():
            if len(self.mistakes) > MAX_MISTAKES:
                return found
            name = known.get(fold(spelled))
            if item is None and (name or _is_servers(schema)):
                continue  # The server's own exports spell out every key that it has, as null.
            if name is None:
                misspelt = True
                self._refuse((*key, spelled), f"unknown key “{shorten(spelled)}”. {_nearest(spelled, schema)}")
            elif name in found:
                self._refuse((*key, spelled), f"“{name}” is given twice.")
            else:
                self._respell((*key, spelled), (*key, name), item)
                found[name] = self.conform(item, properties[name], (*key, name))
        for name in schema.get("required", []):
            if name not in found and not misspelt:
                self._refuse(key, f"“{name}” is missing.")
        return found

    def _respell(self, old: Key, new: Key, value: Any) -> None:
        """Keeps lines findable under a key's proper spelling."""
        if old != new and old in self.source.lines:
            self.source.lines[new] = self.source.lines[old]
            inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
            for name, item in inner:
                self._respell((*old, name), (*new, name), item)

    def _bounded(self, value: Any, schema: Schema, key: Key) -> Any:
        if "enum" in schema:
            choices = {fold(str(choice)): choice for choice in schema["enum"]}
            if fold(str(value)) not in choices:
                return self._refuse(key, f"{_described(value)} is not one of {', '.join(map(str, schema['enum']))}.")
            return choices[fold(str(value))]
        if isinstance(value, int | float) and value < schema.get("minimum", -math.inf):
            return self._refuse(key, f"{value} is less than the lowest allowed, {schema['minimum']}.")
        if isinstance(value, int | float) and value > schema.get("maximum", math.inf):
            return self._refuse(key, f"{value} is more than the highest allowed, {schema['maximum']}.")
        return value


def _scalar(text: str, kind: str) -> Any:
    if kind == "string":
        return str(text)
    if kind == "boolean":
        return _TRUTHS.get(text.strip().lower())
    if kind not in ("integer", "number") or not (match := _NUMBER.fullmatch(text.strip())):
        return None
    if not (match[1] or match[2]):
        return int(text)
    if kind == "number":
        return float(text)
    # 2.000 may be two or two thousand.
    return int(float(text)) if float(text).is_integer() and len(match[1] or "") != 4 else None


def _guess(text: str) -> Any:
    """The type of a bare value in a place that the schema leaves open, as YAML 1.2 and JSON read it."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    number = _scalar(text, "number")
    return str(text) if number is None else number


def _nearest(name: str, schema: Schema) -> str:
    meant = schema.get("synonyms", {}).get(name.lower())
    hint = f"Did you mean “{meant}”?" if meant else suggest(name, schema["properties"])
    return f"{hint} If it is spelled right, this version of Hindsight lacks it." if _is_servers(schema) else hint


def _is_servers(schema: Schema) -> bool:
    return "title" in schema


def _described(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, dict | list):
        return _KINDS["object" if isinstance(value, dict) else "array"]
    return f"“{shorten(str(value))}”"
