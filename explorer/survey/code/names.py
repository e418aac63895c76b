"""What a name in a file stands for, followed through scopes, imports and aliases. What is not certain is None."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from explorer.survey.code.bindings import Binding, FileBindings, bindings
from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.matching import Matches
from explorer.survey.rules.matches import Expression, Kind

MAX_STEPS = 60
MAX_TEXT = 20_000
_SELF = ("self", "this", "cls", "static", "Self")
_GO_NAME = re.compile(r"^(?:func \([^)\n]*\) |(?:const|var|func|type) |\t)(\w+)", re.MULTILINE)


class Names:
    """Each file that a lookup passes through is parsed once more, so this is for the few names that a page needs."""

    def __init__(self, inventory: Inventory, graph: Graph, matches: Matches) -> None:
        self._inventory, self._graph, self._matches = inventory, graph, matches
        self._files: dict[str, FileBindings] = {}
        self._packages: dict[str, dict[str, list[str]]] = {}  # by folder: the files that may declare each name
        self._steps = 0

    def lookup(self, path: str, name: str, scope: Sequence[str] = ()) -> Binding | None:
        self._steps = 0
        return self._lookup(path, name.split("."), scope)

    def follow(self, path: str, value: Expression, scope: Sequence[str] = ()) -> Binding | None:
        """Like `lookup`, for a name as a rule found it, or a `require` of JavaScript."""
        self._steps = 0
        return self._follow(path, value, scope, [])

    def member(self, owner: Binding, name: str) -> Binding | None:
        """Of a module, of a class or one that it extends, or of an instance."""
        self._steps = 0
        return self._member(owner, name.split("."))

    def text(self, path: str, value: Expression, scope: Sequence[str] = ()) -> str | None:
        """The string that an expression comes to, if it is made of literals and constants alone."""
        self._steps = 0
        return self._text(path, value, scope)

    def defined_in(self, path: str) -> list[Binding]:
        return list(self._file(path).defined.values())

    def _text(self, path: str, value: Expression, scope: Sequence[str]) -> str | None:
        if value.kind == Kind.JOIN:
            parts = [self._text(path, part, scope) for part in value.items]
            return None if None in parts else "".join(filter(None, parts))[:MAX_TEXT]
        if value.kind == Kind.NAME and (found := self._follow(path, value, scope, [])) and not found.reassigned:
            return self._text(found.path, found.value, found.scope)
        return value.string

    def _lookup(self, path: str, parts: list[str], scope: Sequence[str]) -> Binding | None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            return None
        file, (head, *rest) = self._file(path), parts
        for length in range(len(scope), -1, -1):
            around = file.defined.get(".".join(scope[:length]))
            if head in _SELF and around and rest and (found := self._member(around, rest)):
                return found
            if found := file.defined.get(".".join([*scope[:length], head])):
                return self._member(found, rest)
        for length in range(len(parts), 0, -1):
            if imported := file.imported.get(".".join(parts[:length])):
                module, name = imported
                return self._in_module(path, module, [*filter(None, [name]), *parts[length:]])
        starred = (self._in_module(path, module, parts) for module in file.starred)
        elsewhere = chain(starred, self._in_package(path, parts), self._inherited(path, parts, scope))
        return next(filter(None, elsewhere), None)

    def _inherited(self, path: str, parts: list[str], scope: Sequence[str]) -> Iterator[Binding | None]:
        """In Java and C#, what a class inherits is named without `this`."""
        for length in range(len(scope), 0, -1) if path.endswith((".java", ".cs")) else ():
            if around := self._file(path).defined.get(".".join(scope[:length])):
                yield self._member(around, parts)

    def _in_module(self, path: str, module: str, parts: list[str]) -> Binding | None:
        family = self._inventory.languages[path].family
        if family == "rust":
            return self._in_crate(path, [*filter(None, module.split(".")), *parts])
        if family == "java":  # a static import names a type
            return next(filter(None, self._in_package(path, [*module.split("."), *parts])), None)
        for length in range(len(parts) if family == "python" else 0, -1, -1):  # the first parts may name modules
            inner = f"{module}{'.' * (not module.endswith('.'))}{'.'.join(parts[:length])}" if length else module
            if (found := self._graph.resolver.resolve(family, path, inner)) is not None:
                return self._in_folder(found, parts) if family == "go" else self._member(Binding(found), parts[length:])
        return None

    def _in_package(self, path: str, parts: list[str]) -> Iterator[Binding | None]:
        """In the languages that import packages or namespaces, a type or function leads to its file."""
        if path not in self._inventory.sources:
            return
        uses, family = self._graph.uses[path], self._inventory.languages[path].family
        if family == "go":
            yield self._in_folder(path.rpartition("/")[0], parts)
            return
        if family == "rust":
            yield self._in_crate(path, parts)
        for at, part in enumerate(parts):
            meant = uses.get(".".join(filter(None, parts[: at + 1])))
            if not meant and part[:1].isupper() and family != "php":  # there a qualified name is known as a whole
                meant = uses.get(part)
            for found in self._named(meant.path, meant.symbol.name)[:1] if meant else ():
                yield self._member(found, parts[at + 1 :])

    def _in_crate(self, path: str, parts: list[str]) -> Binding | None:
        """A path of Rust, whose first parts lead from one module to another."""
        at = 0
        while at < len(parts) - 1 and (inner := self._graph.resolver.rust_module(path, parts[at])):
            path, at = inner, at + 1
        return self._lookup(path, parts[at:], ()) if at else None

    def _in_folder(self, folder: str, parts: list[str]) -> Binding | None:
        """In a package of Go, whose files share their names. A method may stand apart from its type."""
        if folder not in self._packages:
            self._packages[folder] = defaultdict(list)
            for path in self._inventory.folders.get(folder, ()):
                if path.endswith(".go") and path in self._inventory.sources:
                    for name in self._matches.cached(path, "declared", lambda text: sorted({*_GO_NAME.findall(text)})):
                        self._packages[folder][name].append(path)
        for length in (2, 1)[len(parts) < 2 :] if parts else ():
            for path in self._packages[folder].get(parts[length - 1], ()):
                if found := self._file(path).defined.get(".".join(parts[:length])):
                    return self._member(found, parts[length:])
        return None

    def _named(self, path: str, name: str) -> list[Binding]:
        return [found for found in self.defined_in(path) if found.name.rpartition(".")[2] == name]

    def _member(self, owner: Binding, parts: list[str]) -> Binding | None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            return None
        path, value = owner.path, owner.value
        if not owner.name:
            found = self._lookup(path, parts, ()) if parts else None
            whole = self._file(path).defined.get("default")
            return found or (self._member(whole, parts) if whole else None if parts else owner)
        is_alias = not owner.reassigned and value.text != owner.name
        if is_alias and (found := self._follow(path, value, owner.scope, parts)):
            return found
        if not parts:
            return owner
        head, *rest = parts
        if found := self._file(path).defined.get(f"{owner.name}.{head}"):
            return self._member(found, rest)
        if value.kind == Kind.LIST and (entry := value.get(head)):
            name = f"{owner.name}.{head}"
            return self._member(Binding(path, name, entry.line, entry.line, entry), rest)
        for base in [value.text] if value.kind == Kind.CALL and not value.on else owner.bases:
            is_own_name = owner.name.endswith(f".{base}")  # `handler := &handler{}`
            scope = owner.scope[:-1] if is_own_name else owner.scope
            if (parent := self._lookup(path, base.split("."), scope)) and (found := self._member(parent, parts)):
                return found
        is_go_type = path.endswith(".go") and not value and "." not in owner.name
        return self._in_folder(path.rpartition("/")[0], [owner.name, *parts]) if is_go_type else None

    def _follow(self, path: str, value: Expression, scope: Sequence[str], parts: list[str]) -> Binding | None:
        first, *taken = value.chain
        if first.kind == Kind.CALL and first.text == "require" and (module := first.get(0).string):
            names = [name for link in taken for name in link.text.split(".")]
            return self._in_module(path, module, names + parts) if all(one.kind == Kind.NAME for one in taken) else None
        return (
            self._lookup(path, value.text.split(".") + parts, scope) if value.kind == Kind.NAME and not taken else None
        )

    def _file(self, path: str) -> FileBindings:
        if path not in self._files:
            self._files[path] = bindings(self._matches.in_file(path, "names"))
        return self._files[path]
