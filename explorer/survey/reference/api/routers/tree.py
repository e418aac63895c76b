"""Routers that are mounted on one another, and the full routes that they come to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from explorer.survey.reference.api.paths import UNKNOWN, join
from explorer.survey.reference.api.routes import Api, Route
from explorer.survey.reference.code import Place

MAX_VISITS = 200_000
MAX_NESTING = 100
#: Among guards, these cancel the ones before them.
_WAIVERS = ("AllowAnonymous",)


class Standing(Enum):
    """What a router is if nothing is seen to mount it."""

    APP = auto()  # it is served as it is
    PART = auto()  # it is mounted somewhere that was not found
    SPARE = auto()  # it may well be served nowhere
    EITHER = auto()  # an app, unless it may be what a mount that was not followed takes


class Joining(Enum):
    """How a framework puts a prefix and a path together."""

    WITH_SLASH = auto()  # "/a" and "b" give "/a/b", and "/a" and "/" give "/a/"
    TRIMMED = auto()  # "/a" and "/" give "/a"
    AS_WRITTEN = auto()  # "/a" and "b" give "/ab"


class Handler(NamedTuple):
    name: str = ""
    defined: Place | None = None
    guards: tuple[str, ...] = ()


class Endpoint(NamedTuple):
    method: str
    handler: Handler


class Mount(NamedTuple):
    child: "Router"
    prefix: str = ""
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
    prefix: str = ""
    guards: tuple[str, ...] = ()
    entries: list[Endpoint | Mount | Middleware] = field(default_factory=list)
    #: The arguments that it was made with, for the conventions that depend on them.
    options: dict[str, object] = field(default_factory=dict)
    joining: Joining = Joining.WITH_SLASH


class _Trail(NamedTuple):
    routers: tuple[Router, ...] = ()
    parts: tuple[str, ...] = ()
    middleware: tuple[Middleware, ...] = ()

    def then(self, part: str, guards: tuple[str, ...]) -> "_Trail":
        return _Trail(self.routers, (*self.parts, part), (*self.middleware, Middleware(guards)))


class Tree:
    def __init__(self, routers: Sequence[Router], doubts: Mapping[Router, str]) -> None:
        """Each of `doubts` was joined to something that could not be followed, at the prefix that it has there."""
        self._routers, self._doubts = routers, doubts
        self._api = Api()
        self._reached: set[Router] = set()
        self._visits = 0

    def api(self) -> Api:
        mounted = {entry.child for router in self._routers for entry in router.entries if isinstance(entry, Mount)}
        tops = [router for router in self._routers if router not in mounted]
        served = self._served(tops)
        for router in filter(served.__contains__, tops):
            self._visit(router, router.prefix, _Trail())
        for router in tops:
            if router not in served and any(map(_has_endpoints, _below(router) - self._reached)):
                unknown = self._api.unknown(router.at, "where this router is mounted was not found")
                if router.standing is not Standing.SPARE:
                    self._visit(router, router.prefix, _Trail(parts=(unknown,)))
        # A router that is also mounted at a known prefix is listed only there.
        known = {route._replace(path="") for route in self._api.routes if UNKNOWN not in route.path}
        kept = (one for one in self._api.routes if UNKNOWN not in one.path or one._replace(path="") not in known)
        return Api(list(dict.fromkeys(kept)), self._api.unresolved)

    def _served(self, tops: Sequence[Router]) -> set[Router]:
        """Of routers that are not seen to be mounted, those that no other may have taken under a prefix."""
        takers: dict[str, set[Router]] = defaultdict(set)
        for top in tops:
            if any(one is not top or self._doubts[one] or one.prefix for one in _below(top) & self._doubts.keys()):
                takers[top.framework].add(top)
        either = {top for top in tops if top.standing is Standing.EITHER and takers[top.framework] <= {top}}
        return either | {top for top in tops if top.standing is Standing.APP}

    def _visit(self, router: Router, prefix: str, trail: _Trail) -> None:
        self._visits += 1
        if router in trail.routers:
            return
        if self._visits > MAX_VISITS or len(trail.routers) > MAX_NESTING:
            self._api.note((*trail.routers, router)[0].at, "it has too many routers to follow them all")
            return
        self._reached.add(router)
        trail = trail.then(prefix, router.guards)
        trail = trail._replace(routers=(*trail.routers, router))
        if UNKNOWN in prefix and router.entries:
            self._api.unknown(router.at)
        for entry in router.entries:
            if isinstance(entry, Middleware):
                below = join(*trail.parts, entry.below) if entry.below else ""
                trail = trail._replace(middleware=(*trail.middleware, Middleware(entry.guards, below)))
            elif isinstance(entry, Mount):
                inner = trail.then(entry.prefix, entry.guards)
                self._visit(entry.child, "" if entry.replaces_prefix else entry.child.prefix, inner)
            elif not prefix.rstrip("/*").endswith(UNKNOWN):
                self._api.routes.append(_route(entry, trail))


def _route(endpoint: Endpoint, trail: _Trail) -> Route:
    router, (name, defined, own) = trail.routers[-1], endpoint.handler
    parts = [part for part in trail.parts if part != "/" or router.joining is not Joining.TRIMMED]
    path = join("".join(parts)) if router.joining is Joining.AS_WRITTEN else join(*parts)
    stated = [guard for one in trail.middleware if _covers(one.below, path) for guard in one.guards] + list(own)
    guards = tuple(dict.fromkeys([guard for guard in stated if guard in _WAIVERS] or stated))
    return Route(endpoint.method.upper(), path, router.at, router.framework, name, defined, guards)


def _has_endpoints(router: Router) -> bool:
    return any(isinstance(entry, Endpoint) for entry in router.entries)


def _below(router: Router) -> set[Router]:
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
