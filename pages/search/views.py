from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.error_pages import wants_json
from pages.search import destinations
from pages.search.query.parsing import parse
from pages.search.search import Search

PAGE_SIZE = 20
MAX_PAGES = 50
#: The rows under the box: pages, memories, and pages of other banks.
PAGES, MEMORIES, ELSEWHERE = 7, 3, 3


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    page = min(paging.asked_for(request), MAX_PAGES)
    search = _search(request, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    found = search.in_full()
    if wants_json(request):
        return JsonResponse(found.as_json())
    banks = sorted({*search.ready.banks, search.bank} - {""}, key=str.casefold)
    context = {
        "found": found,
        "jumps": [] if search.bank or page > 1 else destinations.matching(search.connection, search.query, banks),
        "bank": search.bank,
        "banks": banks,
        "page": paging.page_of(request, range(min(found.total, MAX_PAGES * PAGE_SIZE)), PAGE_SIZE),
    }
    return render(request, "search/results.html", context)


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    """The rows under the box. It asks at each keystroke, and again with `full` once the typing pauses."""
    search = _search(request, PAGES)
    full = "full" in request.GET
    found = search.in_full() if full else search.by_words()
    elsewhere = search.elsewhere(ELSEWHERE)
    context = {
        "found": found,
        "jumps": destinations.matching(search.connection, search.query, search.ready.banks),
        "hits": found.pages + found.memories[:MEMORIES],
        "elsewhere": elsewhere,
        "bank": search.bank,
        "pending": not full and search.query.has_words,
    }
    return HttpResponse(render_to_string("search/_suggestions.html", context))


def _search(request: HttpRequest, limit: int, offset: int = 0) -> Search:
    return Search(connection.current(), parse(request.GET.get("q", "")), request.GET.get("bank", ""), limit, offset)
