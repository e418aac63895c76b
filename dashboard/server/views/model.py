"""The screen on which an admin chooses the embedded server's language model."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods

from dashboard import roles, terminal
from dashboard.banks.forms import BudgetForm
from dashboard.banks.spend import budgets
from dashboard.hindsight import errors
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.server.embedded import EmbeddedError
from dashboard.server.embedded.model_choice import NO_MODEL
from dashboard.server.forms import ModelForm
from dashboard.server.providers import PROVIDERS, give_model, give_model_html
from dashboard.server.views import backlog

#: Both, since a model without a list price uses tokens and no dollars.
PROPOSED_BUDGET = {"usd": 1, "tokens": 2_000_000}


@roles.admin
@sensitive_variables()
@sensitive_post_parameters("key")
@require_http_methods(["GET", "HEAD", "POST"])
def model(request: HttpRequest) -> HttpResponse:
    server, embedded = connection.current(), connection.embedded()
    if request.method != "POST":
        if not server.is_embedded:
            return render(request, "server/model.html", {"server": server, "how": give_model_html(is_embedded=False)})
        chosen = embedded.chosen_model
        budget = budgets.usual(server) or ({} if chosen.provider else PROPOSED_BUDGET)
        return _screen(request, ModelForm(None, chosen), BudgetForm(initial=dict(budget)))

    _refuse_unless_ours_to_change(server)
    action = request.POST.get("action")
    if action == "remove":
        embedded.change_model(NO_MODEL)
        messages.success(request, "Restarting the embedded server without a model.")
        return redirect("server:model")
    form, budget_form = ModelForm(request.POST, embedded.chosen_model), BudgetForm(request.POST)
    if not (form.is_valid() and budget_form.is_valid()):
        return _screen(request, form, budget_form, status=400)
    try:
        embedded.try_model(form.choice)
    except EmbeddedError as error:
        return _screen(request, form, budget_form, status=400, failure=error)
    if action != "save":
        return _screen(request, form, budget_form, tested=form.choice, ticket=form.keep_key())
    # The budget comes first, so that the model never runs without it.
    bank_list.refresh(server)
    budgets.set_usual(server, **budget_form.cleaned_data)
    embedded.change_model(form.choice)
    messages.success(request, f"Restarting the embedded server with {form.choice}.")
    return redirect("server:model")


def _refuse_unless_ours_to_change(server: connection.Connection) -> None:
    if not server.is_embedded:
        how = give_model(is_embedded=False, code="{}")
        raise Problem(f"Only the embedded server's model is chosen here. Otherwise, {how}.")
    server.start()
    if connection.embedded().model_is_pinned:
        raise Problem("HINDSIGHT_API_LLM_PROVIDER is set, which beats a choice made here. Start without it to choose.")
    if (status := connection.embedded().status()).phase != "ready":
        raise connection.ServerStarting(status)


def _screen(
    request: HttpRequest, form: ModelForm, budget: BudgetForm, status: int = 200, **context: Any
) -> HttpResponse:
    server, embedded = connection.current(), connection.embedded()
    try:
        context["backlog"] = backlog.count(server)
    except connection.ServerStarting as starting:
        context["status"] = starting.progress
    except errors.HindsightError as error:
        context["uncounted"] = str(error)
    context |= {
        "server": server,
        "form": form,
        "budget": budget,
        "providers": PROVIDERS.values(),
        "running": embedded.status().model,
        "pinned": embedded.model_is_pinned,
        "program": terminal.invocation(),
        "jobs": Job.objects.on(server).filter(status=Job.Status.RUNNING).count(),
    }
    return render(request, "server/model.html", context, status=status)
