"""The routes of Laravel, from the providers that load its files of routes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from inflection import singularize

from explorer.survey.code.names import Binding
from explorer.survey.reference.api import laravel_files, nesting, paths
from explorer.survey.reference.api.nesting import Block
from explorer.survey.reference.api.routes import ANY, METHODS, Api, Route
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.code import Code, Place
from explorer.survey.rules.matches import Expression, Kind

_RULE = "api/laravel"
_VERBS = {method.lower(): method for method in METHODS} | {"any": ANY}
_SHORTCUTS = {"view": "GET", "inertia": "GET", "livewire": "GET", "redirect": ANY, "permanentRedirect": ANY}
_ACTIONS = (
    ("index", "GET", False, ""),
    ("create", "GET", False, "create"),
    ("store", "POST", False, ""),
    ("show", "GET", True, ""),
    ("edit", "GET", True, "edit"),
    ("update", "PUT", True, ""),
    ("update", "PATCH", True, ""),
    ("destroy", "DELETE", True, ""),
)
#: The actions that each shorthand leaves out.
_RESOURCES = {
    "resource": (),
    "apiResource": ("create", "edit"),
    "singleton": ("index", "create", "store", "destroy"),
    "apiSingleton": ("index", "create", "store", "destroy", "edit"),
}
_ROUTES_FILE = re.compile(r"(?:^|/)routes/.+\.php$|routes\.php$", re.IGNORECASE)
_LOADER = re.compile(r"Provider\.php$|(?:^|/)bootstrap/app\.php$")


class _Group(NamedTuple):
    prefix: str = ""
    middleware: tuple[str, ...] = ()
    namespace: str = ""
    controller: str = ""


def read(code: Code) -> Api:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._api, self._code = Api(), code
        self._services = Services(code.inventory)
        self._files = nesting.nested(code.matches.of(_RULE))
        # A file that only includes others has none of the words that its rule waits for.
        for path in code.inventory.sources if self._files else ():
            if path not in self._files and _ROUTES_FILE.search(path):
                self._files |= nesting.nested(code.matches.in_file(path, _RULE))
        self._loaded: set[str] = set()
        self._blocks = nesting.Walk(code.names, self._api)

    def read(self) -> Api:
        for path in filter(_LOADER.search, self._files):
            self._walk(self._files[path], _Group())
        for path, blocks in sorted(self._files.items(), key=lambda item: item[0].count("/")):
            if (
                path not in self._loaded
                and _ROUTES_FILE.search(path)
                and any(one.match.kind == "call" for one in blocks)
            ):
                is_main = path.removeprefix(self._services.of(path)).lstrip("/") == "routes/web.php"
                prefix = "" if is_main else self._api.unknown(blocks[0].place, "what loads this file was not found")
                self._walk(blocks, _Group(prefix))
        return self._api

    def _walk(self, blocks: Iterable[Block], group: _Group) -> None:
        for block in self._blocks.through(blocks):
            if block.match.kind == "load":
                self._load(block, block.match.get("file"), group)
            elif block.match.kind == "routing":
                self._routing(block, block.match.get("arguments"), group)
            else:
                self._call(block, block.match.get("call").chain, group)

    def _routing(self, block: Block, arguments: Expression, group: _Group) -> None:
        if not arguments.get("using", 0):
            prefix = self._text(block, arguments.get("apiPrefix")) if arguments.get("apiPrefix") else "api"
            self._load(block, arguments.get("web"), group._replace(middleware=("web",)))
            self._load(block, arguments.get("api"), group._replace(prefix=prefix, middleware=("api",)))
            if health := arguments.get("health").string:
                self._api.routes.append(Route("GET", paths.trimmed(health), block.place, "Laravel"))
        self._walk(block.inner, group)

    def _load(self, block: Block, value: Expression, group: _Group) -> None:
        path = block.match.path
        for one in value.each:
            for file in laravel_files.loaded(one, path, self._services.of(path), self._files):
                self._loaded.add(file)
                self._walk(self._files[file], group)

    def _call(self, block: Block, chain: list[Expression], group: _Group) -> None:
        for link in chain:
            for key, value in [(one.key, one) for one in link.get(0).items] if link.name == "group" else ():
                group = self._with(block, group, key, value)
            group = self._with(
                block, group, link.name, link.get(0) if len(link.items) < 2 else link._replace(kind=Kind.LIST)
            )
        for link in chain:
            name, first = link.name, link.get(0)
            if name == "group":
                self._load(block, link.get(-1), group)
                self._walk(block.inner, group)
            elif name in _VERBS:
                self._add(block, [_VERBS[name]], link.get("uri", 0), link.get("action", 1), group)
            elif name == "match":
                self._add(block, [one.text.upper() for one in first.each], link.get(1), link.get(2), group)
            elif name in _SHORTCUTS:
                self._add(block, [_SHORTCUTS[name]], first, Expression(Kind.OTHER, f"{name} {link.get(1).text}"), group)
            elif name == "fallback":
                self._add(block, ["GET"], Expression(Kind.TEXT, "{fallback}"), first, group)
            elif name in _RESOURCES:
                self._resource(block, chain, link, self._text(block, first), link.get(1), group)
            elif name.removesuffix("s") in _RESOURCES:
                for one in first.items:
                    self._resource(block, chain, link, one.key, one, group)
            elif link.text == "Auth.routes":
                self._api.note(block.place, "the routes that `Auth::routes` adds are not followed")

    def _with(self, block: Block, group: _Group, key: str, value: Expression) -> _Group:
        names = [one.text.removesuffix(".class") for one in value.each if one.kind in (Kind.TEXT, Kind.NAME)]
        if key == "prefix":
            return group._replace(prefix=paths.join(group.prefix, self._text(block, value)))
        if key == "middleware":
            return group._replace(middleware=(*group.middleware, *names))
        if key == "can":
            return group._replace(middleware=(*group.middleware, f"can:{','.join(names)}"))
        if key in ("withoutMiddleware", "excluded_middleware"):
            return group._replace(middleware=tuple(one for one in group.middleware if one not in names))
        if key == "namespace" and value.string:
            return group._replace(namespace=f"{group.namespace}\\{value.string}")
        return group._replace(controller=names[0]) if key == "controller" and names else group

    def _resource(
        self, block: Block, chain: list[Expression], call: Expression, name: str, controller: Expression, group: _Group
    ) -> None:
        kind = call.name.removesuffix("s")
        stated = {one.key: one.each for one in call.get(-1).items} | {
            link.name: [one for item in link.items for one in item.each] for link in chain
        }
        only, but = ([one.text for one in stated.get(key, ())] for key in ("only", "except"))
        renamed = {one.key: one.text for one in stated.get("parameters", ())}
        if len(pair := stated.get("parameter", ())) == 2:
            renamed[pair[0].text] = pair[1].text
        prefix, _, name = name.rpartition("/")
        steps = [(one, f"{{{renamed.get(one) or singularize(one).replace('-', '_')}}}") for one in name.split(".")]
        nested = [part for step in steps for part in step]
        member = nested[:-1] if "ingleton" in kind else steps[-1] if "shallow" in stated else nested
        for action, method, has_id, last in _ACTIONS:
            if (action in only if only else action not in _RESOURCES[kind]) and action not in but:
                path = Expression(Kind.TEXT, paths.join(prefix, *(member if has_id else nested[:-1]), last))
                self._add(
                    block,
                    [method],
                    path,
                    Expression(Kind.LIST, items=(controller._replace(key=""), Expression(Kind.TEXT, action))),
                    group,
                )

    def _add(self, block: Block, methods: list[str], uri: Expression, action: Expression, group: _Group) -> None:
        if paths.UNKNOWN in (path := self._text(block, uri)):
            return
        group = self._with(block, group, "middleware", action.get("middleware"))
        handler, defined = self._handler(block, action.get("uses") or action, group)
        guards = tuple(dict.fromkeys(group.middleware))
        path = paths.trimmed(group.prefix, path)
        self._api.routes += [
            Route(method, path, block.place, "Laravel", handler, defined, guards) for method in methods
        ]

    def _handler(self, block: Block, action: Expression, group: _Group) -> tuple[str, Place | None]:
        path = block.match.path
        if action.kind == Kind.FUNCTION:
            return "", Place(path, action.line)
        if action.kind not in (Kind.LIST, Kind.TEXT, Kind.NAME):
            return action.text, None
        owner, _, method = "@".join(one.text.removesuffix(".class") for one in action.each).partition("@")
        if group.controller and action.string and not method:
            owner, method = group.controller, owner
        names, short = self._code.names, re.split(r"[.\\]", owner)[-1]
        found = names.lookup(path, owner) if "\\" not in owner else None
        found = found or self._class(f"{group.namespace}\\{owner}")
        found = found and names.member(found, method or "__invoke")
        return f"{short}@{method}" if method else short, Place(found.path, found.line, found.name) if found else None

    def _class(self, name: str) -> Binding | None:
        """The one class whose full name ends so."""
        *spaces, short = filter(None, re.split(r"[.\\]", name)) if name.strip("\\.") else [""]
        fitting = [path for path in self._classes[short] if path.endswith("/".join([*spaces[1:], f"{short}.php"]))]
        return self._code.names.lookup(fitting[0], short) if len(fitting) == 1 else None

    @cached_property
    def _classes(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._code.inventory.sources:
            found[path.rpartition("/")[2].removesuffix(".php")].append(path)
        return found

    def _text(self, block: Block, value: Expression) -> str:
        found = "" if value.kind == Kind.LITERAL else self._code.names.text(block.match.path, value, block.match.scope)
        return self._api.unknown(block.place) if found is None else found
