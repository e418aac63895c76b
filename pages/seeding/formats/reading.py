"""From a template's text to checked data. `building` takes it from there, once the variables have values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pages.seeding.formats import decoding, deepwiki, grammar, json_text, limits, variables, yaml_text
from pages.seeding.formats.schema import SchemaChecker
from pages.seeding.formats.source import InvalidTemplate, Key, ParsedFile, shorten, suggest
from pages.seeding.formats.variables import Variable

_FENCED = re.compile(r"\s*+```[\w ]*(?=\n)")
#: A placeholder that names no variable is a mistake in these. In longer texts it may be an example of code.
_STRICT = {"name", "folder", "question", "source_query", "tags"}


@dataclass(frozen=True)
class Outline:
    source: ParsedFile
    data: dict[str, Any]
    #: Those that the template uses, without `bank`.
    variables: tuple[Variable, ...]

    @property
    def title(self) -> str:
        return str(self.data.get("name") or self.source.name)

    @property
    def is_plain(self) -> bool:
        """Hindsight's own format, in which braces mean nothing."""
        return _is_plain(self.data)


def parse(text: str, name: str) -> ParsedFile:
    """JSON or YAML, whatever the file is called."""
    limits.check_size(len(text), name)
    text = decoding.normalize(text)
    if (fence := _FENCED.match(text)) and text.rstrip().endswith("\n```"):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    source = (json_text if json_text.looks_like(text) else yaml_text).read(text, name)
    if source.data is None:
        raise InvalidTemplate(name, ["It is empty."])
    if not isinstance(source.data, dict):
        raise InvalidTemplate(
            name, ["A template is JSON or YAML with keys such as “pages”, “bank” or “mental_models”."]
        )
    # Room for an editor's schema and for YAML anchors.
    source.data = {key: value for key, value in source.data.items() if not key.startswith(("x-", "$"))}
    return deepwiki.convert(source) if deepwiki.recognises(source.data) else source


def check(source: ParsedFile, server_schema: Mapping[str, Any] | None = None) -> Outline:
    """Without the server's schema, settings and triggers may hold anything."""
    checker = SchemaChecker(source, grammar.DEFINITIONS | (server_schema or {}).get("$defs", {}))
    data = checker.conform(source.data, grammar.TEMPLATE, ())
    mistakes = checker.mistakes
    if not mistakes:
        if data.get("version", "1").strip() not in ("1", "1.0"):
            mistakes.append((("version",), f"version “{shorten(data['version'])}” is not known. The only one is 1."))
        if not data.keys() & {"bank", "directives", "mental_models", "pages"}:
            mistakes.append(((), "it holds no “pages”, “bank”, “mental_models” or “directives”."))
        used = () if _is_plain(data) else _variables(source, data, mistakes)
    if mistakes:
        raise InvalidTemplate(source.name, [source.mistake(*each) for each in mistakes])
    return Outline(source, data, used)


def _is_plain(data: dict[str, Any]) -> bool:
    return not data.keys() & {"pages", "variables"}


def _variables(source: ParsedFile, data: dict[str, Any], mistakes: list[tuple[Key, str]]) -> tuple[Variable, ...]:
    if len(data.get("variables", {})) > limits.MAX_VARIABLES:
        mistakes.append((("variables",), f"a template can have at most {limits.MAX_VARIABLES} variables."))
        return ()
    known = {"project": Variable("project", "The project's name")}
    for name, about in data.get("variables", {}).items():
        about = about if isinstance(about, dict) else {"default": about}
        known[name.lower()] = Variable(name.lower(), about.get("description", ""), about.get("default"))
        if not variables.NAME.fullmatch(name) or name.lower() == "bank":
            mistakes.append((("variables", name), "a name has letters, digits and _ only, and cannot be “bank”."))
    used = {name.lower() for name in data.get("variables", {})}

    kept_as_text = []

    def look(text: str, key: Key) -> str:
        for name in dict.fromkeys(variables.names_in(text)):
            if name.lower() in known or name.lower() == "bank":
                used.add(name.lower())
            elif _STRICT & {*key[-2:]} and len(mistakes) < 100:
                hint = f"{suggest(name, [*known, 'bank'])} To keep the braces, put a backslash before them."
                mistakes.append((key, f"there is no variable “{name}”. {hint}"))
            else:
                kept_as_text.append(name)
        return text

    variables.each_text(data, look)
    if kept_as_text:
        note = f"Braces that name no variable, such as {{{{ {kept_as_text[0]} }}}}, stay as they are."
        source.notes += [] if note in source.notes else [note]
    return tuple(variable for name, variable in known.items() if name in used)
