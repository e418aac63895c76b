"""File guides: what each source file defines."""

import posixpath
from collections import Counter

from dashboard.text import count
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


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory = analysis.inventory
    paths = [path for path, role in inventory.roles.items() if role is not Role.VENDORED and guides.is_source(path)]
    paths.sort(key=lambda path: (inventory.roles[path] is not Role.PRODUCT, path))
    least = next(least for most, least in FILES_FOR_A_GUIDE.items() if min(len(paths), MAX_FILES) <= most)
    divided = guides.divide(inventory.top, analysis.components.all, paths[:MAX_FILES], least)
    entries = Entries(analysis, FULL if len(paths) <= MAX_IN_FULL else SHORT)
    if len(divided) < 2 and len(paths) <= MAX_IN_FULL:
        return [_guide(analysis, entries, guide, PageBuilder(inventory.name, FILES)) for guide in divided]
    builders = [
        _guide(analysis, entries, guide, PageBuilder(inventory.name, FILES, guide.key, _title(guide)))
        for guide in divided
    ]
    return [_contents(analysis, divided, paths), *builders]


def _title(guide: Guide) -> str:
    return f"Files of {guide.title}" if guide.title else "Other files"


def _guide(analysis: RepoAnalysis, entries: Entries, guide: Guide, builder: PageBuilder) -> PageBuilder:
    names = dict.fromkeys(map(posixpath.basename, guide.paths))
    builder.paragraph(
        f"What each source file of {text(builder.repo)} in {_places(guide.paths)} defines, and what its commits were "
        f"about: {listed(map(code, names), 8)}."
    )
    sizes = {path: analysis.inventory.snapshot.files[path].size for path in guide.paths}
    if empty := [path for path, size in sizes.items() if not size]:
        builder.paragraph(f"Empty: {listed(map(code, empty))}.")
    for path in filter(sizes.get, guide.paths):
        entries.write(builder, path)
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
