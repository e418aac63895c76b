"""What the repo and each component are for, in the repo's own words."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from explorer.survey import prose
from explorer.survey.components import Component, stem
from explorer.survey.inventory import Inventory
from explorer.survey.manifests import Package
from explorer.survey.ranking import Ranking
from explorer.survey.texts import Block

_DOORS = ("__init__", "lib", "doc", "package-info", "mod", "index", "main")
_NOT_A_PURPOSE = re.compile(
    r"sponsor|donat|badge|build status|table of contents|please |click here|https?://|for (?:more|full) "
    r"|^(?:note|warning|important|see|install|to install|run|\[!)\b|translat|this (?:readme|document|repository is rec)",
    re.IGNORECASE,
)
_ENTRY = re.compile(r"`?([\w@./-]{2,80}?)/?`?(?: ?[:|–—]| -+) +(.{15,})")


class Quote(NamedTuple):
    text: str
    path: str
    start: int
    end: int


class Purposes:
    def __init__(self, inventory: Inventory, ranking: Ranking) -> None:
        self._inventory = inventory
        self._ranking = ranking
        self._known: dict[Component, Quote | None] = {}

    @cached_property
    def repo(self) -> list[Quote]:
        """The root manifest's description and the README's opening, where they say different things."""
        packages = [package for package in self._inventory.packages if not package.folder]
        described = next(filter(None, map(described_by, packages)), None)
        opening = self._opening("", 220)
        if described and opening and _overlap(described.text, opening.text) > 0.6:
            described = None
        return [quote for quote in (described, opening) if quote]

    def of(self, component: Component) -> Quote | None:
        if component not in self._known:
            self._known[component] = next(filter(None, self._candidates(component)), None)
        return self._known[component]

    def _candidates(self, component: Component) -> Iterator[Quote | None]:
        if component.package and component.package.folder:
            yield described_by(component.package)
        places = [component.paths[0]] if component.is_module else [component.home, component.folder]
        short = stem(places[0]) if component.is_module else places[0].rpartition("/")[2]
        yield self._file_doc(component, short)
        yield next((self._glossary[key] for key in (*places, component.name, short) if key in self._glossary), None)
        for folder in () if component.is_module else places:
            yield self._opening(folder, 60) if folder else None
        if component.package:
            yield described_by(component.package)
        for definition in self._ranking.best(component.paths):
            symbol = definition.symbol
            if symbol.doc and (
                _same(symbol.name, short) or len(component.sources) == 1 == len(self._symbols(component))
            ):
                yield Quote(prose.lead(symbol.doc), definition.path, symbol.doc_line, symbol.line)

    @staticmethod
    def _symbols(component: Component) -> list[str]:
        return [symbol.name for symbol in component.sources[0].outline.symbols if symbol.public]

    def _file_doc(self, component: Component, short: str) -> Quote | None:
        for path, language, outline in sorted(component.sources, key=lambda source: source.path.count("/")):
            folder = path.rpartition("/")[0]
            if not outline.doc or outline.doc.text.count(" ") < 2:
                continue
            speaks_for_all = stem(path) in (*_DOORS, short) or (
                language.family == "go" and outline.doc.text.startswith(("Package ", "Command "))
            )
            if len(component.sources) == 1 or component.is_module or (speaks_for_all and folder == component.folder):
                return Quote(_telling(outline.doc.text, short), path, outline.doc.start, outline.doc.end)
        return None

    def _opening(self, folder: str, enough: int) -> Quote | None:
        path = self._inventory.readme(folder)
        headings = 0
        for block in self._inventory.document(path)[:60] if path else ():
            headings += block.kind == "heading"
            if path and headings <= 3 and _reads_as_purpose(block):
                return Quote(prose.lead(block.plain, enough, 450), path, block.start, block.end)
        return None

    @cached_property
    def _glossary(self) -> dict[str, Quote]:
        """Lines of the form "name: what it is" in the documents that describe a repo's layout."""
        inventory = self._inventory
        found: dict[str, Quote] = {}
        for path in inventory.guides("architecture|readme|contributing|hacking|develop(?:ment|ing)|structure|index"):
            for block in inventory.document(path):
                if block.kind in ("item", "row") and (entry := _ENTRY.match(block.plain)):
                    marked = re.match(r"[\[*]*`|\S*/", block.text) or re.search(
                        r"(?i)structure|layout|packages|modules|components|architecture|crates",
                        " ".join(block.trail[-1:]),
                    )
                    text = entry[2].partition(" | ")[0]
                    if marked and text.count(" ") >= 2:
                        found.setdefault(entry[1], Quote(prose.lead(text, 60), path, block.start, block.end))
        return found


def described_by(package: Package) -> Quote | None:
    text = prose.plain(package.description)
    if set(prose.words(text)) <= set(prose.words(package.name)) or "${" in text or " " not in text:
        return None
    return Quote(prose.lead(text, 60), package.manifest, package.description_line, package.description_line)


def _reads_as_purpose(block: Block) -> bool:
    if block.kind != "paragraph":
        return False
    text = block.plain
    linked = sum(map(len, re.findall(r"\[([^\]]*)\]\(", block.text[:3000])))
    long_enough = text.count(" ") >= 4 or (len(text) > 12 and not text.isascii())
    return (
        long_enough
        and linked < len(text) * 0.6
        and not (text.endswith(":") and len(prose.sentences(text)) == 1)
        and not _NOT_A_PURPOSE.search(prose.lead(text))
        and not prose.is_legal(prose.lead(text))
        and not re.search(r"·|•| \| ", text)
    )


def _telling(doc: str, name: str) -> str:
    """A module's doc may warm up with background. Start at the sentence that says what the module itself does."""
    sentences = prose.sentences(doc)
    about = re.compile(rf"(?i)\b{re.escape(name)}\b|\bthis (?:module|package|crate|file)\b")
    start = next((at for at, sentence in enumerate(sentences) if about.search(sentence)), 0)
    if len(sentences[0]) < 90 and start > 1:
        start = 0
    return prose.lead(" ".join(sentences[start:]), 60)


def _same(one: str, other: str) -> bool:
    return "".join(prose.words(one)) == "".join(prose.words(other))


def _overlap(short: str, long: str) -> float:
    words = set(prose.words(short))
    return len(words & set(prose.words(long))) / max(len(words), 1)
