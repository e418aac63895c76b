"""The routes that `config/routes.rb` draws."""

import re
from collections.abc import Iterable

from inflection import pluralize, underscore

from explorer.survey.reference.api import nesting, paths
from explorer.survey.reference.api.guards import is_guard
from explorer.survey.reference.api.nesting import Block
from explorer.survey.reference.api.rails_controllers import RailsControllers
from explorer.survey.reference.api.rails_scopes import Resource, Scope
from explorer.survey.reference.api.routes import ANY, METHODS, Api, Route
from explorer.survey.reference.code import Code
from explorer.survey.rules.matches import Expression, Kind

_ACTIONS = (
    ("index", "GET", "collection", ""),
    ("create", "POST", "collection", ""),
    ("new", "GET", "new", ""),
    ("edit", "GET", "member", "edit"),
    ("show", "GET", "member", ""),
    ("update", "PATCH", "member", ""),
    ("update", "PUT", "member", ""),
    ("destroy", "DELETE", "member", ""),
)
_TARGET = ("controller", "action", "to")
_NO_ROUTES = ("direct", "resolve", "require", "require_relative", "default_url_options", "extend", "include")
_SHORTHAND = re.compile(r"/?([-\w]+(?:/[-\w]+)*)/([-\w]+)")


def read(code: Code) -> Api:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._api = Api()
        self._names = code.names
        self._controllers = RailsControllers(code)
        self._files = nesting.nested(code.matches.of("api/rails"))
        self._concerns: dict[str, list[Block]] = {}  # also the methods that a routes file defines
        self._mounts: dict[str, Scope] = {}
        self._drawn: set[str] = set()
        self._blocks = nesting.Walk(code.names, self._api)

    def read(self) -> Api:
        """An engine comes after the application, which says where it is mounted."""
        for path in sorted(self._files, key=lambda path: (bool(_engine(self._files[path])), "/routes/" in path)):
            blocks = self._files[path]
            if path in self._drawn:
                continue
            scope = Scope(path.rpartition("config/routes")[0].rstrip("/"))
            if engine := _engine(blocks):
                mount = self._mounts.get(engine)
                prefix = (
                    mount.path if mount else self._api.unknown(blocks[0].place, "no mount of this engine was found")
                )
                scope = scope.under(prefix, underscore(engine.rpartition(".")[0]).replace(".", "/"))
            if path.endswith("config/routes.rb") or any(block.match.kind == "routes" for block in blocks):
                self._walk(blocks, scope)
            else:
                self._api.note(blocks[0].place, "no `draw` of this file was found")
        return self._api

    def _walk(self, blocks: Iterable[Block], scope: Scope) -> None:
        for block in self._blocks.through(blocks):
            match = block.match
            if match.kind == "call":
                self._call(block, match.get("call"), scope)
            elif match.kind == "method":
                self._concerns[match.get("name").text] = block.inner
            else:
                condition = [f"{match.kind} {one.text}" for one in match.all("condition")]
                self._walk(block.inner, scope._replace(guards=(*scope.guards, *condition)))

    def _call(self, block: Block, call: Expression, scope: Scope) -> None:
        name = call.text
        if name.upper() in METHODS or name in ("match", "root"):
            self._match(block, call, scope)
        elif name in ("resources", "resource"):
            for one in self._arguments(block, call):
                self._resource(block, call, one, scope)
        elif name in ("member", "collection", "new", "nested"):
            self._walk(block.inner, scope.on(name))
        elif name in ("scope", "namespace", "controller", "shallow", "with_options", "defaults"):
            self._walk(block.inner, self._scope(block, call, scope))
        elif name == "concern":
            self._concerns[call.get(0).text] = block.inner
        elif name == "concerns" or name in self._concerns:
            self._include(block, self._arguments(block, call) if name == "concerns" else [name], scope)
        elif (
            name == "draw"
            and (file := f"{scope.folder}/config/routes/{call.get(0).text}.rb".lstrip("/")) in self._files
        ):
            self._drawn.add(file)
            self._walk(self._files[file], scope)
        elif name == "mount":
            self._mount(block, call, scope)
        elif block.inner and name not in _NO_ROUTES:
            named = [one.text for one in call.positional if one.kind != Kind.FUNCTION and one.text.isidentifier()]
            guards = (
                [" ".join([name, *named])]
                if is_guard(name)
                else [one.text for one in call.positional if is_guard(one.text) and one.kind != Kind.OTHER]
            )
            self._walk(block.inner, scope._replace(guards=(*scope.guards, *guards)))
        elif name not in _NO_ROUTES:
            self._api.note(block.place, f"the routes that `{name}` adds are not followed")

    def _scope(self, block: Block, call: Expression, scope: Scope) -> Scope:
        given = "/".join(self._arguments(block, call))
        stated = self._options(block, call, "path", "module", "shallow_path", *_TARGET)
        if call.text == "namespace":
            scope, stated = scope.on("nested"), {"module": given, **stated}
        elif call.text == "controller":
            given, stated["controller"] = "", given
        inner = scope.under(stated.pop("path", given), stated.pop("module", ""))
        if "shallow_path" in stated or call.text == "namespace":
            inner = inner._replace(
                shallow_path=paths.join(
                    scope.shallow_path, stated.pop("shallow_path", inner.path.removeprefix(scope.path))
                )
            )
        is_shallow = scope.is_shallow or call.text == "shallow" or call.get("shallow").is_true
        return inner._replace(options={**scope.options, **stated}, is_shallow=is_shallow)

    def _resource(self, block: Block, call: Expression, name: str, scope: Scope) -> None:
        stated = self._options(block, call, "path", "module", "param", "controller")
        is_single = call.text == "resource"
        is_shallow = call.get("shallow").is_true if call.get("shallow") else scope.is_shallow
        scope = (
            scope.on("nested")
            .under(module=stated.get("module", ""))
            ._replace(
                resource=Resource(name, stated.get("path", name), stated.get("param", "id"), is_single, is_shallow),
                level="resource",
                is_shallow=is_shallow,
                options={"controller": stated.get("controller", pluralize(name) if is_single else name)},
            )
        )
        only, but = (self._texts(block, call.get(key)) for key in ("only", "except"))
        for action, method, level, last in _ACTIONS:
            if (action in only or not call.get("only")) and action not in but and not (is_single and action == "index"):
                self._add(block, method, last, {**scope.options, "action": action}, scope.on(level))
        self._include(block, self._texts(block, call.get("concerns")), scope)
        self._walk(block.inner, scope)

    def _include(self, block: Block, concerns: list[str], scope: Scope) -> None:
        for name in concerns:
            if name not in self._concerns:
                self._api.note(block.place, f"the concern `{name}` was not found")
            self._walk(self._concerns.get(name, ()), scope)

    def _match(self, block: Block, call: Expression, scope: Scope) -> None:
        stated = self._options(block, call, "on", "path", *_TARGET)
        given, target = self._arguments(block, call), call.get("to")
        if call.text == "root":
            stated, given = {"on": "collection", **dict(zip(["to"], given, strict=False)), **stated}, [""]
        elif not given and call.items:  # get "path" => "controller#action"
            given, target = [call.items[0].key], call.items[0]
            if target.string:
                stated["to" if "#" in target.text else "action"] = target.text
        if target and not target.string and "to" not in stated:
            stated["to"] = target.text if target.kind in (Kind.CALL, Kind.NAME) else ""
        scope = scope.on(stated.get("on", "nested"))
        via = (
            [call.text.upper().replace("ROOT", "GET")] if call.text != "match" else self._texts(block, call.get("via"))
        )
        for path in given:
            if paths.UNKNOWN in path or path == "?":
                self._api.unknown(block.place)
                continue
            options = {**scope.options, **stated}
            if "action" not in options and (found := _SHORTHAND.fullmatch(path)):
                options["controller"], options["action"] = (part.replace("-", "_") for part in found.groups())
            options.setdefault("action", path.strip("/").replace("-", "_"))
            is_standard = scope.level in ("collection", "member", "new") and _is_standard(call.get(0))
            for method in via or [ANY]:
                method = method.upper() if method.upper() in METHODS else ANY
                self._add(block, method, stated.get("path", "" if is_standard else path), options, scope)

    def _mount(self, block: Block, call: Expression, scope: Scope) -> None:
        first = next(iter(call.items), call)
        application = first.key or first.text
        for path in self._texts(block, first if first.key else call.get("at")):
            self._mounts[application] = scope.under(path)
            self._add(block, ANY, path, {"to": application}, scope)

    def _add(self, block: Block, method: str, path: str, options: dict[str, str], scope: Scope) -> None:
        path = paths.trimmed(scope.path, path).replace("/(/", "(/")
        route = Route(method, path, block.place, "Rails", options.get("to", "").replace(".", "::"), guards=scope.guards)
        controller, _, action = route.handler.rpartition("#")
        if "to" not in options:
            controller, action = options.get("controller", ""), options["action"]
        if controller and action.isidentifier():
            controller = paths.join("" if controller.startswith("/") else scope.module, controller)[1:]
            defined, guards = self._controllers.action(scope.folder, controller, action)
            route = route._replace(handler=f"{controller}#{action}", defined=defined, guards=scope.guards + guards)
        self._api.routes.append(route)

    def _arguments(self, block: Block, call: Expression) -> list[str]:
        given = (one for one in call.positional if one.kind != Kind.FUNCTION)
        return [text for one in given for text in self._texts(block, one)]

    def _options(self, block: Block, call: Expression, *keys: str) -> dict[str, str]:
        values = ((key, call.get(key)) for key in keys)
        return {
            key: self._text(block, value)
            for key, value in values
            if value and (key != "to" or value.kind in (Kind.TEXT, Kind.JOIN))
        }

    def _texts(self, block: Block, value: Expression) -> list[str]:
        found = self._names.follow(block.match.path, value)
        return [self._text(block, one) for one in (found.value if found and found.value else value).each]

    def _text(self, block: Block, value: Expression) -> str:
        if value.kind == Kind.JOIN:
            return "".join(self._text(block, part) for part in value.items)
        if value.kind == Kind.LITERAL:  # nil
            return ""
        found = self._names.text(block.match.path, value)
        return self._api.unknown(block.place) if found is None else found


def _engine(blocks: list[Block]) -> str:
    return next((owner.text for block in blocks if (owner := block.match.get("owner")).name == "Engine"), "")


def _is_standard(path: Expression) -> bool:
    """`delete :destroy` adds nothing to a path, while `delete "destroy"` does. A symbol has a colon and no quotes."""
    is_symbol = path.end - path.start == len(path.text) + 1
    return is_symbol and any(path.text == action and not last for action, _, _, last in _ACTIONS)
