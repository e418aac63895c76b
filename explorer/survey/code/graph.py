"""The reference graph: which files use each symbol, and which files depend on which.

A name counts as a use only where the language's rules could make it mean that symbol: it is imported, or shares a
package or namespace with it. Matching names alone would rank first whatever is called `get` or `Error`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from explorer.survey.code.imports import ImportResolver
from explorer.survey.code.inventory import Inventory, SourceFile
from explorer.survey.languages.outline import EVERYTHING, EXTENSION, FOR_TYPES_ONLY, Symbol

MAX_REEXPORTS = 6
_SHARES_PACKAGES_WITH = {"kotlin": "java"}


@dataclass(eq=False, slots=True)
class Definition:
    path: str
    symbol: Symbol
    users: set[str] = field(default_factory=set)  # other files
    subtypes: list["Definition"] = field(default_factory=list)  # types that extend or implement it


class Graph:
    def __init__(self, inventory: Inventory) -> None:
        self._sources = inventory.sources
        self.resolver = ImportResolver(inventory)
        self.defined: dict[str, dict[str, Definition]] = {}  # by file, then name
        self.uses: dict[str, dict[str, Definition]] = {path: {} for path in self._sources}  # by file, then name
        # For each file, the files that it needs: with the line that imports one, or else a name that it takes from it.
        self.needs: dict[str, dict[str, int | str]] = {path: {} for path in self._sources}
        self._scopes: dict[tuple[str, str], dict[str, list[Definition]]] = defaultdict(dict)
        self._entry_files: dict[tuple[str, str], str] = {}  # a file that stands for each scope
        self._exports: dict[tuple[str, str], Definition | None] = {}
        self._global_usings: dict[str, list[str]] = defaultdict(list)
        for source in self._sources.values():
            self._index(source)
        for source in self._sources.values():
            if source.outline.parsed:
                getattr(self, f"_link_{source.language.family}")(source)
                self._extend(source)
        for definition in self.definitions():
            for base in definition.symbol.bases:
                parent = self.meaning(definition.path, base)
                if parent and parent is not definition:
                    parent.subtypes.append(definition)

    def definitions(self, paths: Iterable[str] | None = None) -> list[Definition]:
        return [found for path in (self.defined if paths is None else paths) for found in self.defined[path].values()]

    def meaning(self, path: str, name: str) -> Definition | None:
        return self.uses[path].get(name) or self.defined[path].get(name)

    def _index(self, source: SourceFile) -> None:
        path, family = source.path, _family(source)
        own = self.defined[path] = {}
        for symbol in source.outline.symbols:
            if symbol.kind == EXTENSION:
                continue
            if symbol.name not in own or (symbol.doc and not own[symbol.name].symbol.doc):
                own[symbol.name] = Definition(path, symbol)
        if family in ("python", "javascript", ""):
            return
        folder = path.rpartition("/")[0]
        scope = self.resolver.package_folder("Cargo", folder) if family == "rust" else folder if family == "go" else ""
        scope = self.resolver.swift_module(folder) if family == "swift" else scope
        if path.endswith("/lib.rs") or (family, scope) not in self._entry_files:
            self._entry_files[family, scope] = path
        for name, definition in own.items():
            if family not in ("c", "swift") or definition.symbol.public:
                namespace = scope if family in ("go", "rust", "swift") else definition.symbol.namespace
                self._scopes[family, namespace].setdefault(name, []).append(definition)
        if family == "csharp":
            project = self.resolver.package_folder(".NET", folder)
            self._global_usings[project] += [
                found.target for found in source.outline.imports if "global" in found.names
            ]

    def _extend(self, source: SourceFile) -> None:
        """Give each type what this file's extensions add to it."""
        for added in source.outline.symbols:
            if added.kind == EXTENSION and (found := self.meaning(source.path, added.name)):
                members = list(dict.fromkeys([*found.symbol.members, *added.members]))
                found.symbol = found.symbol._replace(members=members, bases=[*found.symbol.bases, *added.bases])

    def _use(
        self, path: str, definition: Definition | None, line: int = 0, *, needs: bool = True, alias: str = ""
    ) -> None:
        if definition and definition.path != path:
            definition.users.add(path)
            self.uses[path][alias or definition.symbol.name] = definition
            if needs:
                self.needs[path].setdefault(definition.path, line or definition.symbol.name)

    def _link_files(self, source: SourceFile) -> None:
        path = source.path
        facade = not source.outline.symbols and re.search(r"(?:__init__|index)\.\w+$", path)
        for target, line, names in source.outline.imports:
            if source.language.family == "python" and len(names) == 1:  # `from shop import money` may name a module
                module = f"{target}{'.' * (not target.endswith('.'))}{names[0]}"
                target = module if self.resolver.resolve("python", path, module) else target
            if found := self.resolver.resolve(source.language.family, path, target):
                if line != FOR_TYPES_ONLY:
                    self.needs[path].setdefault(found, line)
                for name in () if facade else names:
                    self._use(path, self._exported(found, name, 0), needs=False)
                if names and names[0] not in self.uses[path] and source.language.family == "javascript":
                    public = [one for one in self.defined[found].values() if one.symbol.public]
                    if len(public) == 1 and not facade:  # a default export, under a name of the importer's choosing
                        self._use(path, public[0], needs=False)

    _link_python = _link_javascript = _link_files

    def _exported(self, path: str, name: str, depth: int) -> Definition | None:
        """What a module means by a name, following re-exports."""
        if name in self.defined[path] or name == EVERYTHING:
            return self.defined[path].get(name)
        if (path, name) not in self._exports and depth < MAX_REEXPORTS:
            self._exports[path, name] = None
            source = self._sources[path]
            for target, _, names in source.outline.imports:
                if name in names or EVERYTHING in names:
                    inner = self.resolver.resolve(source.language.family, path, target)
                    if inner and (found := self._exported(inner, name, depth + 1)):
                        self._exports[path, name] = found
                        break
        return self._exports.get((path, name))

    def _link_go(self, source: SourceFile) -> None:
        path = source.path
        for target, line, names in source.outline.imports:
            folder = self.resolver.resolve("go", path, target)
            if folder is not None and ("go", folder) in self._entry_files:
                self.needs[path].setdefault(self._entry_files["go", folder], line)
                for name in names:
                    self._use(path, _closest(path, self._scopes["go", folder].get(name)), needs=False)
        self._link_mentions(source, {path.rpartition("/")[0]: 0})

    def _link_rust(self, source: SourceFile) -> None:
        path = source.path
        own = self.resolver.resolve("rust", path, "crate")
        for target, line, names in source.outline.imports:
            crate = self.resolver.resolve("rust", path, target)
            if crate is None or ("rust", crate) not in self._entry_files:
                continue
            if crate != own:
                self.needs[path].setdefault(self._entry_files["rust", crate], line)
            # A facade passes on other crates under names of its own.
            passed_on = self._sources[self._entry_files["rust", crate]].outline.imports if crate != own else ()
            crates = [crate, *(self.resolver.resolve("rust", path, one.target) for one in passed_on)]
            for name in names:
                tables = (self._scopes.get(("rust", one), {}) for one in crates if one is not None)
                found = next((table[name] for table in tables if name in table), [])
                named = [one for one in found if f"{one.path.rpartition('/')[2][:-3]}::" in (f"{target}::", *names)]
                self._use(path, _closest(path, named or found), line)

    def _link_c(self, source: SourceFile) -> None:
        for target, line, _ in source.outline.imports:
            if found := self.resolver.resolve("c", source.path, target):
                self.needs[source.path].setdefault(found, line)
        self._link_mentions(source, {"": 0}, needs=False)

    def _link_java(self, source: SourceFile, hidden: Iterable[str] = ()) -> None:
        scopes = {source.outline.namespace: 0}
        for package, line, (name, alias) in source.outline.imports:
            if name == EVERYTHING:
                scopes[package] = line
            else:
                self._use(source.path, self._in_scope(source, package, name), line, alias=alias)
        self._link_mentions(source, scopes, hidden={*hidden, *(found.names[1] for found in source.outline.imports)})

    def _link_kotlin(self, source: SourceFile) -> None:
        """A test kit may add functions to the package that it tests, under the name of a method or a type."""
        module, own = _module(source.path), self._scopes.get(("java", source.outline.namespace), {})
        mentioned = own.keys() & source.outline.mentions.split()
        near = {name for name in mentioned for one in own[name] if one.symbol.is_type or _module(one.path) == module}
        self._link_java(source, hidden=mentioned - near)

    def _link_php(self, source: SourceFile) -> None:
        """A name with a namespace is known to `uses` as it is written, with dots."""
        path, own = source.path, source.outline.namespace
        aliases = {}
        for namespace, line, (name, alias) in source.outline.imports:
            aliases[alias] = f"{namespace}.{name}"
            self._use(path, self._in_scope(source, namespace, name), line, alias=alias)
        for mention in source.outline.mentions.split():
            if "\\" in mention:
                head, *middle, name = mention.split("\\")
                namespace = ".".join([aliases.get(head, f"{own}.{head}") if head else "", *middle]).strip(".")
                self._use(path, self._in_scope(source, namespace, name), alias=mention.strip("\\").replace("\\", "."))
        self._link_mentions(source, {own: 0}, hidden=aliases)
        # From inside a namespace, a bare name may mean a global function, but never a global class.
        self._link_mentions(
            source, {"": 0}, hidden={*aliases, *filter(_is_capitalised, source.outline.mentions.split())}
        )

    def _link_swift(self, source: SourceFile) -> None:
        own = self.resolver.swift_module(source.path.rpartition("/")[0])
        self._link_mentions(source, {own: 0} | {found.target: found.line for found in source.outline.imports})

    def _in_scope(self, source: SourceFile, scope: str, name: str) -> Definition | None:
        return _closest(source.path, self._scopes.get((_family(source), scope), {}).get(name))

    def _link_csharp(self, source: SourceFile) -> None:
        project = self.resolver.package_folder(".NET", source.path.rpartition("/")[0])
        scopes = dict.fromkeys([*_enclosing(source.outline.namespace), *self._global_usings[project]], 0)
        self._link_mentions(source, scopes | {found.target: found.line for found in source.outline.imports})

    def _link_ruby(self, source: SourceFile) -> None:
        for target, line, _ in source.outline.imports:
            if found := self.resolver.resolve("ruby", source.path, target):
                self.needs[source.path].setdefault(found, line)
        scopes = _enclosing(source.outline.namespace)
        self._link_mentions(source, dict.fromkeys(scopes, 0))
        for mention in source.outline.mentions.split():
            outer, _, name = mention.replace("::", ".").rpartition(".")
            for scope in scopes if outer else ():
                if found_in := self._scopes.get(("ruby", f"{scope}.{outer}".lstrip(".")), {}).get(name):
                    self._use(source.path, _closest(source.path, found_in))
                    break

    def _link_mentions(
        self, source: SourceFile, scopes: dict[str, int], *, needs: bool = True, hidden: Iterable[str] = ()
    ) -> None:
        """`hidden` are the names to which an import has given another meaning."""
        path = source.path
        names = set(source.outline.mentions.split()).difference(self.defined[path], self.uses[path], hidden)
        for scope, line in scopes.items():
            table = self._scopes.get((_family(source), scope), {})
            for name in sorted(table.keys() & names):
                names.remove(name)
                self._use(path, _closest(path, table[name]), line, needs=needs)


def _family(source: SourceFile) -> str:
    return _SHARES_PACKAGES_WITH.get(source.language.family, source.language.family)


def _module(path: str) -> str:
    """Of Gradle or Maven."""
    return f"/{path}".rpartition("/src/")[0]


def _is_capitalised(name: str) -> bool:
    return name[0].isupper()


def _enclosing(namespace: str) -> list[str]:
    parts = namespace.split(".") if namespace else []
    return [".".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _closest(path: str, candidates: list[Definition] | None) -> Definition | None:
    """Of several symbols with one name, the one that shares most folders with the file that uses it."""
    if not candidates or len(candidates) == 1:
        return candidates[0] if candidates else None
    folders = path.split("/")[:-1]

    def nearness(candidate: Definition) -> tuple[int, int]:
        pairs = zip(folders, candidate.path.split("/"), strict=False)
        shared = next((at for at, (ours, theirs) in enumerate(pairs) if ours != theirs), len(folders))
        return shared, len(candidate.symbol.members)

    return max(candidates[:50], key=nearness)
