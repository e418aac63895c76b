"""Finds the links in Markdown, however they are spelled, and replaces them without touching the text around them."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from dashboard.markdown.parsing import PARSER

Place = Literal["text", "table", "indented"]

_IMAGE = r"!\[([^\[\]]{0,300}+)\]\([^()]{0,2000}+\)"
_LABEL = rf"(?:{_IMAGE}|[^\[\]\\]|\\.|\[[^\[\]]{{0,300}}+\](?!\()){{0,600}}+"
_TITLE = r"""(?:\s++(?:"[^"]{0,300}+"|'[^']{0,300}+'|\([^()]{0,300}+\)))?"""
_TARGET = r"<[^<>\n]{1,4000}+>|(?:[^\s()]|\([^\s()]{0,100}+\)){1,12000}+"
_SYNTAX = re.compile(
    "|".join(
        [
            r"\\.",
            r"(?<!`)(?P<ticks>`{1,10}+)(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`)",
            r"(?P<wiki>!?\[\[(?P<inside>page:[^\[\]\n]{1,800}+|[^\[\]\n]{1,800}+(?!\]\]\())\]\])",
            rf"(?P<inline>!?\[(?P<label>{_LABEL})\]\(\s*+(?P<target>{_TARGET}){_TITLE}\s*+\))",
            rf"(?P<reference>!?\[(?P<words>{_LABEL})\](?:\[(?P<name>[^\[\]]{{0,300}}+)\])?)",
            r"""(?P<html><a\s[^<>]{0,300}?href=["'](?P<href>[^"'<>]{1,2000}+)["'][^<>]*+>(?P<body>[^<]{0,300}+)</a>)""",
            r"(?P<address><https?://[^\s<>]{1,2000}+>|https?://[^\s<>\[\]`|\\]{0,2000}[\w/])",
        ]
    ),
    re.DOTALL,
)


@dataclass(frozen=True)
class Link:
    #: "wiki" is `[[target|label]]`, which includes our own links, and "address" is a URL that stands by itself.
    kind: str
    target: str
    #: As plain text.
    label: str
    written: str
    place: Place

    @property
    def is_embed(self) -> bool:
        return self.written.startswith("!")


def blocks(text: str, parser: MarkdownIt = PARSER) -> tuple[list[Token], dict[str, Any]]:
    """The text's blocks, and the targets that it defines for links by reference."""
    tokens: list[Token] = []
    found: dict[str, Any] = {}
    parser.block.parse(text.replace("\r\n", "\n"), parser, found, tokens)
    return tokens, found.get("references", {})


def rewrite(text: str, convert: Callable[[Link], str | None]) -> str:
    """A link stays as it is where `convert` gives None. Fenced and inline code hold no links."""
    tokens, references = blocks(text)
    lines = text.split("\n")
    parts, done = [], 0
    for start, end, place in _passages(tokens):
        if start >= done:
            parts += [*lines[done:start], _rewritten("\n".join(lines[start:end]), place, references, convert)]
            done = end
    return "\n".join([*parts, *lines[done:]])


def _passages(tokens: list[Token]) -> Iterator[tuple[int, int, Place]]:
    places: dict[str, Place] = {"inline": "text", "tr_open": "table", "code_block": "indented"}
    return ((token.map[0], token.map[1], places[token.type]) for token in tokens if token.map and token.type in places)


def _rewritten(passage: str, place: Place, references: Mapping[str, Any], convert: Callable[[Link], str | None]) -> str:
    parts, done, at = [], 0, 0
    while found := _SYNTAX.search(passage, at):
        link = _link(found, place, references)
        if link and (new := convert(link)) is not None:
            parts += [passage[done : found.start()], new]
            done = found.end()
        # Brackets that are no link may still hold one.
        at = found.start() + 1 if found["reference"] and not link else found.end()
    return "".join([*parts, passage[done:]])


def _link(found: re.Match[str], place: Place, references: Mapping[str, Any]) -> Link | None:
    match found.lastgroup:
        case "wiki":
            target, _, label = found["inside"].replace("\\|", "|").partition("|")
            label = _plain(label)
        case "inline":
            target, label = found["target"].strip("<>"), _plain(found["label"])
        case "reference" if defined := references.get(normalizeReference(found["name"] or found["words"])):
            target, label = defined["href"], _plain(found["words"])
        case "html":
            target, label = found["href"], _plain(found["body"])
        case "address":
            target, label = found[0].strip("<>"), ""
        case _:
            return None
    return Link(str(found.lastgroup), target, label, found[0], place)


def _plain(label: str) -> str:
    label = re.sub(r" *\n[\s>]*", " ", re.sub(_IMAGE, r"\1", label))
    return re.sub(r"\\([^\w\s]|_)|[*`]", r"\1", label)
