"""The spend screens, the daily budget, and pausing or slowing a page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from dashboard.banks import attention, polling
from dashboard.banks.forms import BudgetForm
from dashboard.banks.models import Budget, RefreshOverride
from dashboard.banks.spend import attribution, budgets, refresh_overrides, waste
from dashboard.banks.spend.report import PERIODS, SpendReport
from dashboard.banks.views.screens import show
from dashboard.hindsight import errors
from dashboard.mirror import bank_list, tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.models import BankState
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.server.connection import Connection
from dashboard.text import printable
from dashboard.web import paging
from dashboard.web.failures import NO_FIELDS
from dashboard.web.forms import posted


def _overview(request: HttpRequest, server: Connection, state: BankState | None) -> dict[str, Any]:
    days = next((days for days in PERIODS if str(days) == request.GET.get("days")), 30)
    context = {"report": SpendReport(server, state, days, request.GET.get("unit") == "usd"), "periods": PERIODS}
    try:
        return context | {"abilities": server.client.within(polling.SCREEN_SECONDS).abilities()}
    except errors.HindsightError as error:
        return context | {"failure": str(error)}


@require_safe
def all_banks(request: HttpRequest) -> HttpResponse:
    server = connection.current()
    failure = bank_list.current(server).error
    context: dict[str, Any] = {"failure": failure} | _overview(request, server, None)
    unpolled = polling.not_yet_read(server)
    page = paging.page_of(request, context["report"].by_bank())
    return render(request, "banks/all_spend.html", {**context, "page": page, "unpolled": unpolled})


def one_bank(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    state = bank_list.state(server, bank)
    budget = Budget.objects.filter(state=state)
    form = BudgetForm(posted(request), initial=dict(budget.values("usd", "tokens").first() or {}))
    # An empty POST removes the budget, but one with a misspelt field or a JSON body was meant to set it.
    has_more = request.POST.keys() - {"csrfmiddlewaretoken", NO_FIELDS} or request.content_type == "application/json"
    if form.is_bound and has_more and request.POST.keys().isdisjoint(form.fields):
        raise Problem("Nothing was changed. Send “usd” or “tokens”, or send them empty to remove the budget.")
    if form.is_valid():
        if any(form.cleaned_data.values()):
            Budget.objects.update_or_create(state=state, defaults=form.cleaned_data)
            messages.success(request, "The daily budget is set.")
        else:
            budget.delete()
            messages.success(request, "This bank has no daily budget.")
        invalidate(server, bank)
        return redirect("banks:spend", bank)

    failure = polling.catch_up(server, state)
    names, triggers = attribution.names(state), None
    if not failure:
        try:
            models = server.client.models.list(bank, content=True, pages=False)
            live = [(m.id, m) for m in models] + [(n.model_id, n) for n in tree_cache.get(server, bank).pages]
            triggers = {model_id: each.trigger for model_id, each in live if model_id}
            names |= {model_id: each.name for model_id, each in live if model_id}
        except errors.HindsightError as error:
            failure = str(error)
    context: dict[str, Any] = {"failure": failure} | _overview(request, server, state)
    rows = context["report"].pages(triggers, names)
    return show(
        request,
        "spend",
        bank,
        "spend",
        form=form,
        page=paging.page_of(request, rows),
        flagged=[row for row in rows if row.flag],
        unusual=waste.unusual(state),
        budget=(current := budget.first()),
        allowed=budgets.describe(current) if current else "",
        spent_today=budgets.spent_today(state),
        **context,
    )


@require_POST
def override_refresh(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    client, state = server.client, bank_list.state(server, bank)
    action, model_id = request.POST.get("action"), printable(request.POST.get("model", ""), "")
    if action == "undo":
        if refresh_overrides.undo(client, state, model_id):
            messages.success(request, "It refreshes as it did before.")
        else:
            messages.error(request, "Nothing to undo: the page is gone, or its schedule was changed again since.")
    elif action == "pause":
        model = client.models.get(bank, model_id)
        refresh_overrides.apply(client, state, model, RefreshOverride.Reason.PAUSED)
        refresh_overrides.cancel_refreshes(client, bank, {model_id})
        messages.success(request, f"“{model.name}” is paused. It refreshes only when someone asks.")
    elif action == "slow":
        model = client.models.get(bank, model_id)
        refresh_overrides.apply(client, state, model, RefreshOverride.Reason.SLOWED)
        messages.success(request, f"“{model.name}” now refreshes about once a day.")
    else:
        raise Problem("The form names no action. Reload it and try again.")
    # A spent budget pauses again whatever was just resumed.
    Budget.objects.filter(state=state).update(enforced_at_tokens=None)
    invalidate(server, bank)
    tree_cache.get(server, bank)  # The review reads the copy of the tree, which this brings up to date.
    attention.review(server, state)
    return redirect("banks:spend", bank)
