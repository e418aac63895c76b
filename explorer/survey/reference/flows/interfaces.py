"""Which class stands behind an interface."""

import re
from collections import defaultdict
from functools import cached_property

from explorer.survey.code.bindings import Binding
from explorer.survey.code.graph import Definition
from explorer.survey.reference.code import Code

_GO_METHOD = re.compile(r"^func \((?:\w+ )?\*?(\w+)[^()\n]*\) (\w+)\(", re.MULTILINE)


class Interfaces:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._found: dict[Definition, Binding | None] = {}

    def declares(self, method: Binding) -> bool:
        """Whether it is an interface's, and so does not say what runs."""
        return bool(method.scope and self._interface(method.path, method.scope[-1]))

    def only_implementation(self, binding: Binding) -> Binding | None:
        interface = self._interface(binding.path, binding.name.rpartition(".")[2])
        if interface and interface not in self._found:
            found = self._in_go(interface) if binding.path.endswith(".go") else _classes_under(interface)
            self._found[interface] = self._binding(*found[0]) if len(found) == 1 else None
        return self._found[interface] if interface else None

    def _interface(self, path: str, name: str) -> Definition | None:
        found = self._code.graph.defined.get(path, {}).get(name)
        if not found or (path.endswith(".php") and found.symbol.kind == "trait"):
            return None
        is_abstract = re.search(r"\babstract class", found.symbol.signature) and path.endswith(".ts")
        return found if found.symbol.kind in ("interface", "trait") or is_abstract else None

    def _binding(self, path: str, name: str) -> Binding | None:
        own = (one for one in self._code.names.defined_in(path) if one.name.rpartition(".")[2] == name)
        return next(own, None) or self._code.names.lookup(path, name)

    def _in_go(self, interface: Definition) -> list[tuple[str, str]]:
        """A type of Go implements an interface by having its methods."""
        having = [self._go_methods.get(method, {}) for method in interface.symbol.members]
        return [
            (path, key[1]) for types in having[:1] for key, path in types.items() if all(key in one for one in having)
        ]

    @cached_property
    def _go_methods(self) -> dict[str, dict[tuple[str, str], str]]:
        """For each name of a method, the files that define it, by folder and type."""
        found: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
        for path in self._code.inventory.sources:
            if path.endswith(".go"):
                for owner, method in self._code.matches.cached(path, "methods", _GO_METHOD.findall):
                    found[method][path.rpartition("/")[0], owner] = path
        return found


def _classes_under(interface: Definition) -> list[tuple[str, str]]:
    found = [interface]
    for one in found:
        found += (
            [inner for inner in one.subtypes if inner not in found] if one.symbol.kind == interface.symbol.kind else []
        )
    return [(one.path, one.symbol.name) for one in found[1:] if one.symbol.kind != "interface"]
