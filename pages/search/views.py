from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from dashboard import hooks
from dashboard.access import permissions
from dashboard.hindsight import errors
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.error_pages import wants_json
from pages.console import reflect
from pages.search import bank_names, destinations
from pages.search.answer import asking, best_passage
from pages.search.query import recalling
from pages.search.query.parsing import parse
from pages.search.results import SearchResults
from pages.search.search import Search

PAGE_SIZE = 20
MAX_PAGES = 50
#: The rows under the box: pages, memories, and pages of other banks.
PAGES, MEMORIES, ELSEWHERE = 7, 3, 3


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    page = min(paging.asked_for(request), MAX_PAGES)
    search = _search(request, PAGE_SIZE, (page - 1) * PAGE_SIZE)
    if (memories := request.GET.get("memories", "")) not in ("", "all"):
        raise errors.Rejected("To search the memories of every bank, give memories=all. It takes no other value.")
    found = search.in_full(all_memories=bool(memories))
    if wants_json(request):
        return JsonResponse(found.as_json())
    names = _name(search, found)
    banks = sorted({*search.ready.banks, search.bank} - {""}, key=lambda bank: names[bank].casefold())
    pages = [] if found.recalled else found.pages
    best = best_passage.pick(pages, search.query.text) if page == 1 else None
    context = {
        "found": found,
        "answer": best_passage.of(search.connection, search.lookup, best) if best else None,
        "hits": [hit for hit in pages if hit is not best],
        "jumps": [] if search.bank or page > 1 else _jumps(request, search),
        "named": names.named_in(search.query.typed) if search.lookup.banks is None else [],
        "ask": _offer(request, search, found),
        "bank": search.bank,
        "banks": [(bank, names[bank]) for bank in banks],
        "many_banks": search.lookup.banks is None or len(search.lookup.banks) > 1,
        "not_asked": [(bank, names[bank]) for bank in (found.recalled.left_out if found.recalled else found.not_asked)],
        "asked": [names[bank] for bank in (found.recalled or found).asked],
        "limits": {"banks": recalling.MAX_BANKS, "at_once": recalling.AT_ONCE, "seconds": recalling.time_limit()},
        "page": paging.page_of(request, range(min(found.total, MAX_PAGES * PAGE_SIZE)), PAGE_SIZE),
    }
    return render(request, "search/results.html", context | _reflection(request, search))


@require_safe
def suggestions(request: HttpRequest) -> HttpResponse:
    """The rows under the box. It asks at each keystroke, and again with `full` once the typing pauses."""
    search = _search(request, PAGES)
    full = "full" in request.GET
    found = search.in_full() if full else search.by_words()
    elsewhere = search.elsewhere(ELSEWHERE)
    names = _name(search, found, elsewhere)
    offer = _offer(request, search, found) if full else None
    context = {
        "found": found,
        "jumps": _jumps(request, search),
        "hits": found.pages + found.memories[:MEMORIES],
        "elsewhere": elsewhere,
        "ask": offer,
        "bank": search.bank,
        "name": names[search.bank],
        "pending": not full and search.query.has_words,
    }
    return HttpResponse(render_to_string("search/_suggestions.html", context, request if offer else None))


@require_POST
def ask(request: HttpRequest, bank: str) -> HttpResponse:
    query = parse(request.POST.get("q", ""))
    back: dict[str, Any] = {"q": query.typed, "bank": bank}
    try:
        back["reflection"] = asking.start(connection.current(), bank, query, request.user.get_username()).pk
    except (Problem, errors.Unsupported) as error:
        messages.error(request, str(error))
    return redirect(reverse("search:results", query=back))


def _search(request: HttpRequest, limit: int, offset: int = 0) -> Search:
    return Search(connection.current(), parse(request.GET.get("q", "")), request.GET.get("bank", ""), limit, offset)


def _name(search: Search, *lists: SearchResults | None) -> bank_names.BankNames:
    names = bank_names.of(search.connection)
    for found in filter(None, lists):
        for hit in found.pages + found.memories:
            hit.bank_name = names[hit.bank]
    return names


def _jumps(request: HttpRequest, search: Search) -> list[hooks.Destination]:
    editor = permissions.of(request).edit
    return destinations.matching(search.connection, search.query, search.ready.banks, search.bank, editor=editor)


def _offer(request: HttpRequest, search: Search, found: SearchResults) -> asking.Offer | None:
    return asking.offer(search.connection, found, search.lookup.banks) if permissions.of(request).edit else None


def _reflection(request: HttpRequest, search: Search) -> dict[str, Any]:
    """That which Ask started, if the address names one."""
    if not (search.bank and (job_id := request.GET.get("reflection"))):
        return {}
    job = reflect.job_of(search.connection, search.bank, job_id)
    return {"bank_name": bank_names.of(search.connection)[search.bank], **reflect.shown(search.connection, job)}
