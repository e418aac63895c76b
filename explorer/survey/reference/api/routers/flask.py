"""Flask's apps and blueprints, and the resources of Flask-RESTful and Flask-RESTX."""

from explorer.survey.reference.api.routers import handlers
from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import METHODS, Framework, Verb, for_each, new
from explorer.survey.reference.api.routers.tree import Endpoint, Mount, Router, Standing
from explorer.survey.reference.api.routers.values import Value
from explorer.survey.reference.api.routers.views import View, function_endpoints
from explorer.survey.rules.matches import Expression, Kind


def _route(method: str = "get") -> Verb:
    def add(router: Router, call: Call) -> Value:
        if call.decorated and call.decorated.block.match.kind == "class":
            _add_resource(router, call, Expression(Kind.NAME, call.decorated.name), call.arguments)
        elif call.decorated:
            call.add(router, call.get(0, "rule"), _methods(call) or [method], handlers.decorated(call.decorated))
        return None

    return add


def _add_url_rule(router: Router, call: Call) -> Value:
    view, path, methods = call.get(2, "view_func"), call.get(0, "rule"), _methods(call)
    if view.kind == Kind.NAME and (bound := call.definition(view)) and bound.value.name == "as_view":
        view = bound.value
    if view.name == "as_view":
        _add_resource(router, call, Expression(Kind.NAME, view.owner), [path])
    elif view:
        call.add(router, path, methods or ["get"], function_endpoints(call, view)[0].handler)
    return None


def _add_resource(router: Router, call: Call, resource: Expression, paths: list[Expression]) -> None:
    view, allowed = View(call, resource), [method.lower() for method in _methods(call)]
    endpoints = [endpoint for endpoint in view.endpoints() if not allowed or endpoint.method in allowed]
    stated = allowed or [one.text for one in view.attribute("methods").each] or ["get"]
    for path in paths:
        call.group(router, call.text(path)).entries += endpoints or [Endpoint(one, view.whole()) for one in stated]


def _methods(call: Call) -> list[str]:
    return call.methods(call.get("methods")) if call.get("methods") else []


def _register(router: Router, call: Call) -> Value:
    prefix = call.get("url_prefix", "path", 1)
    call.mount(
        router, call.get(0, "blueprint", "ns"), call.text(prefix), replaces=bool(prefix) and prefix.text != "None"
    )
    return None


def _api(call: Call) -> Value:
    api = call.router(prefix=call.text(call.get("prefix")))
    _init_app(api, call)
    return api


def _init_app(api: Router, call: Call) -> Value:
    if isinstance(app := call.value(call.get(0, "app")), Router):
        call.interpreter.wiring.mount(app, Mount(api))
    return None


def _namespace_path(call: Call) -> str:
    return call.text(call.get("path") or call.get(0, "name"))


FLASK = Framework(
    "Flask",
    "python",
    r"(flask|quart|flask_restful|flask_restx|flask_restplus|flask_smorest|apiflask)(\..+)?",
    makers={
        **dict.fromkeys(("Flask", "Quart", "APIFlask"), new(Standing.APP)),
        "Blueprint": lambda call: call.router(prefix=call.text(call.get("url_prefix"))),
        "Namespace": lambda call: call.router(prefix=_namespace_path(call)),
        "Api": _api,
    },
    verbs={
        **for_each(METHODS, _route),
        "route": _route(),
        "add_url_rule": _add_url_rule,
        "add_resource": lambda router, call: _add_resource(router, call, call.get(0), call.arguments[1:]),
        **dict.fromkeys(("register_blueprint", "add_namespace"), _register),
        "namespace": lambda router, call: call.group(router, _namespace_path(call)),
        "init_app": _init_app,
    },
    types={"Flask": Standing.APP, "Blueprint": Standing.PART},
)
