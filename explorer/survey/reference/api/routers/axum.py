"""axum's routers."""

from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import METHODS, Framework, mount, new, serving
from explorer.survey.reference.api.routers.tree import Endpoint, Joining, Mount, Router, Standing
from explorer.survey.reference.api.routers.values import Value

_LAYERS = ("layer", "route_layer")


def _route(router: Router, call: Call) -> Value:
    """`route(path, get(show).post(create))`. A layer guards the methods before it."""
    links = call.get(1).chain
    endpoints = []
    for at, link in enumerate(links):
        method = link.name.removesuffix("_service")
        if method in (*METHODS, "any"):
            layers = [one for later in links[at:] if later.name in _LAYERS for one in later.items]
            endpoints.append(Endpoint(method, call.handler(link.get(0), layers)))
    if not endpoints:
        call.give_up("its methods are worked out at run time")
    call.group(router, call.text(call.get(0))).entries += endpoints
    return router


def _merge(router: Router, call: Call) -> Value:
    call.mount(router, call.get(0), "")
    return router


def _layer(router: Router, call: Call) -> Value:
    """It guards the routes that were added before it."""
    if guards := call.guards(link for argument in call.arguments for link in argument.chain):
        inner = call.router()
        inner.entries, router.entries = router.entries, [Mount(inner, "", guards)]
    return router


AXUM = Framework(
    "axum",
    "rust",
    r"axum(::.+)?",
    makers={
        **dict.fromkeys(("Router.new", "axum.Router.new", "Router.default"), new(Standing.EITHER)),
        "axum.serve": serving,
    },
    verbs={"route": _route, "nest": mount, "merge": _merge, **dict.fromkeys(_LAYERS, _layer)},
    types={"Router": Standing.EITHER},
    joining=Joining.TRIMMED,
)
