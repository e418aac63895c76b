"""The minimal APIs of ASP.NET Core."""

from explorer.survey.reference.api.routers.calls import Call
from explorer.survey.reference.api.routers.framework import Framework, Verb, for_each, new
from explorer.survey.reference.api.routers.handlers import label
from explorer.survey.reference.api.routers.tree import Joining, Router, Standing
from explorer.survey.reference.api.routers.values import Value
from explorer.survey.rules.matches import Kind

_ATTRIBUTES = ("Authorize", "AllowAnonymous")


def _map(method: str = "") -> Verb:
    def add(router: Router, call: Call) -> Value:
        written = call.get("handler", -1)
        handler = call.handler(written)
        function = call.function(written)
        stated = [label(one) for one in function.block.decorators if one.name in _ATTRIBUTES] if function else []
        methods = [method] if method else call.methods(call.get(1))
        return call.add(router, call.get("pattern", 0), methods, handler._replace(guards=tuple(stated)))

    return add


def _guard(router: Router, call: Call) -> Value:
    router.guards += (label(call.written._replace(text=call.written.name)),)
    return router


def _use_endpoints(router: Router, call: Call) -> Value:
    if call.get(0).kind == Kind.FUNCTION:
        call.follow(call.get(0), router)
    return router


MINIMAL_APIS = Framework(
    "ASP.NET Core",
    "csharp",
    "",  # its namespaces are imported implicitly
    makers=dict.fromkeys(
        ("WebApplication.CreateBuilder", "WebApplication.CreateSlimBuilder", "WebApplication.Create"), new(Standing.APP)
    ),
    verbs={
        **for_each(("MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete"), _map),
        **dict.fromkeys(("RequireAuthorization", "AllowAnonymous"), _guard),
        "MapMethods": _map(),
        "MapGroup": lambda router, call: call.group(router, call.text(call.get(0))),
        "NewVersionedApi": lambda router, call: call.group(router),
        "UseEndpoints": _use_endpoints,
    },
    types={
        **dict.fromkeys(("WebApplication", "IApplicationBuilder"), Standing.APP),
        "IEndpointRouteBuilder": Standing.EITHER,
        "RouteGroupBuilder": Standing.PART,
    },
    joining=Joining.TRIMMED,
)
