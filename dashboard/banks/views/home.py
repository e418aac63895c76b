"""The list of banks, what needs attention, and creating a bank."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import hooks, roles
from dashboard.banks import overview, polling
from dashboard.banks.forms import NewBankForm
from dashboard.banks.views.screens import show
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.repos.reports.report_store import repos_by_bank
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import errors_on, posted

ATTENTION_SHOWN = 6


@require_safe
def banks(request: HttpRequest) -> HttpResponse:
    server = connection.current()
    listed = bank_list.current(server)
    query, sort = request.GET.get("q", "")[:200], request.GET.get("sort", "recent")
    pages, repos, items = dict(hooks.page_counts.collect(server)), repos_by_bank(server), overview.attention(server)
    page = paging.page_of(request, overview.matching(server, query, sort, pages, repos))
    context: dict[str, Any] = {
        "bank_list": listed,
        "page": page,
        "rows": overview.rows(server, page, pages, repos, items),
        "query": query,
        "sort": sort,
        "sorts": overview.SORTS,
        "items": items[:ATTENTION_SHOWN],
        "item_count": len(items),
        "unpolled": polling.not_yet_read(server),
    }
    return render(request, "banks/home.html", context)


@require_safe
def attention(request: HttpRequest) -> HttpResponse:
    page = paging.page_of(request, overview.attention(connection.current()))
    return render(request, "banks/attention.html", {"page": page})


@roles.editor
def create(request: HttpRequest) -> HttpResponse:
    form = NewBankForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            server, bank = connection.current(), form.cleaned_data["id"]
            if server.client.banks.exists(bank):
                raise Problem(f"The bank “{bank}” exists already.")
            server.client.banks.create(bank, form.cleaned_data["name"])
            invalidate(server, bank)
            messages.success(request, f"Created the bank “{bank}”.")
            return redirect("pages:bank", bank)
    return show(request, "form", "", "", form=form, title="New bank", action="Create bank", back=reverse("banks:home"))
