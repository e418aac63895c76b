"""Express and Hono."""

from explorer.survey.reference.api.guards import is_guard
from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import (
    METHODS,
    Framework,
    Verb,
    for_each,
    mount,
    new,
    route,
    route_by_method,
    serve,
    serving,
)
from explorer.survey.reference.api.routers.tree import Endpoint, Joining, Middleware, Router, Standing
from explorer.survey.reference.api.routers.values import Value, routers_in
from explorer.survey.reference.api.routes import ANY
from explorer.survey.rules.matches import NOTHING, Expression, Kind


def _express_route(method: str) -> Verb:
    def add(router: Router, call: Call) -> Value:
        if not router.options.get("is_route"):
            return route(method)(router, call)
        if call.arguments and method == ANY and is_guard(call.get(-1).text):
            router.entries.append(Middleware(call.guards(call.arguments)))
        elif call.arguments:
            router.entries.append(Endpoint(method, call.handler(call.get(-1), call.arguments[:-1])))
        return router

    return add


def _express_path(router: Router, call: Call) -> Value:
    """`route(path)`, to which each method is then added."""
    added = call.group(router, call.text(call.get(0)))
    added.options["is_route"] = True
    return added


def _express_use(router: Router, call: Call) -> Value:
    path, rest = _path_and_rest(call)
    children = [one for one in rest if routers_in(call.value(one))]
    guards = call.guards(one for one in rest if one not in children)
    for prefix in call.texts(path) if path else [""]:
        for child in children:
            call.mount(router, child, prefix, guards)
        if not children:
            router.entries.append(Middleware(guards, f"{prefix}/*" if prefix else ""))
    if path and rest and not children and rest[-1].kind == Kind.NAME and call.value(rest[-1]) is None:
        call.interpreter.wiring.doubt(router, call.text(path))
    return router


def _path_and_rest(call: Call) -> tuple[Expression, list[Expression]]:
    """The path of `use` is optional. A first argument that is not known may be one, unless it is clearly middleware."""
    first, *rest = call.arguments or [NOTHING]
    value = call.value(first)
    if isinstance(value, str) or (isinstance(value, list) and value and isinstance(value[0], str)):
        return first, rest
    defined = call.definition(first) if value is None and rest else None
    is_made = first.kind == Kind.CALL or (defined and defined.value.kind == Kind.CALL)
    is_middleware = value is not None or is_guard(first.text) or (is_made and "path" not in first.text.lower())
    return (first, rest) if rest and not is_middleware else (NOTHING, call.arguments)


def _hono_route(method: str) -> Verb:
    def add(router: Router, call: Call) -> Value:
        """Without a path, it takes that of the route before it."""
        path, rest = _path_and_rest(call)
        path = path or next((link.get(0) for link in reversed(call.written.chain) if link.get(0).string), NOTHING)
        if rest:
            call.add(router, path, [method], call.handler(rest[-1], rest[:-1]))
        return router

    return add


def _hono_use(router: Router, call: Call) -> Value:
    path, rest = _path_and_rest(call)
    router.entries.append(Middleware(call.guards(rest), call.text(path)))
    return router


def _hono_base(router: Router, call: Call) -> Value:
    """It gives a router that shares its routes with the one that it was taken from."""
    if router.entries or not call.written.on:
        return call.group(router, call.text(call.get(0)))
    return call.router(router.standing, call.text(call.get(0)))


def _hono_openapi(router: Router, call: Call) -> Value:
    """The route is described by an object, which is written in place or given a name."""
    described = call.value(call.get(0))
    method, path = (described.get("method"), described.get("path")) if isinstance(described, dict) else (None, None)
    if isinstance(method, str) and isinstance(path, str):
        call.group(router, path).entries.append(Endpoint(method, call.handler(call.get(1))))
    else:
        call.give_up("its method and path are worked out at run time")
    return router


EXPRESS = Framework(
    "Express",
    "javascript",
    "express|express-promise-router",
    makers={"express": new(Standing.EITHER), "Router": new(Standing.PART), "PromiseRouter": new(Standing.PART)},
    verbs={
        **for_each(METHODS, _express_route),
        "all": _express_route(ANY),
        "route": _express_path,
        "use": _express_use,
        "listen": serve,
    },
    types={
        **dict.fromkeys(("Express", "Application", "express.Express", "express.Application"), Standing.EITHER),
        **dict.fromkeys(("Router", "express.Router"), Standing.PART),
    },
    joining=Joining.TRIMMED,
)
HONO = Framework(
    "Hono",
    "javascript",
    r"hono(/.+)?|@hono/.+|(jsr:@hono/|npm:)hono.*",
    makers={
        **dict.fromkeys(("Hono", "OpenAPIHono"), new(Standing.EITHER)),
        "serve": serving,
        "createRoute": lambda call: call.value(call.get(0)),
    },
    verbs={
        **for_each(METHODS, _hono_route),
        "all": _hono_route(ANY),
        "on": route_by_method(),
        "openapi": _hono_openapi,
        "route": mount,
        "basePath": _hono_base,
        "use": _hono_use,
    },
    types=dict.fromkeys(("Hono", "OpenAPIHono"), Standing.EITHER),
    joining=Joining.TRIMMED,
)
