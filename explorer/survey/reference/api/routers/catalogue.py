"""Which of the frameworks a repo uses, and which of them a name in one of its files belongs to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.routers.blocks import CONSTRUCTORS, Block, Files
from explorer.survey.reference.api.routers.classes import lineage
from explorer.survey.reference.api.routers.framework import METHODS, Framework, Maker
from explorer.survey.reference.api.routers.tree import Standing
from explorer.survey.reference.api.routers.values import Value
from explorer.survey.reference.code import Code
from explorer.survey.rules.matches import Expression, Kind

_COMMON_VERBS = (*METHODS, "all", "on", "add", "match", "path")
_ROUTER_NAME = re.compile(r"(?i)(?:router|app|mux)$")


class Catalogue:
    def __init__(self, code: Code, files: Files, frameworks: Sequence[Framework]) -> None:
        self._code, self._files, self._frameworks = code, files, frameworks
        self._imported: dict[str, list[Framework]] = {}
        self.named = {framework.name: framework for framework in frameworks}
        used = [framework for path in files.likely for framework in self._imported_by(path)]
        families = {framework.family for framework in used}
        #: The files to start from.
        self.paths = [path for path in files.likely if code.inventory.languages[path].family in families]
        self.verbs = {verb for framework in frameworks if framework.family in families for verb in framework.verbs}

    def maker(self, path: str, call: Expression, callee: Value) -> tuple[Framework, Maker] | None:
        """`callee` is what the repo defines by that name, which counts only if it extends a framework's class."""
        if isinstance(callee, Binding) and callee.bases:
            classes, bases = lineage(self._code.names, callee)
            names = [(one.path, base) for one in classes for base in bases]
        else:
            required = call.on.get(0).text if call.on and call.on.text == "require" else ""  # `require("express")()`
            names = [(path, call.text or required), (path, call.name)] if callee is None else []
        found = ((one, one.makers[name]) for at, name in names for one in self._imported_by(at) if name in one.makers)
        wrapped = ((one, one.makers[name]) for _, name in names for one in self._frameworks if name in one.wrapped)
        return next(found, None) or next(wrapped, None)

    def router_type(self, path: str, name: str) -> tuple[Framework, Standing] | None:
        return next(((one, one.types[name]) for one in self._imported_by(path) if name in one.types), None)

    def makes_router(self, function: Block) -> bool:
        return any(self.maker(function.match.path, one, None) for one in function.calls)

    def takes_router(self, function: Block) -> bool:
        return any(self.router_type(function.match.path, one.type.lstrip("*")) for one in function.parameters)

    def adds_route(self, function: Block) -> bool:
        return any(one.name in self.verbs and _may_be_on_router(one) for one in function.calls)

    def comes_first(self, function: Block) -> bool:
        return function.name in ("main", "Main", *CONSTRUCTORS)

    def function_taking_router(self, path: str, name: str) -> Block | None:
        """For a method of a value whose type is not known. An extension method of C# is the nearest of its name."""
        found = [one for one in self._taking_router.get(name, ()) if one.match.path[-3:] == path[-3:]]
        if path.endswith(".cs") and found:
            shared = [len(posixpath.commonpath([path, one.match.path])) for one in found]
            found = [one for one, length in zip(found, shared, strict=True) if length == max(shared)]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _taking_router(self) -> dict[str, list[Block]]:
        found = defaultdict(list)
        for path in self.paths:
            for block in filter(self.takes_router, self._files[path].definitions.values()):
                found[block.name].append(block)
        return found

    def _imported_by(self, path: str) -> list[Framework]:
        if path not in self._imported:
            source = self._code.inventory.sources.get(path)
            targets = ["", *(one.target for one in source.outline.imports)] if source else []
            self._imported[path] = [
                framework
                for framework in self._frameworks
                if source and framework.family == source.language.family
                if any(re.fullmatch(framework.package, target) for target in targets)
            ]
        return self._imported[path]


def _may_be_on_router(call: Expression) -> bool:
    """A `get` or `delete` is mostly that of a map or a database."""
    if call.name.lower() not in _COMMON_VERBS or call.name.isupper() or _ROUTER_NAME.search(call.owner):
        return True
    return call.get(0).kind == Kind.JOIN or call.get(0).text.startswith("/")
