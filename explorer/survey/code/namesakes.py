"""Folders that only share a name with what is set aside: `vendor/` for suppliers, `samples/` in a laboratory's app."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from explorer.survey.code.roles import RoleClassifier, is_test_file
from explorer.survey.languages.outline import Import
from explorer.survey.manifests import Package

MAX_SAMPLED = 5
_RECORDS = re.compile(r"vendor|samples?|benchmarks?|fixtures?|specs?|snapshots|site|tasks|integration|externals?|docs?")
_ORDINARY = re.compile(
    rf"{_RECORDS.pattern}|demos?|examples?|tests?|[a-z]+test|bench|scripts?|documentation|website|misc"
)
_LAYERS = re.compile(r"models?|controllers?|routes|routers|pages|features|modules|domains?|services|entities|api|app")
_ASSETS = re.compile(r"(?:^|/)(?:static|public|assets|wwwroot|js|javascripts?)/")
_FOREIGN_FILE = re.compile(r"(?i)licen[cs]e|copying|/(?:modules|vendor)\.txt$|/autoload\.php$|\d\.\d|/\w+\.\w+/")
_FOREIGN_TEXT = re.compile(r"(?i)copyright|licen[cs]e|vendored|vendoring|third.party|__version__|copied from")
_ONLY_FOR_TESTS = re.compile(r"(?i)test|mock|fake|stories|seed")


def namesakes(
    classifier: RoleClassifier,
    code: Iterable[str],
    files: Iterable[str],
    imports: Mapping[str, Iterable[Import]],
    packages: Iterable[Package],
    read: Callable[[str], str],
) -> list[str]:
    """`code` are the source files, and `imports` those of the files that are known to be the product's."""
    held: dict[str, list[str]] = defaultdict(list)
    for path in code:
        folder = classifier.set_aside(path.rpartition("/")[0])
        if _ORDINARY.fullmatch(_name(folder)):
            held[folder].append(path)
    doubtful = {folder: paths for folder, paths in held.items() if sum(map(is_test_file, paths)) * 2 < len(paths)}
    imported = _imported(doubtful, imports, {one.folder: _name(one.name) for one in packages})
    found = [folder for folder, paths in doubtful.items() if folder in imported or _is_placed_as_own(folder, paths)]
    return [folder for folder in found if not _is_foreign(folder, doubtful[folder], files, read)]


def _name(folder: str) -> str:
    return folder.rpartition("/")[2].lower()


def _is_placed_as_own(folder: str, paths: list[str]) -> bool:
    """Frameworks find such code by its place, so that nothing need import it."""
    name, parent = _name(folder), _name(posixpath.dirname(folder))
    in_a_layer = _LAYERS.fullmatch(parent) and not name.startswith(("fixture", "spec", "snapshot"))
    return bool(_RECORDS.fullmatch(name) and (in_a_layer or f"{folder}/apps.py" in paths))


def _imported(
    folders: Mapping[str, list[str]], imports: Mapping[str, Iterable[Import]], roots: Mapping[str, str]
) -> set[str]:
    """`roots` has the name by which the folder of each package is imported."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for folder in folders:
        by_name[_name(folder)].append(folder)
    found: set[str] = set()
    wanted = re.compile("|".join(by_name), re.IGNORECASE)
    for path, stated in imports.items() if folders else ():
        for target, _, names in stated:
            whole = "/".join([target, *names[:1]]) if path.endswith((".py", ".rs")) else target
            if wanted.search(whole) and not _ONLY_FOR_TESTS.search(path.rpartition("/")[2]):
                parts = re.split(r"[./:]+", whole.lower())
                for at, part in enumerate(parts):
                    found.update(
                        one for one in by_name.get(part, ())[:50] if _means(path, target, parts[:at], one, roots)
                    )
    return found


def _means(path: str, target: str, before: list[str], folder: str, roots: Mapping[str, str]) -> bool:
    """Whether an import that names a folder, after the parts `before`, means this one."""
    parent = posixpath.dirname(folder)
    if target.startswith(("./", "../")):
        return f"{posixpath.normpath(posixpath.join(posixpath.dirname(path), target))}/".startswith(f"{folder}/")
    if before and before[-1] not in ("", "@", "~", "crate", "super"):
        return before[-1] in (_name(parent), roots.get(parent))
    # A bare name may as well be a library's.
    return (bool(before) or path.endswith(".py")) and path.startswith(parent)


def _is_foreign(folder: str, paths: list[str], files: Iterable[str], read: Callable[[str], str]) -> bool:
    """The product imports what is vendored too, but that bears the marks of its origin."""
    if not _name(folder).startswith(("vendor", "external")):
        return False
    inside = (path.removeprefix(folder) for path in files if path.startswith(f"{folder}/"))
    return bool(
        _ASSETS.search(folder)
        or any(map(_FOREIGN_FILE.search, inside))
        or any(_FOREIGN_TEXT.search(read(path)[:2000]) for path in paths[:MAX_SAMPLED])
    )
