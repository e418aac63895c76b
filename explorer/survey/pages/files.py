"""File guides: what each source file defines."""

import posixpath
import re
from collections import Counter, defaultdict

from dashboard.text import count
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.pages import guides
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.file_entries import FULL, SHORT, Entries
from explorer.survey.pages.guides import Guide
from explorer.survey.pages.markup import code, listed, mention, text
from explorer.survey.pages.topics import FILES

#: Past so many source files, entries are short and more of them share a guide.
MAX_IN_FULL = 2_000
#: Past so many, the rest is only counted by folder. The product's own come first.
MAX_FILES = 6_000
#: Up to so many source files, a component or a folder with so many has a guide. Each page takes time to embed.
FILES_FOR_A_GUIDE = {500: 12, MAX_IN_FULL: 24, MAX_FILES: 48}
#: Of the files that are only named: so many in a folder, in so many folders.
MAX_NAMED, MAX_NAMED_FOLDERS = 12, 60

_IN_ENGLISH = re.compile(r"/en(?:[_-]\w+)?[./]")


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory = analysis.inventory
    paths = [path for path, role in inventory.roles.items() if role is not Role.VENDORED and guides.is_source(path)]
    named = _only_named(inventory, paths)
    paths = sorted(
        set(paths).difference(*named.values()), key=lambda path: (inventory.roles[path] is not Role.PRODUCT, path)
    )
    least = next(least for most, least in FILES_FOR_A_GUIDE.items() if min(len(paths), MAX_FILES) <= most)
    divided = guides.divide(inventory.top, analysis.components.all, paths[:MAX_FILES], least)
    entries = Entries(analysis, FULL if len(paths) <= MAX_IN_FULL else SHORT)
    if len(divided) < 2 and len(paths) <= MAX_IN_FULL:
        builders = [_guide(entries, guide, PageBuilder(inventory.name, FILES)) for guide in divided]
    else:
        own = (_guide(entries, one, PageBuilder(inventory.name, FILES, one.key, _title(one))) for one in divided)
        builders = [_contents(analysis, divided, paths), *own]
    for title, listed_paths in named.items() if builders else ():
        _by_folder(builders[0], title, listed_paths)
    return builders


def _only_named(inventory: Inventory, paths: list[str]) -> dict[str, list[str]]:
    """The files of which an entry would say nothing, by what they are."""
    roles = inventory.roles
    generated = [path for path in paths if roles[path] is Role.GENERATED]
    translated = [path for path in paths if roles[path] is Role.TRANSLATION and not _IN_ENGLISH.search(path)]
    with_lines = (path for path, source in inventory.sources.items() if source.outline.lines)
    others = sorted(set(paths).difference(generated, translated, with_lines))
    blank = inventory.select("without text", others, inventory.snapshot.without_text)
    return {"Migrations and generated code": generated, "Translations": translated, "Empty or binary files": blank}


def _by_folder(builder: PageBuilder, title: str, paths: list[str]) -> None:
    folders: dict[str, list[str]] = defaultdict(list)
    for folder, name in map(posixpath.split, sorted(paths)):
        folders[folder].append(name)
    with builder.section(title):
        for folder in list(folders)[:MAX_NAMED_FOLDERS]:
            builder.bullet(
                f"{code(f'{folder}/') if folder else 'At the top'}: {listed(map(code, folders[folder]), MAX_NAMED)}"
            )
        if rest := len(list(folders)[MAX_NAMED_FOLDERS:]):
            builder.bullet(f"More in {count(rest, 'other folder')}")


def _title(guide: Guide) -> str:
    return f"Files of {guide.title}" if guide.title else "Other files"


def _guide(entries: Entries, guide: Guide, builder: PageBuilder) -> PageBuilder:
    names = dict.fromkeys(map(posixpath.basename, guide.paths))
    builder.paragraph(
        f"What each source file of {text(builder.repo)} in {_places(guide.paths)} defines, and what its commits were "
        f"about: {listed(map(code, names), 8)}."
    )
    entries.write(builder, guide.paths)
    return builder


def _contents(analysis: RepoAnalysis, divided: list[Guide], paths: list[str]) -> PageBuilder:
    builder = PageBuilder(analysis.inventory.name, FILES)
    builder.paragraph(
        f"Which guide describes each source file of {text(builder.repo)}, with its tests, templates and styles. "
        "A guide says what each file defines and what its commits were about. Vendored code is left out."
    )
    if len(paths) > MAX_IN_FULL:
        builder.paragraph(f"There are more than {MAX_IN_FULL:,} source files, so the entries are short.")
    builder.table(["Guide", "Files in"], ([mention(_title(guide)), _places(guide.paths)] for guide in divided))
    if left_out := Counter("/".join(path.split("/")[:2]) for path in paths[MAX_FILES:]):
        builder.heading("Not described")
        folders = listed(map(code, sorted(left_out)), 20)
        builder.paragraph(
            f"The guides stop at {MAX_FILES:,} files, and lack {count(left_out.total(), 'file')}: {folders}."
        )
    return builder


def _places(paths: list[str]) -> str:
    """The folder that holds them all, or else the folders at the top."""
    if shared := posixpath.dirname(posixpath.commonprefix(paths)):
        return code(f"{shared}/")
    tops = dict.fromkeys(path[: path.find("/") + 1] for path in paths)
    return listed((code(top) or "the top folder" for top in tops), 8)
