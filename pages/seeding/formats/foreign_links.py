"""Follows the links in a folder that we did not write, as Obsidian, MkDocs, Docusaurus or a GitHub wiki would."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from dashboard.markdown import sections
from pages.editing.writing.paths import SUFFIXES
from pages.seeding.formats import links
from pages.seeding.formats.link_syntax import Link, rewrite
from pages.seeding.formats.markdown_page import MarkdownPage

_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_ORDER_PREFIX = re.compile(r"(?<![^/])\d+ *[-_.]+ *(?=[^\d/])")
_SITE_PREFIX = re.compile(r"^(?:[^/]+/){0,2}?(?:docs|wiki)(?:/|$)")
_INDEXES = ("index", "readme")


class LinkFollower:
    def __init__(self, pages: Iterable[MarkdownPage], linkable: Mapping[str, tuple[str, str]]) -> None:
        """`linkable` is as for `links.from_files`."""
        self.linkable = linkable
        #: The files at each address that a site gives them, and those that a name stands for wherever it is written.
        self.by_address: dict[str, list[str]] = defaultdict(list)
        self.by_name: dict[str, list[str]] = defaultdict(list)
        self.by_title: dict[str, list[str]] = defaultdict(list)
        for page in pages:
            file = links.file_key(page.file)
            for address in _addresses(page):
                self.by_address[address].append(file)
            parts = _key(page.file).split("/")
            for start in range(len(parts)):
                self.by_name["/".join(parts[start:])].append(file)
            for title in {*map(_key, [page.name, *page.aliases])}:
                self.by_title[title].append(file)
        self.is_github_wiki = bool(self.by_name.keys() & {"_sidebar", "_footer"})

    def convert(self, text: str, file: str) -> tuple[str, list[str]]:
        """The text with `[[page:ID]]` links, and the links that lead to nothing here, which stay as they are."""
        lost = []

        def convert(link: Link) -> str | None:
            is_wiki = link.kind == "wiki"
            if link.target.startswith("page:") if is_wiki else _ELSEWHERE.match(link.target) or link.target[:1] == "#":
                return None
            new = self._wiki_link(link, file) if is_wiki else self._link(link, file)
            if link.place == "indented":
                # MkDocs indents the text of a note or a tab, which we show as code.
                lost.extend([f"{link.target} (indented, so shown as code)"] if new and not is_wiki else [])
                return None
            if new is None:
                lost.append(link.written if is_wiki else link.target)
            return new

        return links.with_exclamations(rewrite(text, convert)), list(dict.fromkeys(lost))

    def _link(self, link: Link, file: str) -> str | None:
        path = links.path_in(link.target)
        page = self._at(path, file) or self._only(self.by_name.get(_key(path)))
        return links.to_page(link, *page) if page else None

    def _wiki_link(self, link: Link, file: str) -> str | None:
        # Obsidian puts the label last, and GitHub first.
        readings = [(link.target, link.label), (link.label, link.target)][: 2 if link.label else 1]
        if link.is_embed or _ELSEWHERE.match(link.target):
            del readings[1:]
        for target, label in reversed(readings) if self.is_github_wiki else readings:
            target, label = target.strip(), label.strip()
            name, _, heading = target.partition("#")
            if re.match(r"https?://", target) and not link.is_embed:
                return f"[{label or target}](<{target}>)"
            if not name and heading:
                anchor = sections(f"# {heading.rpartition('#')[2]}")[0].anchor.removeprefix("s-")
                return f"[{label or heading}](#{anchor})"
            named = self._only(self.by_name.get(_key(name))) or self._only(self.by_title.get(_key(name)))
            named = named or self._only(self.by_name.get(_key(name.replace("/", "-"))))  # as GitHub names the file
            if page := self._at(name, file, folders=False) or named:
                shown = label or (f"{name} > {heading}" if heading and heading[0] != "^" else name)
                return links.to_page(replace(link, label=shown), *page)
        return None

    def _at(self, path: str, file: str, *, folders: bool = True) -> tuple[str, str] | None:
        """What a path leads to: from the file's folder, from the page's own address, or from the top."""
        if not path:
            return None
        places = [links.joined(posixpath.dirname(file), path)]
        if path.startswith("/"):
            places.append(_SITE_PREFIX.sub("", places[0]))
        elif not path.startswith("."):
            places.append(links.joined("", path))
        elif not path.lower().endswith(SUFFIXES):
            places.append(links.joined(posixpath.splitext(file)[0], path))
        found = [self.linkable.get(links.file_key(places[0]))]
        for place in places:
            files = self.by_address.get(key := _key(place), [])
            # Of guide.md and guide/index.md, "guide" is the first and "guide/" the second.
            closest = [each for each in files if (_key(each) == key) != path.endswith("/")]
            found.append(self._only(closest or files))
        found += [self.linkable.get(links.file_key(f"{place}/")) for place in places if folders]
        return next(filter(None, found), None)

    def _only(self, files: list[str] | None) -> tuple[str, str] | None:
        return self.linkable[files[0]] if files and len(files) == 1 else None


def _key(path: str) -> str:
    """Without what the tools let a link leave out or spell in another way."""
    stem, suffix = posixpath.splitext(path := links.file_key(path).strip().strip("/"))
    return re.sub("[ \u2010]", "-", stem if suffix in (*SUFFIXES, ".html") else "" if path == "." else path)


def _addresses(page: MarkdownPage) -> set[str]:
    own = _key(page.file)
    directory, name = posixpath.split(own)
    found = {own, *(_key(links.joined(directory, slug)) for slug in page.slugs)}
    found |= {directory} if name in _INDEXES else set()
    return found | {_ORDER_PREFIX.sub("", address) for address in found}
