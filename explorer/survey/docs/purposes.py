"""What the repo and each component are for, in the repo's own words."""

import re
from collections.abc import Iterator
from functools import cached_property

from explorer.survey.code.components import Component, stem
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.ranking import Ranking
from explorer.survey.docs import prose
from explorer.survey.docs.texts import Block, Quote
from explorer.survey.manifests import Package

_ENTRY_FILES = ("__init__", "lib", "doc", "package-info", "mod", "index", "main")
_NOT_A_PURPOSE = re.compile(
    r"(?i)sponsor|donat|backers|badge|build status|table of contents|please |click here|https?://|for (?:more|full) "
    r"|^(?:note|warning|important|see|install|to install|run|\[!)\b|translat|this (?:readme|document)"
    r"|·|•| \| | -- [A-Z]"
)
_ENTRY = re.compile(r"`?([\w@./-]{2,80}?)/?`?(?: ?[:|–—]| -+) +(.{15,})")
_LAYOUT = re.compile(r"(?i)structure|layout|packages|modules|components|architecture|crates")


class Purposes:
    def __init__(self, inventory: Inventory, ranking: Ranking, manual: dict[str, Quote]) -> None:
        self.manual = manual
        self._inventory = inventory
        self._ranking = ranking
        self._known: dict[Component, list[Quote]] = {}

    @cached_property
    def repo(self) -> list[Quote]:
        """The main manifest's description and the README's opening, where they say different things."""
        inventory = self._inventory
        packages = [one for one in inventory.packages if one.at_top or _same(one.name, inventory.name)]
        described = next(filter(None, map(described_by, packages)), None)
        opening = self._opening(inventory.top, 220)
        if described and opening and _overlap(described.text, opening.text) > 0.6:
            described = None
        return [quote for quote in (described, opening) if quote]

    def of(self, component: Component) -> list[Quote]:
        """The title of its page in the manual, if it has one, and the best description."""
        if component not in self._known:
            found = (self.manual.get(_short_name(component)), next(filter(None, self._candidates(component)), None))
            self._known[component] = [quote for quote in found if quote]
        return self._known[component]

    def _candidates(self, component: Component) -> Iterator[Quote | None]:
        if component.package and not component.package.at_top:
            yield described_by(component.package)
        places = [component.paths[0]] if component.is_module else [component.home, component.folder]
        short = _short_name(component)
        yield self._file_doc(component, short)
        keys = (*map(self._inventory.from_top, places), component.key, short)
        yield next((self._glossary[key] for key in keys if key in self._glossary), None)
        for folder in () if component.is_module else places:
            yield self._opening(folder, 60) if folder != self._inventory.top else None
        if component.package:
            yield described_by(component.package)
        for definition in self._ranking.best(component.paths)[:5]:
            symbol = definition.symbol
            if symbol.doc and _same(symbol.name, short):
                yield Quote(prose.lead(symbol.doc), definition.path, symbol.doc_line, max(symbol.line, symbol.doc_line))

    @staticmethod
    def _file_doc(component: Component, short: str) -> Quote | None:
        for path, language, outline in sorted(component.sources, key=lambda source: source.path.count("/")):
            doc = outline.doc
            if not doc or doc.text.count(" ") < 2 or (doc.text[0].islower() and not doc.text.startswith(short)):
                continue
            speaks_for_all = stem(path) in (*_ENTRY_FILES, short) or (
                language.family == "go" and doc.text.startswith(("Package ", "Command "))
            )
            if len(component.sources) == 1 or (speaks_for_all and path.rpartition("/")[0] == component.folder):
                return Quote(_own_description(doc.text, short), path, doc.start, doc.end)
        return None

    def _opening(self, folder: str, enough: int) -> Quote | None:
        """The sentence of a README that says what its subject is, or else the first that reads like a purpose."""
        path = self._inventory.readme(folder)
        if path is None:
            return None
        at_top = folder == self._inventory.top
        document = self._inventory.document(path)[: 80 if at_top else 25]
        name = re.escape((self._inventory.name if at_top else folder).rpartition("/")[2]).replace("\\-", "[ -]?")
        defining = re.compile(rf"(?i)\b{name}\S{{0,4}} (?:is|are) (?:an?|the) ")
        for block in document:
            if block.kind == "paragraph" or block.text.startswith("<"):
                found = defining.search(block.plain[:400])
                if found and not _NOT_A_PURPOSE.search(prose.lead(text := block.plain[found.start() :])):
                    text = block.plain if found.start() < 12 else text
                    return Quote(prose.lead(text, enough, 450), path, block.start, block.end)
        headings = 0
        for block in document:
            headings += block.kind == "heading"
            if headings > 2 or (block.kind == "code" and not block.text.startswith("<")):
                break
            if _reads_as_purpose(block):
                return Quote(prose.lead(block.plain, enough, 450), path, block.start, block.end)
        return None

    @cached_property
    def _glossary(self) -> dict[str, Quote]:
        """Lines of the form "name: what it is" in the documents that describe a repo's layout."""
        inventory = self._inventory
        found: dict[str, Quote] = {}
        for path in inventory.guides("architecture|readme|contributing|hacking|develop(?:ment|ing)|structure|index"):
            for block in inventory.document(path):
                if block.kind not in ("item", "row"):
                    continue
                marked = re.match(r"[\[*]*`|[^\s(]*/", block.text) or _LAYOUT.search(" ".join(block.trail[-1:]))
                entry = _ENTRY.match(block.plain) if marked else None
                if entry and (text := entry[2].partition(" | ")[0]).count(" ") >= 2:
                    found.setdefault(entry[1], Quote(prose.lead(text, 60), path, block.start, block.end))
        return found


def described_by(package: Package) -> Quote | None:
    text = prose.plain(package.description)
    if set(prose.words(text)) <= set(prose.words(package.name)) and text.isascii():
        return None
    line = package.description_line
    return None if "${" in text else Quote(prose.lead(text, 60), package.manifest, line, line)


def _short_name(component: Component) -> str:
    return stem(component.paths[0]) if component.is_module else component.home.rpartition("/")[2]


def _reads_as_purpose(block: Block) -> bool:
    if block.kind != "paragraph":
        return False
    text = block.plain
    linked = sum(map(len, re.findall(r"\[([^\]]*)\][(\[]", block.text[:3000])))
    return (
        (text.count(" ") >= 3 or (len(text) > 12 and not text.isascii()))
        and linked < len(text) * 0.6
        and not (text.endswith(":") and len(text) < 80)
        and not _NOT_A_PURPOSE.search(prose.lead(text))
        and not prose.is_legal(prose.lead(text))
    )


def _own_description(doc: str, name: str) -> str:
    """A module's doc may warm up with background. Read on to the sentence that says what the module itself does."""
    sentences = prose.sentences(doc)
    about = re.compile(rf"(?i)\b{re.escape(name)}\b|\bthis (?:module|package|crate|file)\b")
    at = next((at for at, sentence in enumerate(sentences) if about.search(sentence)), 0)
    run_up = " ".join(sentences[: at + 1])
    return run_up if at and len(run_up) < 330 else prose.lead(" ".join(sentences[at:]), 90)


def _same(one: str, other: str) -> bool:
    return "".join(prose.words(one)) == "".join(prose.words(other)) != ""


def _overlap(short: str, long: str) -> float:
    words = set(prose.words(short))
    return len(words & set(prose.words(long))) / max(len(words), 1)
