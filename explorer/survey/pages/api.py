"""API: the HTTP routes."""

from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.markup import code, text


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    routes = sorted(analysis.api.routes, key=lambda route: (route.path, route.method))
    if not routes:
        return []
    page = PageBuilder(analysis.inventory.name, topics.API)
    page.paragraph(f"The HTTP routes of {text(page.repo)}.")
    rows = (
        (code(f"{one.method} {one.path}"), code(one.handler), ", ".join(map(code, one.guards)), cite_place(one.at))
        for one in routes
    )
    page.table(("Route", "Handler", "Guards", "Declared"), rows)
    page.unresolved(analysis.api.unresolved)
    return [page]
