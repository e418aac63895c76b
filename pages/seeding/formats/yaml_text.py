"""YAML, built from the parser's events so that nesting and aliases are bounded before they cost anything."""

from dataclasses import dataclass
from typing import Any

import yaml

from pages.seeding.formats import limits
from pages.seeding.formats.source import InvalidTemplate, Key, ParsedFile, UnquotedValue, invalid_at_line, shorten

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = {"", "~", "null", "Null", "NULL"}
_TAGS = {None, "!", *(f"tag:yaml.org,2002:{kind}" for kind in ("str", "int", "float", "bool", "null", "map", "seq"))}
_QUOTE_VARIABLE = 'Put quotes around a value that starts with a variable: "{{ project }} overview".'


def read(text: str, name: str) -> ParsedFile:
    builder = _Builder(text, ParsedFile(name))
    try:
        builder.stream()
    except yaml.MarkedYAMLError as error:
        raise _explained(error, text, name) from None
    except (yaml.reader.ReaderError, UnicodeError):
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        raise invalid_at_line(name, line, "this holds a control character. Is it a text file?") from None
    return builder.source


def write(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # YAML reads these as line ends, so only escapes keep them.
        style = '"' if any(c in text for c in "\x85\u2028\u2029") else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


@dataclass
class _Anchor:
    value: Any
    values: int
    characters: int
    depth: int


class _Builder:
    def __init__(self, text: str, source: ParsedFile) -> None:
        self.source = source
        self.events = yaml.parse(text, _LOADER)
        self.anchors: dict[str, _Anchor] = {}
        self.values = self.characters = self.deepest = 0

    def stream(self) -> None:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent) and (data := self.value(next(self.events), ())) is not None:
                if self.source.data is not None:
                    raise self.fail(event, "a second YAML document starts here. A file holds one.")
                self.source.data = data

    def fail(self, event: yaml.Event, message: str) -> InvalidTemplate:
        return invalid_at_line(self.source.name, _line(event), message)

    def count(self, event: yaml.Event, values: int, characters: int, depth: int) -> None:
        self.values += values
        self.characters += characters
        self.deepest = max(self.deepest, depth)
        if depth > limits.MAX_NESTING:
            raise self.fail(event, f"this is nested more than {limits.MAX_NESTING} levels deep.")
        if self.values > limits.MAX_VALUES or self.characters > limits.MAX_BYTES:
            size = f"{limits.MAX_VALUES:,} values or {limits.MAX_BYTES // limits.MEGABYTE} MB"
            raise self.fail(event, f"with its aliases written out, the file holds more than {size}.")

    def value(self, event: Any, key: Key) -> Any:
        self.source.lines.setdefault(key, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if not (anchor := self.anchors.get(event.anchor or "")):
                raise self.fail(event, "no anchor above defines this alias. If it is text, put quotes around it.")
            self.count(event, anchor.values, anchor.characters, len(key) + anchor.depth)
            return anchor.value
        if event.tag not in _TAGS:
            raise self.fail(event, f"the YAML tag {shorten(event.tag)} is not allowed. If it is text, quote it.")
        values, characters, deepest = self.values, self.characters, self.deepest
        self.deepest = 0
        self.count(event, 1, len(getattr(event, "value", "")), len(key))
        value: Any
        if isinstance(event, yaml.MappingStartEvent):
            value = self.mapping(key)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
                value.append(self.value(item, (*key, len(value))))
        elif event.style or (event.tag or "").endswith("str"):
            value = event.value
        else:
            value = None if event.value in _NULLS else UnquotedValue(event.value)
        if event.anchor:
            sizes = self.values - values, self.characters - characters, self.deepest - len(key)
            self.anchors[event.anchor] = _Anchor(value, *sizes)
        self.deepest = max(self.deepest, deepest)
        return value

    def mapping(self, key: Key) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.fail(event, f"a key must be plain text. {_QUOTE_VARIABLE}")
            name = event.value
            if name in found:
                raise self.fail(event, f"“{shorten(name)}” is already given on line {self.source.lines[*key, name]}.")
            self.count(event, 0, len(name), 0)
            self.source.lines[*key, name] = _line(event)
            found[name] = self.value(next(self.events), (*key, name))
        merged = found.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise invalid_at_line(
                    self.source.name, self.source.lines[*key, "<<"], "only keys and values can be merged."
                )
            found |= {name: value for name, value in other.items() if name not in found}
        return found


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _explained(error: yaml.MarkedYAMLError, text: str, name: str) -> InvalidTemplate:
    # An unclosed quote is noticed only at the end of the file.
    unclosed = "quoted scalar" in (error.context or "") or "simple key" in (error.context or "")
    mark = error.context_mark if unclosed else error.problem_mark
    number = mark.line if mark else 0
    line = "".join(text.split("\n")[number : number + 1])
    indent = line[: len(line) - len(line.lstrip())]
    if "\t" in indent or "\xa0" in indent:
        hint = "Indent with plain spaces, not tabs or no-break spaces."
    elif ":\xa0" in text or "-\xa0" in text:
        hint = "The file has a no-break space after a colon or dash, as text from a web page may. Use a plain space."
    elif "{{" in line and not line.partition("{{")[0].strip().partition(": ")[2]:
        hint = _QUOTE_VARIABLE
    elif "mapping values" in (error.problem or ""):
        hint = "Check the indentation, and put quotes around a value that holds a colon."
    else:
        hint = "Check the indentation and the quotes."
    return invalid_at_line(name, number + 1, f"this is not valid YAML ({error.problem}). {hint}")
