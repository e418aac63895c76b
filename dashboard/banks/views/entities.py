"""A bank's entities, with their memories and neighbours."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from dashboard.banks.views.screens import show
from dashboard.server import connection
from dashboard.web import paging


@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    entities, query = connection.current().client.entities, request.GET.get("q", "").strip()
    if query:
        # The server cannot filter entities by name.
        page = paging.page_of(
            request, [each for each in entities.all(bank) if query.casefold() in each.name.casefold()]
        )
    else:
        page = paging.fetched(request, partial(entities.list, bank))
    return show(request, "entities", bank, "entities", page=page, query=query)


@require_safe
def detail(request: HttpRequest, bank: str, entity_id: str) -> HttpResponse:
    client = connection.current().client
    entity = client.entities.get(bank, entity_id)
    page = paging.fetched(request, partial(client.memories.list, bank, entity_id=entity.id))
    neighbours = client.entities.neighbours(bank, entity.id)
    return show(request, "entity", bank, "entities", entity=entity, page=page, neighbours=neighbours)
