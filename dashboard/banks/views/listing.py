"""The list of banks, what needs attention in all or in one, and creating a bank."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import hooks, roles
from dashboard.banks import overview
from dashboard.banks.forms import NewBankForm
from dashboard.banks.views.screens import show
from dashboard.mirror import bank_list, poller
from dashboard.mirror.changes import invalidate
from dashboard.mirror.models import Feed
from dashboard.problems import Problem
from dashboard.repos.reports import report_store
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import errors_on, posted


@require_safe
def banks(request: HttpRequest) -> HttpResponse:
    server = connection.current()
    listed = bank_list.current(server)
    query, sort = request.GET.get("q", "")[:200], request.GET.get("sort", "recent")
    pages, repos = dict(hooks.page_counts.collect(server)), report_store.repos_by_bank(server)
    page = paging.page_of(request, overview.matching(server, query, sort, pages, repos))
    context: dict[str, Any] = {
        "bank_list": listed,
        "page": page,
        "rows": overview.rows(server, page, pages, repos, overview.attention(server)),
        "query": query,
        "sort": sort,
        "sorts": overview.SORTS,
    }
    return render(request, "banks/list.html", context)


@require_safe
def attention(request: HttpRequest) -> HttpResponse:
    server = connection.current()
    page = paging.page_of(request, overview.attention(server))
    return render(request, "banks/attention.html", {"page": page, "items": overview.named(server, page)})


@require_safe
def health(request: HttpRequest, bank: str) -> HttpResponse:
    """Of a bank that stands for no one repo."""
    server = connection.current()
    if repo := report_store.only_repo_of(server, bank):
        return redirect(repo.url)
    bank_list.state(server, bank)
    unpolled = poller.polls(server, Feed.OPERATIONS).untried().filter(bank=bank).exists()
    items = [("", item) for item in overview.attention(server) if item.bank == bank]
    repos = report_store.repos_by_bank(server).get(bank, [])
    return show(request, "health", bank, "health", items=items, repos=repos, unpolled=unpolled)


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
    return show(request, "form", "", "", form=form, title="New bank", action="Create bank", back=reverse("banks:list"))
