"""One Markdown file as a page: its front matter, its heading and its text."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt

from pages.seeding.formats import building, decoding, grammar, link_syntax, reading, variables, yaml_text
from pages.seeding.formats.schema import fold
from pages.seeding.formats.source import Key, ParsedFile, UnquotedValue
from pages.seeding.formats.template import usable_name

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n\n?|\Z)", re.DOTALL | re.MULTILINE)
_KEYS = {fold(key): key for key in grammar.PAGE["properties"] if key not in ("text", "file")}
_KEYS |= {"title": "name", "sourcequery": "question"}
#: Unlike ours it reads HTML, as the tools that these files were written for do.
_COMMONMARK = MarkdownIt("commonmark")


@dataclass
class MarkdownPage:
    file: str
    #: The page as a template has it, and the line of each value.
    data: dict[str, Any]
    lines: dict[Key, int] = field(default_factory=dict)
    #: The name that the front matter gives.
    title: str = ""
    #: What links may call it: other names, and other ends of its address.
    aliases: list[str] = field(default_factory=list)
    slugs: list[str] = field(default_factory=list)
    #: The keys of the front matter that a page has no place for.
    ignored: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.data["name"])

    @property
    def stem(self) -> str:
        return usable_name(posixpath.splitext(posixpath.basename(self.file))[0])

    def has_comment(self) -> bool:
        """One of Obsidian's. In code, as in a Mermaid diagram, the same marks mean something else."""
        tokens = link_syntax.blocks(self.data["text"])[0] if self.data["text"].count("%%") > 1 else []
        return any(token.type == "inline" and "%%" in token.content for token in tokens)

    def heading(self) -> str:
        """The first heading, if it is of the top level and no prose stands before it."""
        tokens, references = link_syntax.blocks(self.data["text"], _COMMONMARK)
        for opening, inline in pairwise(tokens):
            if inline.type == "inline" and (words := _words(inline.content, references)):
                # An anchor's name may follow in braces. Double ones, like "<%", are a blank in a template for notes.
                words = re.sub(r"\{(?::|/\*)? ?[#.][^{}]*\}$", "", words).strip()
                is_title = opening.tag == "h1" and opening.level == 0 and not re.search(r"\{\{|<%", words)
                return usable_name(words) if words and is_title else ""
        return ""


def _words(markdown: str, references: Mapping[str, Any]) -> str:
    inline = _COMMONMARK.parseInline(markdown, {"references": references})[0]
    spans = [span for span in inline.children or () if span.type not in ("html_inline", "image")]
    return " ".join("".join(" " if span.type == "softbreak" else span.content for span in spans).split())


def read(file: str, content: bytes, server_schema: Mapping[str, Any] | None) -> MarkdownPage:
    """Raises InvalidTemplate if the file cannot be a page."""
    text = decoding.decode(content, file)
    page = MarkdownPage(file, {"text": text})
    found = _FRONT_MATTER.match(text)
    # Text may also open with a rule, which is no front matter.
    if found and re.match(r"""(?:\s*+#.*\n)*+\s*+(?:["']?[\w -]{1,80}["']?:|\Z)""", found[1]):
        page.data["text"] = text[found.end() :]
        _take_front_matter(page, yaml_text.read("\n" * text.count("\n", 0, found.start(1)) + found[1], file))
    if file.lower().endswith(".mdx"):
        page.data["text"] = _without_imports(page.data["text"])
    page.data["name"] = page.title or page.stem
    _check(page, server_schema)
    return page


def _take_front_matter(page: MarkdownPage, front: ParsedFile) -> None:
    stated = front.data if isinstance(front.data, dict) else {}
    for key, value in stated.items():
        if (name := _KEYS.get(fold(key))) is None or (name in ("name", "id") and isinstance(value, dict | list)):
            page.ignored.append(key)
        elif value is not None and value != "":
            page.data[name] = value
            page.lines |= {(name, *inner[1:]): line for inner, line in front.lines.items() if inner[:1] == (key,)}
    if page.data.get("name", "").strip():
        page.title = usable_name(page.data["name"])
    if isinstance(tags := page.data.get("tags"), list):
        # Docusaurus may give a tag as keys and values, and Obsidian leaves empty entries.
        labels = [tag.get("label", tag) if isinstance(tag, dict) else tag for tag in tags]
        page.data["tags"] = [label for label in labels if label]
    for key, value in stated.items():
        texts = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
        if fold(key) in ("alias", "aliases"):
            page.aliases += texts
        elif fold(key) in ("id", "slug", "permalink"):
            page.slugs += texts
        elif fold(key) == "description" and isinstance(value, str) and value.strip():
            _take_description(page, key, value)


def _take_description(page: MarkdownPage, key: str, description: str) -> None:
    """It stands in for the question, but its author never asked for the text to be rewritten at a cost."""
    if "question" not in page.data and page.data["text"].strip():
        page.data["question"] = description
        page.data.setdefault("trigger", {"refresh_after_consolidation": UnquotedValue("false")})
        page.ignored.remove(key)


def _without_imports(text: str) -> str:
    lines = text.split("\n")
    for token in reversed(link_syntax.blocks(text)[0]):
        is_paragraph = token.type == "inline" and token.level == 1
        if is_paragraph and token.map and re.fullmatch(r"""import\s.*["'];?""", token.content, re.DOTALL):
            start, end = token.map
            del lines[start : end + (lines[end : end + 1] == [""])]
    return "\n".join(lines)


def _check(page: MarkdownPage, server_schema: Mapping[str, Any] | None) -> None:
    """As a template of its own, so that its mistakes keep no other file out. An unusable id is replaced later."""
    key = ("pages", 0)
    data = variables.escape({"pages": [{name: value for name, value in page.data.items() if name != "id"}]})
    lines = {(*key, *inner): line for inner, line in page.lines.items()}
    building.build(reading.check(ParsedFile(page.file, data, lines, {key: ""}), server_schema), {})
