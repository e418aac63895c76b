"""Dividing a repo into components: its packages, and where one package is most of the repo, its folders or modules."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count

from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory, SourceFile
from explorer.survey.code.prominence import prominence
from explorer.survey.code.titles import plain_names, spelling
from explorer.survey.manifests import Package

MAX_MODULES = 60
_ENTRY_FILES = ("__init__", "index", "lib", "mod", "package-info", "module-info", "doc")


@dataclass
class Dependency:
    """One component's dependency on another, with a place that shows it."""

    path: str
    where: int | str  # a line, or a name to look for
    files: int = 0


@dataclass(eq=False)
class Component:
    name: str
    sources: list[SourceFile]
    package: Package | None = None  # set when the component is the package, or what is left of it
    is_module: bool = False  # one file, or a header and its source
    needs: dict["Component", Dependency] = field(default_factory=dict)
    needed_by: list["Component"] = field(default_factory=list)
    key: str = ""  # unique, and never reworded: the ids of its sub-pages come from it

    @cached_property
    def lines(self) -> int:
        return _lines(self.sources)

    @cached_property
    def paths(self) -> list[str]:
        return [source.path for source in self.sources]

    @cached_property
    def folder(self) -> str:
        """The deepest folder that holds its code, but for a stub beside `src/` or the like."""
        sources = self.sources
        while True:
            folder = posixpath.commonprefix([source.path for source in sources]).rpartition("/")[0]
            folders, loose = _children(sources, folder)
            name, inner = max(folders.items(), key=lambda item: _lines(item[1]), default=("", []))
            outside = _lines(sources) - _lines(inner)
            wrapper = name in ("src", "lib", "java", self.key or self.name) and outside == _lines(loose)
            if not inner or outside >= (_lines(inner) / 10 if wrapper else min(_lines(inner) / 100, 100)):
                return folder
            sources = inner

    @property
    def home(self) -> str:
        return self.package.folder if self.package and not self.package.at_top else self.folder


class Components:
    def __init__(self, inventory: Inventory, graph: Graph) -> None:
        self._from_top = inventory.from_top
        self.prominence = prominence(inventory)
        self.all = connect(_divide_repo(inventory, self.prominence), graph, self.prominence)
        self._by_path = {path: component for component in self.all for path in component.paths}
        self._by_stem = {stem(component.paths[0]): component for component in self.all if component.is_module}
        self._by_folder = {
            folder: component
            for component in reversed(self.all)
            for folder in (component.folder, component.home)
            if folder != inventory.top and not component.is_module
        }
        self._by_name = {
            name: component
            for component in reversed(self.all)
            for name in (component.home.rpartition("/")[2], component.key)
            if name not in ("src", "lib", "internal") and not component.is_module
        }
        names = Counter(path.rpartition("/")[2] for path in self._by_path)
        self._by_file = {
            name: owner for path, owner in self._by_path.items() if names[name := path.rpartition("/")[2]] == 1
        }
        by_package = {(one.package.tool, one.package.name): one for one in self.all if one.package}
        for (tool, _), component in by_package.items():
            assert component.package
            for stated in component.package.requires:
                other = by_package.get((tool, stated.name))
                if other and other is not component and other not in component.needs:
                    component.needs[other] = Dependency(component.package.manifest, stated.line)
                    other.needed_by.append(component)

    def of(self, path: str) -> Component | None:
        """The component that a file belongs to or tests. The file may be long gone."""
        if found := self._by_path.get(path):
            return found
        folder = path.rpartition("/")[0]
        while folder and folder not in self._by_folder:
            folder = folder.rpartition("/")[0]
        if found := self._by_folder.get(folder) or self._by_stem.get(re.sub(r"^test_|_test$|_spec$", "", stem(path))):
            return found
        # It may have moved: look for a folder of the same name, then for the one file of the same name.
        *folders, name = self._from_top(path).split("/")
        return next((self._by_name[one] for one in folders if one in self._by_name), None) or self._by_file.get(name)

    def of_change(self, paths: Iterable[str]) -> Component | None:
        """The component that a commit was mostly about."""
        votes: Counter[Component] = Counter()
        for path in paths:
            if component := self.of(path):
                votes[component] += 3 if path in self._by_path else 1
        return max(votes, key=votes.__getitem__, default=None)


def stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def connect(components: list[Component], graph: Graph, shares: Mapping[str, float]) -> list[Component]:
    """Fill in who needs whom, and sort with the weightiest first."""
    owner = {path: component for component in components for path in component.paths}
    for path, component in owner.items():
        seen = {component}
        for target, where in graph.needs[path].items():
            other = owner.get(target)
            if other is None or other in seen:
                continue
            seen.add(other)
            if other not in component.needs:
                component.needs[other] = Dependency(path, where)
                other.needed_by.append(component)
            component.needs[other].files += 1
    return sorted(components, key=lambda one: (-weight(one, shares) * (1 + len(one.needed_by) ** 0.5), one.name))


def weight(component: Component, shares: Mapping[str, float]) -> float:
    """Its lines, each counted by the prominence of its file."""
    return sum(source.outline.lines * shares[source.path] for source in component.sources)


def parts_of(component: Component, shares: Mapping[str, float]) -> list[Component]:
    """A component's own folders or modules."""
    whole = Component(component.key, component.sources)
    parts = _refine([whole], whole.folder, "", shares, share=0.5)
    for part in parts:
        part.name = component.name if part.name == component.key else part.name
    return parts


def _divide_repo(inventory: Inventory, shares: Mapping[str, float]) -> list[Component]:
    packages: dict[str, list[Package]] = defaultdict(list)
    for package in inventory.packages:
        if package.name:
            packages[package.folder].append(package)
    groups: dict[str, list[SourceFile]] = defaultdict(list)
    for source in inventory.sources.values():
        folder = source.path.rpartition("/")[0]
        while folder != inventory.top and folder not in packages:
            folder = folder.rpartition("/")[0]
        groups[folder].append(source)
    total = sum(source.outline.lines for source in inventory.sources.values())
    components = []
    for folder, sources in groups.items():
        main = max(packages[folder], key=lambda package: bool(package.description), default=None)
        whole = Component(_package_name(main, inventory.from_top(folder)) or inventory.name, sources, main)
        strays = folder == whole.folder == inventory.top and len(groups) > 1 and whole.lines < total * 0.6
        if len(groups) == 1 or whole.lines > total * 0.6:
            components += _refine([whole], whole.folder, whole.name if len(groups) > 1 else "", shares, share=0.45)
        else:
            components += _split(whole, inventory.top, "", into_modules=False) if strays else [whole]
    return _with_unique_names(components)


def _package_name(package: Package | None, folder: str) -> str:
    if package and package.tool == "Go":
        return folder or re.sub(r"/v\d+$", "", package.name).rpartition("/")[2]
    if package is None or (folder and package.name.lower() in ("app", "main", "src", "project")):
        return folder
    return package.name


def _refine(
    parts: list[Component], root: str, prefix: str, shares: Mapping[str, float], share: float
) -> list[Component]:
    """Split the largest part until none dwarfs the rest."""
    total = sum(part.lines for part in parts)
    limit = sum(weight(part, shares) for part in parts) * share
    for _ in range(12):
        largest = max(parts, key=lambda part: weight(part, shares))
        if weight(largest, shares) < limit or (len(parts) > 3 and (len(largest.sources) < 12 or largest.lines < 6000)):
            break
        root = largest.folder if largest.package else root
        pieces = _split(largest, root, prefix, into_modules=largest.lines > total * 0.7)
        if len(pieces) < 2:
            break
        parts = [part for part in parts if part is not largest] + pieces
    return parts


def _split(whole: Component, root: str, prefix: str, *, into_modules: bool) -> list[Component]:
    folders, loose = _children(whole.sources, whole.folder)
    pieces = [Component("", sources) for sources in folders.values()]
    for piece in pieces:
        inner = piece.folder.removeprefix(root).strip("/")
        piece.name = "/".join(filter(None, [prefix, re.sub(r"^(?:src|lib)/", "", inner)]))
    if whole.package and _lines(folders.get(whole.name, [])) > whole.lines * 0.9:  # lib/x/ and lib/x.rb are one
        others = [piece for piece in pieces if piece.sources is not folders[whole.name]]
        if others:
            return [Component(whole.name, folders[whole.name] + loose, whole.package), *others]
    modules: dict[str, list[SourceFile]] = defaultdict(list)
    for source in loose:
        beside = source.path.rpartition("/")[0] == whole.folder
        modules[stem(source.path) if beside and stem(source.path) not in (*_ENTRY_FILES, whole.name) else ""].append(
            source
        )
    flat = into_modules and _lines(loose) > whole.lines * 0.6 and 1 < len(modules) <= MAX_MODULES
    if flat and not any(source.language.family == "go" for source in loose):
        loose = modules.pop("", [])
        pieces += [Component(name, sources, is_module=True) for name, sources in modules.items()]
    if loose:
        pieces.append(Component(whole.name, loose, whole.package, is_module=flat and len(pieces) > len(folders)))
    return pieces


def _children(sources: list[SourceFile], folder: str) -> tuple[dict[str, list[SourceFile]], list[SourceFile]]:
    """The files under each of a folder's own folders, and all the others."""
    folders: dict[str, list[SourceFile]] = defaultdict(list)
    loose: list[SourceFile] = []
    start = f"{folder}/".lstrip("/")
    for source in sources:
        name, nested, _ = source.path.removeprefix(start).partition("/")
        (folders[name] if nested and source.path.startswith(start) else loose).append(source)
    return folders, loose


def _lines(sources: list[SourceFile]) -> int:
    return sum(source.outline.lines for source in sources)


def _with_unique_names(components: list[Component]) -> list[Component]:
    in_order = sorted(components, key=lambda one: (one.package is None, -one.lines))
    taken: set[str] = set()
    for component in in_order:
        for name in (component.name, component.folder, component.paths[0]):
            if name and name.casefold() not in taken:
                break
        component.key = name
        taken.add(name.casefold())
    taken = set()
    for component in sorted(in_order, key=lambda one: one.key.count("/") > 1):
        numbered = (f"{component.key} {number}" for number in count(2))
        component.name = next(
            name for name in chain(plain_names(component.key), numbered) if spelling(name) not in taken
        )
        taken.add(spelling(component.name))
    return components
