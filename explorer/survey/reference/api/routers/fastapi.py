"""FastAPI's apps and routers. A dependency is a guard if its name says so."""

import re
from collections.abc import Iterable

from explorer.survey.reference.api.guards import is_guard
from explorer.survey.reference.api.paths import UNKNOWN
from explorer.survey.reference.api.routers import handlers
from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import METHODS, Framework, Maker, Verb, for_each
from explorer.survey.reference.api.routers.tree import Handler, Joining, Router, Standing
from explorer.survey.reference.api.routers.values import Function, Value, routers_in
from explorer.survey.rules.matches import NOTHING, Expression, Kind

_DEPENDENCY = re.compile(r"\b(Depends|Security)\( ?([\w.]+)")


def _new(standing: Standing) -> Maker:
    def make(call: Call) -> Value:
        inherited = _call_of_base(call)
        fixed = inherited.get("prefix")
        is_passed_on = fixed.text == "prefix" or not fixed
        router = call.router(standing, call.text(call.get("prefix")) if is_passed_on else fixed.string or UNKNOWN)
        router.guards = _guards([inherited.get("dependencies"), call.get("dependencies")])
        return router

    return make


def _call_of_base(call: Call) -> Expression:
    """The `super().__init__(...)` of a router's class that the repo defines."""
    own = call.definition(call.written)
    constructor = call.interpreter.code.names.member(own, "__init__") if own else None
    block = call.interpreter.files.block_of(constructor) if constructor else None
    return next((one for one in block.calls if one.name == "__init__"), NOTHING) if block else NOTHING


def _route(method: str = "") -> Verb:
    def add(router: Router, call: Call) -> Value:
        given = call.get(1, "endpoint")
        if call.decorated or given:
            handler = _decorated(call, call.decorated) if call.decorated else call.handler(given)
            handler = handler._replace(guards=_guards([call.get("dependencies")]) + handler.guards)
            methods = call.methods(call.get("methods")) if call.get("methods") else [method or "get"]
            call.add(router, call.get(0, "path"), methods, handler)
        return None

    return add


def _decorated(call: Call, function: Function) -> Handler:
    handler = handlers.decorated(function)
    guards = list(handler.guards)
    for _, typed, default in function.block.parameters:
        alias = call.interpreter.code.names.lookup(call.frame.path, typed) if re.fullmatch(r"[\w.]+", typed) else None
        guards += _guards([default, alias.value] if alias else [default])
        guards += [name for kind, name in _DEPENDENCY.findall(typed) if kind == "Security" or is_guard(name)]
    return handler._replace(guards=tuple(guards))


def _guards(written: Iterable[Expression]) -> tuple[str, ...]:
    calls = [one for whole in written for one in whole.walk() if one.kind == Kind.CALL and one.get(0)]
    return tuple(
        handlers.label(one.get(0))
        for one in calls
        if one.name == "Security" or (one.name == "Depends" and is_guard(one.get(0).text))
    )


def _include(router: Router, call: Call) -> Value:
    call.mount(router, call.get(0, "router"), call.text(call.get("prefix")), _guards([call.get("dependencies")]))
    return None


def _mount(router: Router, call: Call) -> Value:
    if routers_in(call.value(app := call.get(1, "app"))):  # and not static files
        call.mount(router, app, call.text(call.get(0, "path")))
    return None


FASTAPI = Framework(
    "FastAPI",
    "python",
    r"fastapi(\..+)?",
    makers={"FastAPI": _new(Standing.APP), "APIRouter": _new(Standing.PART)},
    verbs={
        **for_each(METHODS, _route),
        **dict.fromkeys(("api_route", "add_api_route", "route", "add_route"), _route()),
        **dict.fromkeys(("websocket", "add_api_websocket_route"), _route("get")),
        "include_router": _include,
        "mount": _mount,
    },
    types={"FastAPI": Standing.APP, "APIRouter": Standing.PART},
    joining=Joining.AS_WRITTEN,
    wrapped=("APIRouter",),
)
