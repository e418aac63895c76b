"""Arranges the pages of Markdown files in folders, as a template's data, each with a name and an id of its own."""

import posixpath
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from pages.editing.validation import name_key
from pages.seeding.formats import links
from pages.seeding.formats.markdown_page import MarkdownPage
from pages.seeding.formats.source import Key, ParsedFile
from pages.seeding.formats.template import unique_name, usable_name


@dataclass(frozen=True)
class _Folder:
    id: str
    name: str
    nodes: list[dict[str, Any]]
    key: Key


class MarkdownTree:
    def __init__(self, name: str, folder_names: Mapping[str, str]) -> None:
        """`folder_names` has the true names of an export's directories."""
        self.source = ParsedFile(name, {"pages": []})
        #: The name and id of each file, and of each directory with a slash after it, by `links.file_key`.
        self.linkable: dict[str, tuple[str, str]] = {}
        self._folder_names = folder_names
        self._by_directory = {"": _Folder("", "", self.source.data["pages"], ("pages",))}
        self._by_name: dict[tuple[str, str], _Folder] = {}

    def folder(self, directory: str) -> _Folder:
        """Directories whose names differ only in letter case become one folder."""
        if directory not in self._by_directory:
            parent = self.folder(posixpath.dirname(directory))
            name = usable_name(self._folder_names.get(directory) or posixpath.basename(directory))
            if (folder := self._by_name.get((parent.id, name_key(name)))) is None:
                node: dict[str, Any] = {"folder": name, "id": f"imported-folder-{len(self._by_name)}", "pages": []}
                folder = _Folder(node["id"], name, node["pages"], (*self._add(directory, node), "pages"))
                self._by_name[parent.id, name_key(name)] = folder
            self._by_directory[directory] = folder
            self.linkable[links.file_key(f"{directory}/")] = (folder.name, folder.id)
        return self._by_directory[directory]

    def add_pages(self, pages: list[MarkdownPage], exported: Container[str]) -> list[str]:
        """Returns a line for each page whose name another has."""
        for page in pages:
            key = self._add(page.file, page.data)
            self.source.lines |= {(*key, *inner): line for inner, line in page.lines.items()}
            if page.file not in exported:
                page.data["file"] = page.stem
        self._name_by_headings(pages)
        names: set[tuple[str, ...]] = set()
        ids = {folder.id for folder in self._by_name.values()}
        renamed = []
        # A file that was copied to start a new page still has the title and id of the first, which keeps them.
        ranked = sorted(pages, key=lambda page: (page.file not in exported, name_key(page.name) != name_key(page.stem)))
        for number, page in enumerate(ranked):
            place, wanted = self._place(page, page.name), page.name
            page.data["name"] = unique_name(page.stem if place in names else wanted, names, place[0])
            if page.name != wanted:
                renamed.append(f"{page.file}: “{page.name}”, not “{wanted}”")
            if not links.ID.fullmatch(given := page.data.get("id", "")) or given in ids:
                page.data["id"] = f"imported-file-{number}"
            ids.add(page.data["id"])
            self.linkable[links.file_key(page.file)] = (page.name, page.data["id"])
        return renamed

    def _name_by_headings(self, pages: list[MarkdownPage]) -> None:
        """Not where another file has the same for its heading, title or name, so that each path means one page."""
        headings = {page.file: "" if page.title else page.heading() for page in pages}
        uses = Counter(
            place
            for page in pages
            for place in {self._place(page, name) for name in (page.name, page.stem, headings[page.file])}
        )
        for page in pages:
            if (heading := headings[page.file]) and uses[self._place(page, heading)] == 1:
                page.data["name"] = heading

    def _place(self, page: MarkdownPage, name: str) -> tuple[str, str]:
        return self.folder(posixpath.dirname(page.file)).id, name_key(name)

    def _add(self, path: str, node: dict[str, Any]) -> Key:
        folder = self.folder(posixpath.dirname(path))
        folder.nodes.append(node)
        self.source.files[key := (*folder.key, len(folder.nodes) - 1)] = path
        return key
