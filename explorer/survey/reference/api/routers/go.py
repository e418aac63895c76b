"""Go's net/http, chi, gin, echo, gorilla/mux and fiber."""

import re
from functools import partial

from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import (
    METHODS,
    Framework,
    for_each,
    new,
    route,
    route_by_method,
    serving,
    use,
)
from explorer.survey.reference.api.routers.tree import Endpoint, Joining, Mount, Router, Standing
from explorer.survey.reference.api.routers.values import Value, routers_in
from explorer.survey.reference.api.routes import ANY
from explorer.survey.rules.matches import Kind

_CAPITALS = [method.upper() for method in METHODS]
_TITLES = [method.title() for method in METHODS]


def _handle(router: Router, call: Call) -> Value:
    """A pattern may start with a method and a host. A router that is given as the handler sees the whole path."""
    pattern, handler = call.text(call.get(0)), call.get(1)
    if routers_in(call.value(handler)):
        call.mount(router, handler, "", call.guards([handler]) if handler.kind == Kind.CALL else ())
        return None
    if any(one.name == "StripPrefix" and "FileServer" not in one.get(1).text for one in handler.walk()):
        call.interpreter.wiring.doubt(router)
    method, _, path = pattern.rpartition(" ")
    added = call.group(router, re.sub(r"^[\w.-]+(?=/)", "", path))
    added.entries.append(Endpoint(method.strip() if method.strip().isalpha() else ANY, call.handler(handler)))
    return added


def _strip_prefix(call: Call) -> Value:
    if not routers_in(call.value(call.get(1))):
        return None
    router = call.router(Standing.EITHER)
    call.mount(router, call.get(1), call.text(call.get(0)))
    return router


def _mount(router: Router, call: Call) -> Value:
    """Only a router of the same framework is told how much of the path is used up."""
    children = routers_in(call.value(call.get(1)))
    sees_all = children and children[0].framework != router.framework
    call.mount(router, call.get(1), "" if sees_all else call.text(call.get(0)))
    return router


def _group(router: Router, call: Call) -> Value:
    """`Group(prefix, middleware...)`."""
    return call.group(router, call.text(call.get(0)), call.guards(call.arguments[1:]))


def _within(router: Router, call: Call) -> Value:
    """`Route(prefix, func(r) {...})`, or the same without a prefix."""
    has_prefix = call.written.name == "Route"
    group = call.group(router, call.text(call.get(0)) if has_prefix else "")
    call.follow(call.get(int(has_prefix)), group)
    return group


def _gorilla_methods(router: Router, call: Call) -> Value:
    """It narrows a route, before or after its handler is given."""
    methods = [method for argument in call.arguments for method in call.methods(argument)]
    endpoints = [entry for entry in router.entries if isinstance(entry, Endpoint)]
    if endpoints:
        router.entries = [Endpoint(method, endpoints[0].handler) for method in methods]
        return router
    group = call.group(router)
    group.options["methods"] = methods
    return group


def _gorilla_path(router: Router, call: Call) -> Value:
    group = call.group(router, call.text(call.get(0)))
    group.options = router.options | {"parent": router}
    return group


def _gorilla_handler(router: Router, call: Call) -> Value:
    parent, methods = router.options.get("parent"), router.options.get("methods")
    if (children := routers_in(call.value(call.get(0)))) and isinstance(parent, Router):
        call.interpreter.wiring.mount(parent, Mount(children[0]))
    else:
        router.entries += [
            Endpoint(one, call.handler(call.get(0))) for one in (methods if isinstance(methods, list) else [ANY])
        ]
    return router


_HANDLE = dict.fromkeys(("Handle", "HandleFunc"), _handle)

NET_HTTP = Framework(
    "net/http",
    "go",
    "net/http",
    makers={
        **dict.fromkeys(("http.NewServeMux", "http.ServeMux"), new(Standing.EITHER)),
        **dict.fromkeys(("http.Handle", "http.HandleFunc"), lambda call: _handle(call.router(Standing.APP), call)),
        **dict.fromkeys(("http.ListenAndServe", "http.ListenAndServeTLS", "http.Serve", "http.Server"), serving),
        "http.StripPrefix": _strip_prefix,
    },
    verbs=_HANDLE,
    types={"http.ServeMux": Standing.EITHER},
)
CHI = Framework(
    "chi",
    "go",
    r"github\.com/go-chi/chi(/v\d+)?",
    makers=dict.fromkeys(("chi.NewRouter", "chi.NewMux"), new(Standing.EITHER)),
    verbs={
        **for_each(_TITLES, route),
        **_HANDLE,
        **dict.fromkeys(("Method", "MethodFunc"), route_by_method()),
        "Route": _within,
        "Group": _within,
        "Mount": _mount,
        "Use": use,
        "With": lambda router, call: call.group(router, "", call.guards(call.arguments)),
    },
    types=dict.fromkeys(("chi.Router", "chi.Mux"), Standing.EITHER),
    joining=Joining.TRIMMED,
)
GIN = Framework(
    "gin",
    "go",
    r"github\.com/gin-gonic/gin",
    makers=dict.fromkeys(("gin.New", "gin.Default"), new(Standing.APP)),
    verbs={
        **for_each(_CAPITALS, route),
        "Any": route(),
        "Handle": route_by_method(),
        "Match": route_by_method(),
        "Group": _group,
        "Use": use,
    },
    types={
        "gin.Engine": Standing.APP,
        **dict.fromkeys(("gin.RouterGroup", "gin.IRouter", "gin.IRoutes"), Standing.EITHER),
    },
)
ECHO = Framework(
    "echo",
    "go",
    r"github\.com/labstack/echo(/v\d+)?",
    makers={"echo.New": new(Standing.APP)},
    verbs={
        **for_each(_CAPITALS, partial(route, handler_at=0)),
        **dict.fromkeys(("Add", "Match"), route_by_method(handler_at=0)),
        "Any": route(handler_at=0),
        "Group": _group,
        "Use": use,
    },
    types={"echo.Echo": Standing.APP, "echo.Group": Standing.EITHER},
    joining=Joining.AS_WRITTEN,
)
GORILLA = Framework(
    "gorilla/mux",
    "go",
    r"github\.com/gorilla/mux",
    makers={"mux.NewRouter": new(Standing.EITHER)},
    verbs={
        **_HANDLE,
        **dict.fromkeys(("Path", "PathPrefix"), _gorilla_path),
        **dict.fromkeys(("Handler", "HandlerFunc"), _gorilla_handler),
        "Methods": _gorilla_methods,
        "Use": use,
        "NewRoute": lambda router, call: call.group(router),
    },
    types={"mux.Router": Standing.EITHER},
)
FIBER = Framework(
    "fiber",
    "go",
    r"github\.com/gofiber/fiber(/v\d+)?",
    makers={"fiber.New": new(Standing.EITHER)},
    verbs={**for_each(_TITLES, route), "All": route(), "Group": _group, "Route": _within, "Mount": _mount},
    types=dict.fromkeys(("fiber.App", "fiber.Router"), Standing.EITHER),
    joining=Joining.TRIMMED,
)
