"""The routes of Laravel, from the providers that load its files of routes."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from explorer.survey.reference.api import nesting, paths
from explorer.survey.reference.api.laravel import files, resources
from explorer.survey.reference.api.laravel.controllers import LaravelControllers
from explorer.survey.reference.api.nesting import Block
from explorer.survey.reference.api.routes import ANY, METHODS, Api, Route
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Kind

_RULE = "api/laravel"
_VERBS = {method.lower(): method for method in METHODS} | {"any": ANY}
_SHORTCUTS = {"view": "GET", "inertia": "GET", "livewire": "GET", "redirect": ANY, "permanentRedirect": ANY}
_ROUTES_FILE = re.compile(r"(?:^|/)routes(?:/.+)?\.php$", re.IGNORECASE)
_LOADER = re.compile(r"Provider\.php$|(?:^|/)bootstrap/app\.php$")


class _Group(NamedTuple):
    prefix: str = ""
    middleware: tuple[str, ...] = ()
    namespace: str = ""
    controller: str = ""


def read(code: Code) -> Api:
    """Other frameworks of PHP have a `Route` or a `$router` too."""
    imports = (one.target for source in code.inventory.sources.values() for one in source.outline.imports)
    is_laravel = code.matches.of(_RULE) and any(target.startswith(("Illuminate", "Laravel")) for target in imports)
    return _Reader(code).read() if is_laravel else Api()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._api, self._names = Api(), code.names
        self._blocks = nesting.Walk(code.names, self._api)
        self._controllers = LaravelControllers(code)
        self._services = Services(code.inventory)
        self._files = nesting.nested(code.matches.of(_RULE))
        # A file that only includes others has none of the words that the rule waits for.
        for path in filter(_ROUTES_FILE.search, code.inventory.sources):
            if path not in self._files:
                self._files |= nesting.nested(code.matches.in_file(path, _RULE))
        self._loaded: set[str] = set()
        self._patterns: list[tuple[str, _Group]] = []

    def read(self) -> Api:
        for path in filter(_LOADER.search, self._files):
            self._walk(self._files[path], _Group())
        for pattern, group in self._patterns:  # these claim only the files that no line names
            for path in self._files:
                if path not in self._loaded and fnmatchcase(path, pattern):
                    self._file(path, group)
        for path in sorted(filter(_ROUTES_FILE.search, self._files), key=lambda path: path.count("/")):
            if path not in self._loaded and (calls := [one for one in self._files[path] if one.match.kind == "call"]):
                is_main = paths.join(path) == paths.join(self._services.of(path), "routes/web.php")
                self._file(
                    path, _Group("" if is_main else self._api.unknown(calls[0].place, "nothing was found to load it"))
                )
        return self._api

    def _file(self, path: str, group: _Group) -> None:
        self._loaded.add(path)
        self._walk(self._files.get(path, ()), group)

    def _walk(self, blocks: Iterable[Block], group: _Group) -> None:
        for block in self._blocks.through(blocks):
            if block.match.kind == "load":
                self._load(block, block.match.get("file"), group)
            elif block.match.kind == "routing":
                self._routing(block, block.match.get("arguments"), group)
            else:
                self._chain(block, block.match.get("call").chain, group)

    def _routing(self, block: Block, arguments: Expression, group: _Group) -> None:
        if not arguments.get("using", 0):
            prefix = self._text(block, arguments.get("apiPrefix")) if arguments.get("apiPrefix") else "api"
            self._load(block, arguments.get("web"), group._replace(middleware=("web",)))
            self._load(block, arguments.get("api"), group._replace(prefix=prefix, middleware=("api",)))
            if health := arguments.get("health").string:
                self._add(block, "GET", health, ("", None), group)
        self._walk(block.inner, group)

    def _load(self, block: Block, value: Expression, group: _Group) -> None:
        for one in value.each:
            pattern = files.pattern(one, block.match.path, self._services.of(block.match.path))
            if "*" not in pattern:
                self._file(pattern, group)
            elif "routes" in pattern.lower():
                self._patterns.append((pattern, group))

    def _chain(self, block: Block, chain: list[Expression], group: _Group) -> None:
        for link in chain:
            for option in link.get(0).items if link.name == "group" else ():
                group = self._with(block, group, option.key, option.each)
            group = self._with(block, group, link.name, [one for item in link.items for one in item.each])
        for link in chain:
            name, first, second = link.name, link.get("uri", 0), link.get("action", 1)
            if name == "group":
                self._load(block, link.get(-1), group)
                self._walk(block.inner, group)
            elif name in _VERBS:
                self._route(block, _VERBS[name], self._text(block, first), second, group)
            elif name == "match":
                for method in first.each:
                    self._route(block, method.text.upper(), self._text(block, second), link.get(2), group)
            elif name == "fallback":
                self._route(block, "GET", "{fallback}", first, group)
            elif name in _SHORTCUTS:
                self._add(block, _SHORTCUTS[name], self._text(block, first), (f"{name} {second.text}", None), group)
            elif name.removesuffix("s") in resources.SHORTHANDS:
                self._resources(block, link, chain, group)
            elif link.text == "Auth.routes":
                self._api.note(block.place, "the routes that `Auth::routes` adds are not followed")

    def _with(self, block: Block, group: _Group, option: str, values: Sequence[Expression]) -> _Group:
        names = [_name(one) for one in values if one.kind in (Kind.TEXT, Kind.NAME)]
        if option == "prefix" and values:
            return group._replace(prefix=paths.join(group.prefix, self._text(block, values[0])))
        if option in ("middleware", "can"):
            added = [f"can:{','.join(names)}"] if option == "can" else names
            return group._replace(middleware=tuple(dict.fromkeys([*group.middleware, *added])))
        if option in ("withoutMiddleware", "excluded_middleware"):
            return group._replace(middleware=tuple(one for one in group.middleware if one not in names))
        if option == "namespace" and values and values[0].string:
            return group._replace(namespace=f"{group.namespace}\\{names[0]}")
        return group._replace(controller=names[0]) if option == "controller" and names else group

    def _resources(self, block: Block, call: Expression, chain: list[Expression], group: _Group) -> None:
        shorthand, first = call.name.removesuffix("s"), call.get(0)
        named = (
            [(self._text(block, first), call.get(1))]
            if shorthand == call.name
            else [(one.key, one) for one in first.items]
        )
        for name, controller in named:
            for method, path, action in resources.expand(shorthand, name, call.get(-1), chain):
                handler = self._controllers.handler(block.match.path, group.namespace, f"{_name(controller)}@{action}")
                self._add(block, method, path, handler, group)

    def _route(self, block: Block, method: str, path: str, action: Expression, group: _Group) -> None:
        group = self._with(block, group, "middleware", action.get("middleware").each)
        action = (action.get("uses") or action)._replace(key="")
        name = "@".join(_name(one) for one in action.each if not one.key and one.kind in (Kind.TEXT, Kind.NAME))
        if group.controller and action.string and "@" not in name:
            name = f"{group.controller}@{name}"
        in_place = Place(block.match.path, action.line) if action.kind == Kind.FUNCTION else None
        handler = self._controllers.handler(block.match.path, group.namespace, name) if name else ("", in_place)
        self._add(block, method, path, handler, group)

    def _add(self, block: Block, method: str, path: str, handler: tuple[str, Place | None], group: _Group) -> None:
        if paths.UNKNOWN not in path:
            path = paths.trimmed(group.prefix, path)
            self._api.routes.append(Route(method, path, block.place, "Laravel", *handler, group.middleware))

    def _text(self, block: Block, value: Expression) -> str:
        found = "" if value.text == "null" else self._names.text(block.match.path, value, block.match.scope)
        return self._api.unknown(block.place) if found is None else found


def _name(value: Expression) -> str:
    return value.text.removesuffix(".class")
