"""Routers that are mounted on one another, and the full routes that they come to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from explorer.survey.reference.api.paths import join
from explorer.survey.reference.api.routes import ANY, Api, Route
from explorer.survey.reference.code import Place, Unresolved

MAX_VISITS = 200_000
MAX_NESTING = 100
#: Among guards, these cancel the ones before them.
_WAIVERS = ("AllowAnonymous",)


class Standing(Enum):
    """What a router is if nothing is seen to mount it."""

    APP = auto()  # it is served as it is
    PART = auto()  # it must be mounted somewhere
    EITHER = auto()  # an app, unless it may be what a mount that was not followed takes


class Handler(NamedTuple):
    name: str = ""
    defined: Place | None = None
    guards: tuple[str, ...] = ()


class Endpoint(NamedTuple):
    method: str
    handler: Handler


class Mount(NamedTuple):
    child: "Router"
    prefix: str | None = ""  # None if it is worked out at run time
    guards: tuple[str, ...] = ()
    replaces_prefix: bool = False


class Middleware(NamedTuple):
    """It guards what is added to the router after it, at or below a path."""

    guards: tuple[str, ...]
    below: str = ""


@dataclass(eq=False)
class Router:
    """A single route is one too: its path is the prefix, and it holds an endpoint for each method."""

    framework: str
    at: Place
    standing: Standing = Standing.PART
    prefix: str | None = ""
    guards: tuple[str, ...] = ()
    entries: list[Endpoint | Mount | Middleware] = field(default_factory=list)
    #: The arguments that it was made with, for the conventions that depend on them.
    options: dict[str, object] = field(default_factory=dict)
    #: Its path ends without a slash even if it is added as "/" to a router with a prefix.
    trims_slash: bool = False


class _Trail(NamedTuple):
    routers: tuple[Router, ...] = ()
    parts: tuple[str, ...] = ()
    middleware: tuple[Middleware, ...] = ()


class Tree:
    def __init__(self, routers: Sequence[Router], doubts: Sequence[Router]) -> None:
        """Each of `doubts` was joined to something that could not be followed."""
        self._routers, self._doubts = routers, doubts
        self._reached: set[Router] = set()
        self._routes: dict[tuple[str, str, Place], Route] = {}
        self._unresolved: dict[Unresolved, None] = {}
        self._visits = 0

    def api(self) -> Api:
        mounted = {entry.child for router in self._routers for entry in router.entries if isinstance(entry, Mount)}
        tops = [router for router in self._routers if router not in mounted]
        for router in tops:
            if self._is_served(router):
                self._visit(router, router.prefix, _Trail())
        for router in tops:
            if router not in self._reached:
                self._give_up(router, router.at, "where its router is mounted was not found")
        return Api(list(self._routes.values()), list(self._unresolved))

    def _is_served(self, router: Router) -> bool:
        if router.standing is not Standing.EITHER:
            return router.standing is Standing.APP
        doubts = {doubt for doubt in self._doubts if doubt.framework == router.framework}
        return not doubts or not doubts.isdisjoint(_below(router))

    def _visit(self, router: Router, prefix: str | None, trail: _Trail) -> None:
        self._visits += 1
        if router in trail.routers:
            return
        if self._visits > MAX_VISITS or len(trail.routers) > MAX_NESTING:
            self._unresolved[Unresolved(trail.routers[0].at, "it has too many routers to follow them all")] = None
            return
        if prefix is None:
            self._give_up(router, router.at, "its path is worked out at run time")
            return
        self._reached.add(router)
        parts = (*trail.parts, "" if router.trims_slash and prefix == "/" else prefix)
        trail = _Trail((*trail.routers, router), parts, (*trail.middleware, Middleware(router.guards)))
        for entry in router.entries:
            if isinstance(entry, Endpoint):
                self._add(router, entry, trail)
            elif isinstance(entry, Middleware):
                below = join(*parts, entry.below) if entry.below else ""
                trail = trail._replace(middleware=(*trail.middleware, Middleware(entry.guards, below)))
            elif entry.prefix is None:
                self._give_up(entry.child, entry.child.at, "the prefix that it is mounted at is worked out at run time")
            else:
                inner = _Trail(trail.routers, (*parts, entry.prefix), (*trail.middleware, Middleware(entry.guards)))
                self._visit(entry.child, "" if entry.replaces_prefix else entry.child.prefix, inner)

    def _add(self, router: Router, endpoint: Endpoint, trail: _Trail) -> None:
        name, defined, own = endpoint.handler
        # Django puts nothing between the parts of a path.
        path = join("".join(trail.parts)) if router.framework == "Django" else join(*trail.parts)
        stated = [guard for one in trail.middleware if _covers(one.below, path) for guard in one.guards] + list(own)
        guards = tuple(dict.fromkeys([guard for guard in stated if guard in _WAIVERS] or stated))
        method = endpoint.method.upper() or ANY
        route = Route(method, path, router.at, router.framework, name, defined, guards)
        self._routes.setdefault((method, path, router.at), route)

    def _give_up(self, router: Router, at: Place, why: str) -> None:
        lost = [one for one in _below(router) if one not in self._reached]
        if any(isinstance(entry, Endpoint) for one in lost for entry in one.entries):
            self._unresolved[Unresolved(at, why)] = None


def _below(router: Router) -> Iterable[Router]:
    found, waiting = {router}, [router]
    while waiting:
        children = {entry.child for entry in waiting.pop().entries if isinstance(entry, Mount)} - found
        found |= children
        waiting += children
    return found


def _covers(below: str, path: str) -> bool:
    """A `below` that ends in a star covers all under it, and any other only itself."""
    if below.endswith("*"):
        return f"{path}/".startswith(below.removesuffix("*"))
    return below in ("", path)
