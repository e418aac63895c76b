"""Django's lists of URL patterns, and the routers of its REST framework."""

import re
from typing import TYPE_CHECKING

from explorer.survey.code.bindings import Binding
from explorer.survey.reference.api.paths import UNKNOWN
from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import Framework
from explorer.survey.reference.api.routers.patterns import readable
from explorer.survey.reference.api.routers.tree import Endpoint, Handler, Joining, Mount, Router, Standing
from explorer.survey.reference.api.routers.values import Value, routers_in
from explorer.survey.reference.api.routers.views import View, decorator_guards, function_endpoints
from explorer.survey.reference.api.routes import ANY
from explorer.survey.reference.code import Place
from explorer.survey.rules.matches import Expression, Kind

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.interpreter import Interpreter

_LIST_ACTIONS = {"get": "list", "post": "create"}
_DETAIL_ACTIONS = {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"}


def serve_root(interpreter: "Interpreter") -> None:
    """The patterns that ROOT_URLCONF names are served. Without that setting, those are that nothing includes."""
    modules = [interpreter.module(path) for path in interpreter.catalogue.paths]
    named = [_patterns(interpreter, one.path, one.variables.get("ROOT_URLCONF")) for one in modules]
    if served := [router for patterns in named for router in routers_in(patterns)]:
        root = interpreter.wiring.router(DJANGO, Place(served[0].at.path, 1), Standing.APP)
        root.entries += map(Mount, served)
        return
    for module in modules:
        for router in routers_in(module.variables.get("urlpatterns")):
            router.standing = Standing.APP


def _patterns(interpreter: "Interpreter", path: str, module: Value) -> Value:
    """Of a module or its dotted name. Any other value stands for itself."""
    if isinstance(module, str):
        found = interpreter.code.graph.resolver.resolve("python", path, module)
        module = Binding(found) if found else None
    return interpreter.lookup.member(module, "urlpatterns") if isinstance(module, Binding) else module


def _path(call: Call) -> Value:
    text, view = call.text(call.get(0, "route")), call.get(1, "view")
    if not view:
        return None
    router = call.router(Standing.SPARE, text if call.written.name == "path" else readable(text))
    if routers_in(call.value(view)):
        call.mount(router, view, "")
    elif view.name in ("include", "urls") and not call.function(view):  # the routes of another package
        router.prefix += "*"
        router.entries.append(Endpoint(ANY, Handler(view.get(0).text if view.name == "include" else view.text)))
    else:
        router.entries += _endpoints(call, view)
    return router


def _include(call: Call) -> Value:
    included = call.value(call.get(0, "arg"))
    if isinstance(included, list) and len(included) == 2 and isinstance(included[1], str):  # with an app's name
        included = included[0]
    return _patterns(call.interpreter, call.frame.path, included)


def _endpoints(call: Call, view: Expression) -> list[Endpoint]:
    wrappers = []
    while view.kind == Kind.CALL and view.name != "as_view" and view.get(0).kind in (Kind.CALL, Kind.NAME):
        wrappers.append(view.on or view)
        view = view.get(0)
    is_class = view.kind == Kind.CALL and (view.name == "as_view" or view.name[:1].isupper())
    if not is_class:
        return function_endpoints(call, view, wrappers)
    found = View(call, view._replace(kind=Kind.NAME, text=view.owner) if view.name == "as_view" else view)
    endpoints = found.endpoints({one.key: one.text for one in view.get(0).items if one.key})
    guards = decorator_guards(wrappers)
    return [
        Endpoint(method, handler._replace(guards=guards + handler.guards))
        for method, handler in endpoints or [Endpoint(ANY, found.whole())]
    ]


def _in_each_language(call: Call) -> Value:
    router = call.router(prefix="" if call.get("prefix_default_language").is_false else "<language>/")
    for child in (child for one in call.arguments for child in routers_in(call.value(one))):
        call.interpreter.wiring.mount(router, Mount(child))
    return [router]


def _new_router(call: Call) -> Value:
    parent = call.value(call.get(0, "parent_router"))
    if isinstance(parent, Router):  # of drf-nested-routers
        under = call.text(call.get(1, "parent_prefix"))
        key, lookup = parent.options.get(under, UNKNOWN), call.text(call.get("lookup"))
        router = call.router(prefix=f"{parent.prefix}{under}/<{lookup or 'nested_1'}_{key}>/")
    else:
        router = call.router()
    router.options["/"] = "" if call.get("trailing_slash").is_false else "/"
    return router


def _register(router: Router, call: Call) -> Value:
    text, view = call.text(call.get(0, "prefix")), View(call, call.get(1, "viewset"))
    key = (view.attribute("lookup_url_kwarg") or view.attribute("lookup_field")).string or "pk"
    router.options[text] = key
    group = call.group(router, readable(text))

    def add(is_detail: bool, tail: str, endpoints: list[Endpoint]) -> None:
        path = "/".join(filter(None, [f"<{key}>" * is_detail, tail]))
        call.group(group, path + str(router.options.get("/", "/")) if path or text else "").entries += endpoints

    add(False, "", view.endpoints(_LIST_ACTIONS))
    add(True, "", view.endpoints(_DETAIL_ACTIONS))
    for name, action in _actions(call, view).items():
        handler = view.handler(name, action.get("permission_classes"))
        methods = [one.name for one in action.get("methods", 0).each] or ["get"]
        endpoints = [Endpoint(method, handler) for method in methods if handler and view.allows(method)]
        tail = readable(action.get("url_path").string or name)
        add(action.get("detail", 1).is_true or action.name == "detail_route", tail, endpoints)
    if not any(mount.child.entries for mount in group.entries if isinstance(mount, Mount)):
        call.give_up("the actions of its view set were not found")
    return None


def _actions(call: Call, view: View) -> dict[str, Expression]:
    """The decorator of each extra action, by the name of its method."""
    blocks = filter(None, map(call.interpreter.files.block_of, reversed(view.classes)))
    return {
        method.name: decorator
        for block in blocks
        for method in block.definitions
        for decorator in method.decorators
        if re.fullmatch("action|detail_route|list_route", decorator.name)
    }


DJANGO = Framework(
    "Django",
    "python",
    r"django\.(urls|conf\.urls)(\..+)?|rest_framework\.urlpatterns",
    makers={
        **dict.fromkeys(("path", "re_path", "url"), _path),
        "include": _include,
        "i18n_patterns": _in_each_language,
        "format_suffix_patterns": lambda call: call.value(call.get(0)),
    },
    verbs={},
    joining=Joining.AS_WRITTEN,
)
REST_FRAMEWORK = Framework(
    "Django REST framework",
    "python",
    r"rest_framework\w*(\.routers)?",
    makers=dict.fromkeys(("DefaultRouter", "SimpleRouter", "NestedDefaultRouter", "NestedSimpleRouter"), _new_router),
    verbs={"register": _register},
)
