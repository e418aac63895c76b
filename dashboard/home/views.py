"""The home page. It polls itself, so that steps get their ticks and a new repo its row."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from dashboard import roles
from dashboard.access import permissions
from dashboard.banks import overview, polling
from dashboard.banks.views import listing
from dashboard.home import first_steps, rows
from dashboard.mirror import bank_list, packing
from dashboard.repos.reports import report_store
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.htmx import HtmxRequest

ATTENTION_SHOWN = 6
COOKIE_SECONDS = 365 * 86400


@require_safe
def home(request: HtmxRequest) -> HttpResponse:
    if "sort" in request.GET:  # Release 0.1.0 had the list of banks at this address.
        return listing.banks(request)
    server, query = connection.current(), request.GET.get("q", "")[:200]
    try:
        listed, starting = bank_list.current(server), None
    except connection.ServerStarting as error:
        listed, starting = None, error.progress
    scanned, items = report_store.overview_of(server), overview.attention(server)
    page = paging.page_of(request, rows.matching(server, query))
    cookie = request.COOKIES.get(first_steps.COOKIE, "")
    steps = first_steps.load(server, scanned, cookie) if permissions.of(request).edit else None
    shown: dict[str, Any] = {
        "starting": starting and {"phase": starting.phase, "detail": starting.detail},
        "outage": listed and listed.error and {"cause": listed.error, "listed_at": listed.listed_at},
        "steps": steps,
        "items": overview.named(server, items[:ATTENTION_SHOWN]),
        "item_count": len(items),
        "unpolled": polling.not_yet_read(server),
        "rows": rows.load(server, [*page], items),
    }
    # The minute is in it for the ages that the page shows.
    version = packing.digest(repr((shown, page.paginator.count, f"{timezone.now():%H:%M}")))
    if request.htmx and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    paging.drop_poll_parameter(request)
    response = render(request, "home/home.html", shown | {"page": page, "query": query, "version": version})
    if steps and "progress" in scanned and not cookie:
        _remember(response, first_steps.SHOWN)
    return response


@roles.viewer
@require_POST
def hide_first_steps(request: HttpRequest) -> HttpResponse:
    response = redirect("home:home")
    _remember(response, first_steps.HIDDEN)
    return response


def _remember(response: HttpResponse, value: str) -> None:
    path, secure = settings.SESSION_COOKIE_PATH, settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        first_steps.COOKIE, value, COOKIE_SECONDS, path=path, secure=secure, httponly=True, samesite="Lax"
    )
