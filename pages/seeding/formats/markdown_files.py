"""A tree of pages as Markdown files with front matter, and back."""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pages.editing import validation
from pages.seeding.formats import decoding, dumping, file_names, grammar, links, variables, yaml_text
from pages.seeding.formats.schema import fold
from pages.seeding.formats.source import InvalidTemplate, Key, ParsedFile, nearest, shorten
from pages.seeding.formats.template import Template, TreePath

#: Says what an export wrote, and the folders' true names.
MANIFEST = ".hindsight-export.json"
SUFFIXES = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n\n?|\Z)", re.DOTALL | re.MULTILINE)
_KEYS = {fold(key): key for key in grammar.PAGE["properties"] if key != "text"}
_KEYS |= {"title": "name", "sourcequery": "question"}


@dataclass
class MarkdownFiles:
    """Contents by relative path, with / between the parts."""

    name: str
    contents: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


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


def read(files: MarkdownFiles) -> ParsedFile:
    """As the data of a template, whose mistakes name the file."""
    manifest = Manifest.read(files.contents.get(MANIFEST))
    source = ParsedFile(files.name, {"pages": []}, notes=list(files.notes))
    ignored: dict[str, str] = {}
    pages, mistakes = {}, []
    for file in sorted(files.contents.keys() - {MANIFEST}):
        try:
            pages[file] = _page(file, files.contents[file], ignored)
        except InvalidTemplate as invalid:
            mistakes += [f"{file}, {mistake}" for mistake in invalid.mistakes]
    if mistakes or not (pages or manifest.folders):
        raise InvalidTemplate(files.name, mistakes or ["It holds no Markdown files."])
    if ignored:
        source.notes.append(f"Front matter that pages have no place for is left out: {_listed(ignored)}.")

    ids: set[str] = set()
    for file, page in pages.items():
        # A file that was copied to start a new page still has the id of the first.
        given = page.data.get("id")
        if not (isinstance(given, str) and links.ID.fullmatch(given)) or given in ids:
            page.data["id"] = f"file-{digest(file.encode(errors='replace'))[:16]}"
        ids.add(page.data["id"])
    linkable = {links.file_key(file): (str(page.data["name"]), page.data["id"]) for file, page in pages.items()}

    folders: dict[str, tuple[list[Any], Key]] = {"": (source.data["pages"], ("pages",))}

    def add(path: str, node: dict[str, Any]) -> Key:
        siblings, key = folder(posixpath.dirname(path))
        siblings.append(node)
        source.files[*key, len(siblings) - 1] = path
        return (*key, len(siblings) - 1)

    def folder(path: str) -> tuple[list[Any], Key]:
        if path.count("/") >= validation.MAX_DEPTH:
            raise InvalidTemplate(
                files.name, [f"{shorten(path)}: a tree can have at most {validation.MAX_DEPTH} levels."]
            )
        if path not in folders:
            inner: list[Any] = []
            name = manifest.folders.get(path) or posixpath.basename(path)
            folders[path] = inner, (*add(path, {"folder": name, "pages": inner}), "pages")
        return folders[path]

    for file, page in pages.items():
        page.data["text"] = links.from_files(page.data["text"], file, linkable)
        key = add(file, page.data)
        source.lines |= {(*key, *inner): line for inner, line in page.lines.items() if inner}
    # An empty folder has no file to show for it. One whose files are gone was deleted on purpose.
    used = {each for file in manifest.files for each in _directories(file)}
    for path in sorted(manifest.folders.keys() - used):
        folder(path)
    source.data = variables.escape(source.data)
    return source


def _directories(file: str) -> Iterator[str]:
    while file := posixpath.dirname(file):
        yield file


def _page(file: str, content: bytes, ignored: dict[str, str]) -> ParsedFile:
    text = decoding.decode(content, file)
    page = ParsedFile(file, {"name": posixpath.splitext(posixpath.basename(file))[0], "text": text})
    found = _FRONT_MATTER.match(text)
    # Text may also open with a rule, which is no front matter.
    if not found or not re.match(r"""(?:\s*+#.*\n)*+\s*+(?:["']?[\w -]{1,80}["']?:|\Z)""", found[1]):
        return page
    front = yaml_text.read("\n" * text.count("\n", 0, found.start(1)) + found[1], file)
    page.data["text"] = text[found.end() :]
    stated = front.data if isinstance(front.data, dict) else {}
    has_question = any(_KEYS.get(fold(key)) == "question" for key in stated)
    for key, value in stated.items():
        name = "question" if fold(key) == "description" and not has_question else _KEYS.get(fold(key))
        if name is None:
            ignored.setdefault(key, file)
        elif value is not None and value != "":
            page.data[name] = value
            page.lines |= {(name, *inner[1:]): line for inner, line in front.lines.items() if inner[:1] == (key,)}
    return page


def _listed(ignored: Mapping[str, str]) -> str:
    def described(key: str) -> str:
        meant = nearest(key, ["title", "question", "tags", "max_tokens", "trigger"], closeness=0.75)
        return f"“{shorten(key)}” in {ignored[key]}" + (f" (Did you mean “{meant}”?)" if meant else "")

    more = f" and {len(ignored) - 8} more" if len(ignored) > 8 else ""
    return ", ".join(map(described, list(ignored)[:8])) + more
