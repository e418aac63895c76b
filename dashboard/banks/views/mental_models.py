"""Mental models that are not pages. The address of one that is leads to its page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from dashboard import markdown, roles
from dashboard.banks.forms import MentalModelForm
from dashboard.banks.spend import attribution, refresh_overrides
from dashboard.banks.views.screens import show
from dashboard.hindsight import errors
from dashboard.hindsight.types import Model
from dashboard.mirror import bank_list, tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import errors_on, posted


@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    client = connection.current().client
    page = paging.page_of(request, client.models.list(bank, content=True, pages=False))
    return show(request, "models", bank, "models", page=page, no_llm=client.abilities().llm is False)


@require_safe
def detail(request: HttpRequest, bank: str, model_id: str) -> HttpResponse:
    if page_id := _page_id(bank, model_id):
        return redirect("pages:page", bank, page_id)
    client = connection.current().client
    model = client.models.get(bank, model_id)
    return show(
        request,
        "model",
        bank,
        "models",
        model=model,
        html=markdown.render(model.body, title=model.name).html,
        timing=refresh_overrides.describe(model.trigger),
        history=client.models.history(bank, model_id),
        no_llm=client.abilities().llm is False,
    )


def _page_id(bank: str, model_id: str) -> str | None:
    return next(
        (node.id for node in tree_cache.get(connection.current(), bank).pages if node.model_id == model_id), None
    )


def _standalone(bank: str, model_id: str) -> Model:
    if _page_id(bank, model_id):
        raise Problem("This model is a page. Change it in the wiki.")
    return connection.current().client.models.get(bank, model_id)


@roles.editor
def add(request: HttpRequest, bank: str) -> HttpResponse:
    server, form = connection.current(), MentalModelForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            model_id = server.client.models.create(bank, **_for_server(form.cleaned_data))
            invalidate(server, bank)
            messages.success(request, "Created. The server is writing its first answer.")
            return redirect("banks:model", bank, model_id)
    note, back = "Writing and refreshing it costs tokens.", reverse("banks:models", args=[bank])
    return show(request, "form", bank, "models", form=form, title="New model", action="Create", note=note, back=back)


@roles.editor
def edit(request: HttpRequest, bank: str, model_id: str) -> HttpResponse:
    form, back = MentalModelForm(posted(request)), reverse("banks:model", args=[bank, model_id])
    if not form.is_bound:
        form = MentalModelForm(initial=_editable(_standalone(bank, model_id)))
    elif form.is_valid():
        with errors_on(form):
            changes = form.changes(_editable(_standalone(bank, model_id)))
            server = connection.current()
            if "automatic" in changes:
                refresh_overrides.release(server, bank, model_id)
            saved = server.client.models.update(bank, model_id, **_for_server(changes))
            attribution.store_names(bank_list.state(server, bank), [saved])
            invalidate(server, bank)
            messages.success(request, "Saved." if changes else "Nothing was changed.")
            return redirect(back)
    return show(request, "form", bank, "models", form=form, title="Edit model", action="Save", back=back)


def _editable(model: Model) -> dict[str, Any]:
    fields = {name: getattr(model, name) for name in ("name", "question", "tags", "max_tokens")}
    return fields | {"automatic": bool(model.trigger.get("refresh_after_consolidation"))}


def _for_server(fields: dict[str, Any]) -> dict[str, Any]:
    trigger = {"trigger": {"refresh_after_consolidation": fields["automatic"]}} if "automatic" in fields else {}
    return {name: value for name, value in fields.items() if name != "automatic"} | trigger


@require_POST
def refresh(request: HttpRequest, bank: str, model_id: str) -> HttpResponse:
    server = connection.current()
    server.client.models.refresh(bank, model_id)
    invalidate(server, bank)
    messages.success(request, "Queued a refresh.")
    return redirect("banks:operations", bank)


@roles.editor
def delete(request: HttpRequest, bank: str, model_id: str) -> HttpResponse:
    try:
        model = _standalone(bank, model_id)
    except errors.NotFound:
        messages.warning(request, "That model had been deleted already.")
        return redirect("banks:models", bank)
    if request.method != "POST":
        note = f"“{model.name}” and its history are deleted for good. The memories stay."
        back = reverse("banks:model", args=[bank, model_id])
        return show(request, "confirm", bank, "models", title="Delete this model?", note=note, back=back)
    connection.current().client.models.delete(bank, model_id)
    messages.success(request, f"Deleted “{model.name}”.")
    return redirect("banks:models", bank)
