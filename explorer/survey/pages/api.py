"""API: the HTTP routes."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby

from dashboard.text import count
from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.markup import cite, code, listed, text
from explorer.survey.reference.api import paths
from explorer.survey.reference.api.routes import METHODS, Route
from explorer.survey.reference.api.services import Services
from explorer.survey.reference.api.specs import OPENAPI

MAX_ROUTES = 3_000
#: More routes than this are divided by the next segment of their paths, where that many share one.
LONG_SECTION, SHORT_SECTION = 25, 4
MAX_CELL = 100
FEW_FILES, MAX_FILES = 4, 20
MAX_FACTS = 12

_ORDER = {method: at for at, method in enumerate(METHODS)}


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    routes = sorted(analysis.api.routes, key=lambda route: (route.path.split("/"), _ORDER.get(route.method, -1)))
    if not routes:
        return []
    page = PageBuilder(analysis.inventory.name, topics.API)
    routes, left = routes[:MAX_ROUTES], len(routes) - MAX_ROUTES
    in_code = [route for route in routes if route.framework != OPENAPI]
    main = in_code or routes
    _opening(page, in_code if 2 * len(in_code) > len(routes) else routes)
    if left > 0:
        page.paragraph(f"The list stops at {count(MAX_ROUTES, 'route')}, and leaves out {left:,}.")
    services = Services(analysis.inventory)
    by_service = _grouped(main, lambda route: services.of(route.at.path))
    for folder, own in sorted(by_service.items(), key=lambda item: (-len(item[1]), item[0])):
        if len(by_service) > 1:
            page.heading(f"In {code(folder)}" if folder != analysis.inventory.top else "At the top")
        _tables(page, own, 2 + (len(by_service) > 1))
    if described := [route for route in routes if in_code and route.framework == OPENAPI]:
        page.heading("Only in OpenAPI files")
        page.paragraph("These operations are described, and no code that serves them was found.")
        _tables(page, described, 3)
    page.unresolved(analysis.api.unresolved)
    return [page]


def _opening(page: PageBuilder, routes: list[Route]) -> None:
    frameworks = listed(name for name, _ in Counter(route.framework for route in routes).most_common())
    declared = _declared(routes)
    sections = sorted(_sections(routes).items(), key=lambda item: -len(item[1]))
    leading = listed([code(prefix) for prefix, _ in sections if prefix != "/"][:4])
    under = f", under {leading}" * bool(leading)
    page.paragraph(
        f"The HTTP routes of {text(page.repo)} ({frameworks}), with the handler and guards of each{under}. "
        f"They are declared {declared}."
    )
    page.fact(f"HTTP routes ({frameworks}) are declared {declared}.", 0.6)
    for prefix, own in sections[:MAX_FACTS]:
        named = listed(dict.fromkeys(code(f"{route.method} {route.path}") for route in own), 8)
        page.fact(
            f"The routes under {code(prefix)} are {named}. The first is declared at {cite_place(own[0].at)}.", 0.4
        )
    page.paragraph("A route without guards here may still have some in its handler or in the application's setup.")
    if any(paths.UNKNOWN in route.path for route in routes):
        page.paragraph(f"{code(paths.UNKNOWN)} stands for a part of a path that is not known. See “Not resolved”.")


def _declared(routes: list[Route]) -> str:
    """Where the routes are, as a phrase."""
    files = _grouped(routes, lambda route: route.at.path)
    largest = sorted(files, key=lambda path: (-len(files[path]), path))
    cited = [cite(path, min(route.at.line for route in files[path])) for path in largest]
    if len(cited) <= FEW_FILES:
        return f"in {listed(cited)}"
    folder = posixpath.commonpath(largest)
    return f"under {code(f'{folder}/')}, the most in {listed(cited[:2])}" if folder else f"in {listed(cited, 2)}"


def _tables(page: PageBuilder, routes: list[Route], level: int) -> None:
    sections = _sections(routes)
    for prefix, own in sections.items():
        if len(sections) > 1 or level == 2:
            is_rest = any(other.startswith(paths.join(prefix, "/")) for other in sections if other != prefix)
            page.heading(f"Other routes under {code(prefix)}" if is_rest else code(prefix), level)
        _table(page, own)


def _table(page: PageBuilder, routes: list[Route]) -> None:
    rows = (
        (
            code(f"{route.method} {route.path}"),
            code(_short(route.handler)),
            ", ".join(code(_short(guard)) for guard in route.guards),
            text(_short(route.summary)),
            cite_place(route.at),
        )
        for route in routes
    )
    page.table(("Route", "Handler", "Guards", "Summary", "Declared"), dict.fromkeys(rows))
    elsewhere = sorted(one.defined for one in routes if one.defined and one.defined.path != one.at.path)
    if firsts := [next(places) for _, places in groupby(elsewhere, key=lambda place: place.path)]:
        page.paragraph(f"The handlers are in {listed(map(cite_place, firsts), MAX_FILES)}.")


def _sections(routes: list[Route]) -> dict[str, list[Route]]:
    """The routes by their leading paths. Those that are too few for a section stay with the path above them."""
    sections = {}
    pending = [(1, routes)]
    while pending:
        depth, own = pending.pop()
        rest = []
        for segment, inner in _grouped(own, partial(_segment, depth)).items():
            is_worth_it = len(inner) == len(own) or (len(own) > LONG_SECTION and len(inner) >= SHORT_SECTION)
            if segment and is_worth_it and paths.shape(segment) != "/{}":
                pending.append((depth + 1, inner))
            else:
                rest += inner
        if rest:
            sections[paths.join(*own[0].path.split("/")[:depth])] = rest
    return dict(sorted(sections.items(), key=lambda item: f"{item[0].rstrip('/')}/\U0010ffff".split("/")))


def _segment(depth: int, route: Route) -> str:
    return "".join(route.path.split("/")[depth : depth + 1])


def _grouped(routes: Iterable[Route], key: Callable[[Route], str]) -> dict[str, list[Route]]:
    groups = defaultdict(list)
    for route in routes:
        groups[key(route)].append(route)
    return groups


def _short(value: str) -> str:
    return value if len(value) <= MAX_CELL else f"{value[:MAX_CELL]}…"
