"""A tree of pages as Markdown files with front matter, and back."""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dashboard.text import count
from pages.editing import validation
from pages.editing.writing.paths import SUFFIXES
from pages.seeding.formats import dumping, file_names, links, markdown_page, variables, yaml_text
from pages.seeding.formats.foreign_links import LinkFollower
from pages.seeding.formats.markdown_page import MarkdownPage
from pages.seeding.formats.markdown_tree import MarkdownTree
from pages.seeding.formats.source import InvalidTemplate, ParsedFile, listing, nearest, shorten
from pages.seeding.formats.template import Template, TreePath

#: Says what an export wrote, and the folders' true names.
MANIFEST = ".hindsight-export.json"


@dataclass
class MarkdownFiles:
    """Contents by relative path, with / between the parts."""

    name: str
    contents: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: Each file or folder that the system would not let us read, and why.
    unreadable: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Manifest:
    bank: str = ""
    #: The true name of each directory.
    folders: dict[str, str] = field(default_factory=dict)
    #: The digest of each file.
    files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, content: bytes | None) -> "Manifest":
        """One that is missing or damaged is empty. Paths that no export would have written are left out."""
        try:
            stored = json.loads(content or b"{}")
            folders, files = (
                {
                    path: value
                    for path, value in stored.get(part, {}).items()
                    if _is_export_path(path) and isinstance(value, str)
                }
                for part in ("folders", "files")
            )
            return cls(str(stored.get("bank", "")), folders, files)
        except (ValueError, AttributeError, RecursionError):
            return cls()


def _is_export_path(path: str) -> bool:
    return all(part and part.isprintable() and part[0] != "." and not {*part} & {*"\\:"} for part in path.split("/"))


def is_hidden(path: str) -> bool:
    """What tools and operating systems keep beside the user's files."""
    parts = path.removesuffix(MANIFEST).split("/")
    return any(part.startswith(".") or part in ("__MACOSX", "node_modules") for part in parts)


def is_wanted(path: str) -> bool:
    return path == MANIFEST or path.lower().endswith(SUFFIXES)


def note_skipped(files: MarkdownFiles, paths: list[str]) -> None:
    if paths:
        more = f" and {len(paths) - 3:,} more" if len(paths) > 3 else ""
        files.notes.append(f"Left out, as links or not Markdown: {', '.join(map(shorten, paths[:3]))}{more}.")


def digest(content: bytes) -> str:
    """The same after git or an editor has changed only the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def write(bank: str, template: Template) -> MarkdownFiles:
    taken: set[str] = set()
    directories: dict[TreePath, str] = {(): ""}
    for path in template.folders:
        directories[path] = file_names.unused(directories[path[:-1]], path[-1], "", taken)
    paths = [file_names.unused(directories[page.path[:-1]], page.name, ".md", taken) for page in template.pages]
    linkable = {page.id: (page.name, path) for page, path in zip(template.pages, paths, strict=True)}
    linkable |= {each: (path[-1], f"{directories[path]}/") for each, path in template.folder_ids.items()}
    files = MarkdownFiles(bank)
    for page, file in zip(template.pages, paths, strict=True):
        front = yaml_text.write({"title": page.name, **dumping.settings_of(page)})
        files.contents[file] = f"---\n{front}---\n\n{links.to_files(page.text or '', file, linkable)}".encode()
    manifest = {
        "version": 1,
        "bank": bank,
        "folders": {directories[path]: path[-1] for path in template.folders},
        "files": {file: digest(content) for file, content in files.contents.items()},
    }
    files.contents[MANIFEST] = f"{json.dumps(manifest, indent=2, ensure_ascii=False)}\n".encode()
    return files


def read(files: MarkdownFiles, server_schema: Mapping[str, Any] | None = None) -> ParsedFile:
    """As the data of a template, whose mistakes name the file. A file that cannot be a page is left out with a note."""
    manifest = Manifest.read(files.contents.get(MANIFEST))
    pages, skipped = [], list(files.unreadable)
    for file in sorted(files.contents.keys() - {MANIFEST}):
        try:
            if file.count("/") >= validation.MAX_DEPTH:
                raise InvalidTemplate(file, [f"path: a tree can have at most {validation.MAX_DEPTH} levels."])
            pages.append(markdown_page.read(file, files.contents[file], server_schema))
        except InvalidTemplate as invalid:
            skipped.append(f"{_shown(file)}, {invalid.mistakes[0]}")
    # An empty folder has no file to show for it. One whose files are gone was deleted on purpose.
    empty = manifest.folders.keys() - {each for file in manifest.files for each in _directories(file)}
    if not (pages or (manifest.folders and not skipped)):
        raise InvalidTemplate(files.name, skipped or ["It holds no Markdown files."])

    tree = MarkdownTree(files.name, manifest.folders)
    exported = {page.file for page in pages if _is_as_exported(page, files.contents[page.file], manifest)}
    renamed = tree.add_pages(pages, exported)
    for directory in sorted(each for each in empty if each.count("/") < validation.MAX_DEPTH):
        tree.folder(directory)
    follower, lost = LinkFollower(pages, tree.linkable), []
    for page in pages:
        if page.file in exported:
            page.data["text"] = links.from_files(page.data["text"], page.file, tree.linkable)
        else:
            page.data["text"], targets = follower.convert(page.data["text"], page.file)
            lost += [f"{_shown(page.file)}: {', '.join(map(_shown, targets))}"] if targets else []

    source = tree.source
    source.data = variables.escape(source.data)
    source.notes += [
        *files.notes,
        *listing(f"Skipped {count(len(skipped), 'file')} that cannot be read as a page:", skipped),
        *listing(f"Links and images that cannot be kept stay as written, in {count(len(lost), 'file')}:", lost),
        *listing("Named differently, as another page in the folder has the name:", [*map(_shown, renamed)]),
    ]
    if ignored := {key: page.file for page in reversed(pages) for key in page.ignored}:
        source.notes.append(f"Front matter that pages have no place for is left out: {_listed(ignored)}.")
    commented = [page for page in pages if page.file not in exported and page.has_comment()]
    source.notes += listing("Comments between %% marks show as text:", [_shown(page.file) for page in commented])
    if any(page.file.lower().endswith(".mdx") for page in pages):
        source.notes.append("In MDX files, imports are left out and components show as their source.")
    return source


def _is_as_exported(page: MarkdownPage, content: bytes, manifest: Manifest) -> bool:
    """Such a file's text is a page's own, in which only what the export made of its links is turned back."""
    if page.file in manifest.files:
        return manifest.files[page.file] == digest(content)
    return not manifest.files and bool(re.fullmatch(r"kp-[0-9a-f]{32}", page.data.get("id", "")))


def _directories(file: str) -> Iterator[str]:
    while file := posixpath.dirname(file):
        yield file


def _shown(text: str) -> str:
    return shorten(text, 200)


def _listed(ignored: Mapping[str, str]) -> str:
    def described(key: str) -> str:
        meant = nearest(key, ["title", "question", "tags", "max_tokens", "trigger"], closeness=0.75)
        return f"“{shorten(key)}” in {_shown(ignored[key])}" + (f" (Did you mean “{meant}”?)" if meant else "")

    more = f" and {len(ignored) - 8} more" if len(ignored) > 8 else ""
    return ", ".join(map(described, list(ignored)[:8])) + more
