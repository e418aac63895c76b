"""The routes that `config/routes.rb` draws."""

import posixpath
import re
from collections.abc import Iterable

from inflection import underscore

from explorer.survey.reference.api import nesting, paths
from explorer.survey.reference.api.guards import is_about_access
from explorer.survey.reference.api.nesting import Block
from explorer.survey.reference.api.rails.calls import Call
from explorer.survey.reference.api.rails.controllers import RailsControllers
from explorer.survey.reference.api.rails.scopes import Scope
from explorer.survey.reference.api.routes import ANY, METHODS, Api, Route
from explorer.survey.reference.code import Code
from explorer.survey.rules.matches import Expression, Kind

_VERBS = {method.lower(): method for method in METHODS} | {"root": "GET"}
_ACTIONS = (
    ("index", "GET", "collection"),
    ("create", "POST", "collection"),
    ("new", "GET", "new"),
    ("edit", "GET", "member"),
    ("show", "GET", "member"),
    ("update", "PATCH", "member"),
    ("update", "PUT", "member"),
    ("destroy", "DELETE", "member"),
)
_NO_ROUTES = ("direct", "resolve", "default_url_options", "require", "require_relative", "puts", "raise", "exit")
_OF_GEMS = ("use_", "devise_for")
_SHORTHAND = re.compile(r"/?([-\w]++(?:/[-\w]+)*)/([-\w]+)")


def read(code: Code) -> Api:
    return _Reader(code).read()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._api, self._names = Api(), code.names
        self._blocks = nesting.Walk(code.names, self._api)
        self._controllers = RailsControllers(code)
        self._files = nesting.nested(code.matches.of("api/rails"))
        self._concerns: dict[str, list[Block]] = {}  # also the methods that a routes file defines
        self._mounts: dict[str, str] = {}  # the path of each engine
        self._drawn: set[str] = set()

    def read(self) -> Api:
        """An engine comes after the application, which says where it is mounted."""
        for path in sorted(self._files, key=lambda path: (bool(_engine(self._files[path])), "/routes/" in path)):
            if path not in self._drawn:
                self._file(path, self._files[path])
        return self._api

    def _file(self, path: str, blocks: list[Block]) -> None:
        scope, at = Scope(path.rpartition("config/routes")[0]), blocks[0].place
        if engine := _engine(blocks):
            prefix = self._mounts.get(engine) or self._api.unknown(at, "no mount of this engine was found")
            scope = scope.under(prefix, underscore(engine.rpartition(".")[0]).replace(".", "/"))
        if path.endswith("config/routes.rb") or any(block.match.kind == "routes" for block in blocks):
            self._walk(blocks, scope)
        else:
            self._api.note(at, "no `draw` of this file was found")

    def _walk(self, blocks: Iterable[Block], scope: Scope) -> None:
        for block in self._blocks.through(blocks):
            match = block.match
            if match.kind == "call":
                self._call(Call(block, scope.defaults, self._names, self._api), scope)
            elif match.kind == "method":
                self._concerns[match.get("name").text] = block.inner
            else:
                self._walk(block.inner, scope.guarded(*(f"{match.kind} {one.text}" for one in match.all("condition"))))

    def _call(self, call: Call, scope: Scope) -> None:
        name = call.name
        if name in _VERBS or name == "match":
            self._match(call, scope)
        elif name in ("resources", "resource"):
            for one in call.arguments:
                self._resource(call, scope.of_resource(call, one))
        elif name in ("member", "collection", "new", "nested"):
            self._walk(call.body, scope.on(name))
        elif name in ("scope", "namespace", "controller", "shallow", "with_options"):
            self._walk(call.body, scope.inside(call))
        elif name == "draw":
            self._draw(call, scope)
        elif name == "concern":
            self._concerns[call.own.get(0).text] = call.body
        elif name == "concerns" or name in self._concerns:
            self._include(call, call.arguments if name == "concerns" else [name], scope)
        elif name == "mount":
            self._mount(call, scope)
        elif name not in _NO_ROUTES:
            self._walk(call.body, scope.guarded(*_guards(call)))
            if not call.body or name.startswith(_OF_GEMS):
                self._api.note(call.place, f"the routes that `{name}` adds are not followed")

    def _draw(self, call: Call, scope: Scope) -> None:
        file = posixpath.join(scope.folder, "config/routes", f"{'/'.join(call.arguments)}.rb")
        if file not in self._files:
            self._api.note(call.place, "the file that it draws was not found")
        self._drawn.add(file)
        self._walk(self._files.get(file, ()), scope)

    def _mount(self, call: Call, scope: Scope) -> None:
        application = (call.left if call.right.string else call.own.get(0)).text
        if path := call.text(call.right) if call.right.string else call.option("at"):
            self._mounts[application] = paths.join(scope.path, path)
            self._add(call, ANY, path, application.replace(".", "::"), scope)

    def _resource(self, call: Call, scope: Scope) -> None:
        only, but = call.texts(call.get("only")), call.texts(call.get("except"))
        if call.name == "resource":
            but.append("index")
        edit = call.get("path_names").get("edit").string or "edit"
        for action, method, level in _ACTIONS:
            if (action in only or not call.get("only")) and action not in but:
                target = f"{scope.defaults[0].text}#{action}"
                self._add(call, method, edit if action == "edit" else "", target, scope.on(level))
        self._include(call, call.texts(call.get("concerns")), scope)
        self._walk(call.body, scope)

    def _include(self, call: Call, concerns: list[str], scope: Scope) -> None:
        for name in concerns:
            if name not in self._concerns:
                self._api.note(call.place, f"the concern `{name}` was not found")
            self._walk(self._concerns.get(name, ()), scope)

    def _match(self, call: Call, scope: Scope) -> None:
        via = (
            [_VERBS[call.name]]
            if call.name in _VERBS
            else [_VERBS.get(one, ANY) for one in call.texts(call.get("via"))]
        )
        if call.name == "root":
            scope, given, to = scope.on("collection"), [""], call.own.get(0) or call.get("to")
        else:
            scope = scope.on(call.option("on", "nested"))
            given, to = call.arguments or call.texts(call.left), call.right or call.get("to")
        is_standard = scope.level in ("collection", "member", "new") and _is_standard(call.own.get(0))
        for path in given:
            for method in via or [ANY] if paths.UNKNOWN not in path else ():
                self._add(
                    call, method, call.option("path", "" if is_standard else path), _target(call, path, to), scope
                )

    def _add(self, call: Call, method: str, path: str, target: str, scope: Scope) -> None:
        path = paths.trimmed(scope.path, path).replace("/(/", "(/")
        route = Route(method, path, call.place, "Rails", "" if "#" in target else target, guards=scope.guards)
        controller, _, action = target.rpartition("#")
        if controller and action.isidentifier():
            controller = paths.join("" if controller.startswith("/") else scope.module, controller)[1:]
            defined, guards = self._controllers.action(scope.folder, controller, action)
            route = route._replace(handler=f"{controller}#{action}", defined=defined, guards=scope.guards + guards)
        self._api.routes.append(route)


def _target(call: Call, path: str, to: Expression) -> str:
    """As "controller#action", or else the name of what answers, such as "redirect"."""
    if to and to.kind not in (Kind.TEXT, Kind.JOIN):
        return to.text.replace(".", "::") if to.kind in (Kind.CALL, Kind.NAME) else ""
    action = call.text(to) if to else call.option("action")
    if not action and (found := _SHORTHAND.fullmatch(path)):
        return "#".join(found.groups()).replace("-", "_")
    return action if "#" in action else f"{call.option('controller')}#{action or path.strip('/').replace('-', '_')}"


def _guards(call: Call) -> list[str]:
    """Of `authenticate :user do`, or of `constraints AdminOnly do`."""
    named = [one.text.removesuffix(".new") for one in call.given if one.kind in (Kind.TEXT, Kind.NAME, Kind.CALL)]
    return [" ".join([call.name, *named[:1]])] if is_about_access(call.name) else list(filter(is_about_access, named))


def _engine(blocks: list[Block]) -> str:
    return next((owner.text for block in blocks if (owner := block.match.get("owner")).name == "Engine"), "")


def _is_standard(path: Expression) -> bool:
    """`delete :destroy` adds nothing to a path, while `delete "destroy"` does. A symbol has a colon and no quotes."""
    is_symbol = path.end - path.start == len(path.text) + 1
    return is_symbol and path.text in ("index", "create", "new", "show", "update", "destroy")
