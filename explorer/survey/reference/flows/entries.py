"""Choosing the routes, commands and jobs that are worth following."""

import re
from collections import Counter, defaultdict
from itertools import zip_longest
from typing import NamedTuple

from explorer.survey.code.graph import Graph
from explorer.survey.docs.prose import noun_key
from explorer.survey.reference.api.routes import ANY, Route
from explorer.survey.reference.code import Code, Place
from explorer.survey.reference.commands.commands import Command, Job
from explorer.survey.reference.data.tables import Schema

MAX_PROGRAMS = 20

#: What runs, where a command or a job is a class.
_RUNS = ("handle", "perform", "execute", "Execute", "ExecuteAsync", "run", "Run", "process", "call", "__invoke")
#: What an action calls that a view set inherits from Django REST framework.
_HOOKS = {
    "list": ("get_queryset",),
    "create": ("serializer_class.create", "perform_create"),
    "update": ("serializer_class.update", "perform_update"),
    "destroy": ("perform_destroy",),
}
_PREFIX = re.compile(r"(?i)api|rest|v\d[\d.]*|ajax|public|internal")
_PARAMETER = re.compile(r"[{<:*(\[]")
#: Every application has these, so they say least about this one.
_COMMONPLACE = re.compile(r"admin|setting|auth(?!or)|user|account|session|token|password|login|config|debug|health")
_WRITING = ("POST", "PUT", "PATCH", ANY, "DELETE")


class Entry(NamedTuple):
    kind: str  # "route", "command", "job" or "program"
    name: str
    at: Place
    defined: Place
    methods: tuple[str, ...] = _RUNS  # to look for, where `defined` is a class
    table: str = ""  # the one that it is named after
    writes: bool = True


def routes(found: list[Route], schema: Schema, code: Code) -> list[Entry]:
    """A write and a read of each resource in turn, those of the most used tables first."""
    by_resource = defaultdict(list)
    for route in found:
        if route.defined:
            by_resource[_resource(route.path)].append(route)
    users, tables = {}, {}
    for table in schema.tables:
        model = table.model and code.graph.defined.get(table.model.path, {}).get(table.model.name.rpartition(".")[2])
        for name in (table.name, table.model.name) if table.model else (table.name,):
            users[noun_key(name)] = 1 + (len(model.users) if model else 0)
            tables[noun_key(name)] = table.name

    def weight(resource: str) -> int:
        """In magnitudes, so that one more route or user seldom changes the order."""
        score = len(by_resource[resource]).bit_length() + (
            2 + users[resource].bit_length() // 2 if resource in users else 0
        )
        return score - 3 * bool(not resource or _COMMONPLACE.search(resource))

    ranked = []
    for rank, resource in enumerate(sorted(by_resource, key=lambda resource: (-weight(resource), resource))):
        plainest = sorted(by_resource[resource], key=_plainness)
        writes = [route for route in plainest if route.method in _WRITING]
        reads = [route for route in plainest if route.method == "GET"]
        turns = [route for pair in zip_longest(writes, reads) for route in pair if route]
        ranked += [(rank + (turn // 2) * 2.5 + (turn % 2) * (rank + 1) / 2, route) for turn, route in enumerate(turns)]
    return [
        Entry(
            "route",
            f"{route.method} {route.path}",
            route.at,
            route.defined,
            _methods(route),
            tables.get(_resource(route.path), ""),
            route.method != "GET",
        )
        for _, route in sorted(ranked, key=lambda pair: pair[0])
        if route.defined
    ]


def tasks(kind: str, found: list[Command] | list[Job], schema: Schema) -> list[Entry]:
    """Those that are named after a table first, and of several that start alike only one."""
    tables = {noun_key(table.model.name if table.model else table.name) for table in schema.tables}
    entries = [Entry(kind, one.name or one.at.path, one.at, one.defined) for one in found if one.defined]

    def subjects(entry: Entry) -> set[str]:
        words = map(noun_key, re.findall(r"[A-Za-z][a-z]+", entry.name))
        return {word for word in words if word in tables and not _COMMONPLACE.search(word)}

    turns: Counter[str] = Counter()

    def rank(entry: Entry) -> tuple[int, bool]:
        turns[start := re.split(r"[ :.]", entry.name)[-1][:8]] += 1
        return turns[start], not subjects(entry)

    return sorted(entries, key=rank)


def programs(code: Code) -> list[Entry]:
    """Those that draw on most of the repo first. One that draws on far less is a script."""
    mains = {path: source.outline.main for path, source in code.inventory.sources.items() if source.outline.main}
    nearest = sorted(mains, key=lambda path: (path.count("/"), path))[:MAX_PROGRAMS]
    sizes = {path: _needed_files(path, code.graph).bit_length() for path in nearest}
    kept = [path for path in sorted(sizes, key=lambda path: -sizes[path]) if sizes[path] >= max(sizes.values()) - 1]
    places = [Place(path, mains[path], "Main" if path.endswith(".cs") else "main") for path in kept]
    return [Entry("program", place.path, place, place) for place in places]


def _needed_files(path: str, graph: Graph) -> int:
    seen, edge = {path}, {path}
    while edge:
        edge = {needed for one in edge for needed in graph.needs[one]} - seen
        seen |= edge
    return len(seen)


def _methods(route: Route) -> tuple[str, ...]:
    return route.method.lower(), *_HOOKS.get(route.handler.rpartition(".")[2], ()), *_RUNS


def _segments(path: str) -> list[str]:
    return [part for part in path.split("/") if part and not _PREFIX.fullmatch(part)]


def _resource(path: str) -> str:
    return noun_key(next((part for part in _segments(path) if not _PARAMETER.match(part)), ""))


def _plainness(route: Route) -> tuple[int, int, int, str]:
    """`POST /books` comes before `PUT /books/{id}`, and that before `POST /books/{id}/cover`."""
    parts = _segments(route.path)
    words = [part for part in parts if not _PARAMETER.match(part) and part not in ("new", "create", "edit")]
    is_form = route.method == "GET" and parts[-1:] in (["new"], ["create"], ["edit"])
    return len(words) + is_form, _WRITING.index(route.method) if route.method in _WRITING else 0, len(parts), route.path
