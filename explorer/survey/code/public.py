"""What a library puts forward: the names that its front file exports, and that its documents show."""

import re
from collections import Counter
from functools import partial

from explorer.survey.code.components import Component
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.matching import Matches
from explorer.survey.code.roles import Role
from explorer.survey.docs import texts

MAX_DOCUMENTS = 30
MAX_CHARACTERS = 40_000
_FRONT_FILES = ("__init__.py", "lib.rs", "index.ts", "index.tsx", "index.js", "index.mjs")
_ABOUT_THE_PAST = re.compile(r"(?i)change|release|history|migrat|upgrad|conduct|contribut|security|blog|licen")
# A plain word counts only where it is written as code, or has a capital in the middle of a sentence.
_SHOWN = re.compile(r"(?<=[`.\[:])\w++|\b\w++(?=\(|\.\w)|\b[A-Za-z][a-z]*+[A-Z_]\w*|(?<=[a-z] )[A-Z]\w+")


def front_file(component: Component) -> str | None:
    """The file through which other code imports a package."""
    names = (*_FRONT_FILES, f"{component.package.name}.rb") if component.package else ()
    found = (one.path for one in component.sources if one.path.rpartition("/")[2] in names and one.outline.lines > 1)
    return max((path for path in found if component.folder.startswith(path.rpartition("/")[0])), key=len, default=None)


def exported(inventory: Inventory, components: list[Component]) -> set[str]:
    fronts = (inventory.sources[path].outline for path in filter(None, map(front_file, components)))
    return {name for outline in fronts for stated in outline.imports for name in stated.names}


def shown(inventory: Inventory, matches: Matches) -> tuple[set[str], Counter[str]]:
    """The names in the README, and how often the README and the manual show each."""
    readmes = inventory.guides("readme|index")[:2]
    pages = [
        path
        for path, role in inventory.roles.items()
        if role is Role.DOCS and texts.is_document(path) and path not in readmes and not _ABOUT_THE_PAST.search(path)
    ]
    pages = sorted(pages, key=lambda path: (path.count("/"), path))[:MAX_DOCUMENTS]
    counts = partial(matches.cached, purpose="shown", read=lambda text: Counter(_SHOWN.findall(text[:MAX_CHARACTERS])))
    times: Counter[str] = Counter()
    for path in (*readmes, *pages):
        times.update(counts(path))
    return {name for path in readmes for name in counts(path)}, times
