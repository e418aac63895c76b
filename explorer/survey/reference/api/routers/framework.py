"""How a framework is declared, and the verbs that several of them share."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from explorer.survey.reference.api import routes
from explorer.survey.reference.api.routers.tree import Joining, Middleware, Router, Standing
from explorer.survey.reference.api.routers.values import Value, routers_in
from explorer.survey.reference.api.routes import ANY

if TYPE_CHECKING:
    from explorer.survey.reference.api.routers.calls import Call

METHODS = tuple(method.lower() for method in routes.METHODS)

Maker = Callable[["Call"], Value]
Verb = Callable[[Router, "Call"], Value]


class Framework(NamedTuple):
    name: str
    family: str  # of languages
    package: str  # a regular expression. Makers and types count only in a file that imports what it matches
    makers: Mapping[str, Maker]  # the functions and constructors that make a router, by their whole or last name
    verbs: Mapping[str, Verb]  # the methods of a router. Any other gives the router back
    types: Mapping[str, Standing] = {}  # of the parameters that take a router
    joining: Joining = Joining.WITH_SLASH
    wrapped: tuple[str, ...] = ()  # makers that also count when a file imports them from one of the repo's own


def new(standing: Standing) -> Maker:
    return lambda call: call.router(standing)


def route(method: str = ANY, handler_at: int = -1) -> Verb:
    """`get(path, handler)`, where all other arguments are middleware."""

    def add(router: Router, call: "Call") -> Value:
        if len(call.arguments) > 1:
            path, *rest = call.arguments
            handler = rest.pop(handler_at)
            call.add(router, path, [method], call.handler(handler, rest))
        return router

    return add


def route_by_method(handler_at: int = -1) -> Verb:
    """`on(methods, path, handler)`."""

    def add(router: Router, call: "Call") -> Value:
        if len(call.arguments) > 2:
            methods, path, *rest = call.arguments
            handler = rest.pop(handler_at)
            call.add(router, path, call.methods(methods), call.handler(handler, rest))
        return router

    return add


def use(router: Router, call: "Call") -> Value:
    router.entries.append(Middleware(call.guards(call.arguments)))
    return router


def mount(router: Router, call: "Call") -> Value:
    """`mount(prefix, router)`."""
    call.mount(router, call.get(1), call.text(call.get(0)))
    return router


def serve(router: Router, call: "Call") -> Value:
    router.standing = Standing.APP if router.standing is Standing.EITHER else router.standing
    return None


def serving(call: "Call") -> Value:
    """A function that serves the router that it is given."""
    for argument in (call.get("fetch"), *call.written.items):
        for router in routers_in(call.value(argument)):
            serve(router, call)
    return None


def for_each(names: Sequence[str], verb: Callable[[str], Verb]) -> dict[str, Verb]:
    """A verb for each name, which ends in its HTTP method."""
    return {name: verb(re.sub("^Map", "", name)) for name in names}
