"""Dividing a repo's source files into guides. Only folders and counts of files decide, so that a file stays put."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from explorer.survey.code.components import Component
from explorer.survey.languages import language_of

#: Source that no language of the survey claims: templates, styles, schemas and scripts.
_SUFFIXES = (
    "html htm twig erb haml slim jinja jinja2 j2 hbs ejs pug liquid mustache tmpl gohtml templ cshtml razor jsp ftl "
    "heex astro mjml xaml css scss sass less styl proto graphql gql prisma bash zsh bat kts rake pyi pyx exs mm"
)
_OTHER_SOURCE = frozenset(_SUFFIXES.split())


@dataclass
class Guide:
    key: str
    title: str  # empty for the files that are left over
    paths: list[str]


def is_source(path: str) -> bool:
    return bool(language_of(path)) or path.rpartition(".")[2] in _OTHER_SOURCE


def divide(top: str, components: Iterable[Component], paths: list[str], least: int) -> list[Guide]:
    """A component or a folder with at least so many files has a guide. The others share one."""
    guides, left = [], set(paths)
    for component in sorted(components, key=lambda one: one.key):
        if len(own := left.intersection(component.paths)) >= least:
            left -= own
            folders, rest = _folders(own, component.folder, least)
            guides += [Guide(component.key, component.name, rest)] * bool(rest)
            guides += [Guide(f"{component.key} in {folder}", folder, inside) for folder, inside in folders.items()]
    folders, rest = _folders(left, top, least)
    guides += [Guide(f"in {folder}", folder, inside) for folder, inside in folders.items()]
    guides += [Guide("other files", "", rest)] * bool(rest)
    return _with_short_titles(guides)


def _folders(paths: Iterable[str], top: str, least: int) -> tuple[dict[str, list[str]], list[str]]:
    """The folders below `top` that hold enough files, and the files that are left. A small folder joins its parent."""
    levels: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        levels[path.count("/")][path.rpartition("/")[0]].append(path)
    found = {}
    for depth in range(max(levels, default=0), 0, -1):
        for folder, inside in levels[depth].items():
            if len(inside) >= least and not f"{top}/".startswith(f"{folder}/"):
                found[folder] = sorted(inside)
            else:
                levels[depth - 1][folder.rpartition("/")[0]] += inside
    return dict(sorted(found.items())), sorted(levels[0][""])


def _with_short_titles(guides: list[Guide]) -> list[Guide]:
    """A deep folder goes by its first and last names. The names of pages must differ in more than letter case."""
    taken = set()
    for guide in guides:
        first, *rest = guide.title.split("/")
        sets = [name for name in rest[:-2] if "test" in name.lower()][:1]
        short = " ".join([first, *sets, *rest[-2:]])
        whole = " ".join([first, *rest])
        numbered = (f"{whole} {number}" for number in range(2, len(guides) + 2))
        guide.title = next(title for title in (short, whole, *numbered) if title.casefold() not in taken)
        taken.add(guide.title.casefold())
    return guides
