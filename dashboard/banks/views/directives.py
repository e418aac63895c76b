"""A bank's directives: the rules that reflect follows."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import roles
from dashboard.banks.forms import DirectiveForm
from dashboard.banks.views.screens import show
from dashboard.hindsight import errors
from dashboard.hindsight.types import Directive
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import errors_on, posted

FIELDS = ("name", "text", "priority", "tags", "active")


@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    page = paging.page_of(request, connection.current().client.directives.list(bank))
    return show(request, "directives", bank, "directives", page=page)


@roles.editor
def add(request: HttpRequest, bank: str) -> HttpResponse:
    form, back = DirectiveForm(posted(request)), reverse("banks:directives", args=[bank])
    if form.is_valid():
        with errors_on(form):
            connection.current().client.directives.create(bank, **form.cleaned_data)
            messages.success(request, "Added the directive.")
            return redirect(back)
    return show(request, "form", bank, "directives", form=form, title="New directive", action="Add", back=back)


@roles.editor
def edit(request: HttpRequest, bank: str, directive_id: str) -> HttpResponse:
    directives = connection.current().client.directives
    form, back = DirectiveForm(posted(request)), reverse("banks:directives", args=[bank])
    if not form.is_bound:
        form = DirectiveForm(initial=_editable(directives.get(bank, directive_id)))
    elif form.is_valid():
        with errors_on(form):
            if changes := form.changes(_editable(directives.get(bank, directive_id))):
                directives.update(bank, directive_id, **changes)
            messages.success(request, "Saved." if changes else "Nothing was changed.")
            return redirect(back)
    return show(request, "form", bank, "directives", form=form, title="Edit directive", action="Save", back=back)


def _editable(directive: Directive) -> dict[str, Any]:
    return {name: getattr(directive, name) for name in FIELDS}


@roles.editor
def delete(request: HttpRequest, bank: str, directive_id: str) -> HttpResponse:
    directives, back = connection.current().client.directives, reverse("banks:directives", args=[bank])
    try:
        directive = directives.get(bank, directive_id)
    except errors.NotFound:
        messages.warning(request, "That directive had been deleted already.")
        return redirect(back)
    if request.method != "POST":
        note = f"“{directive.name}” is deleted for good. To keep it without applying it, edit it and untick “Active”."
        return show(request, "confirm", bank, "directives", title="Delete this directive?", note=note, back=back)
    directives.delete(bank, directive_id)
    messages.success(request, f"Deleted “{directive.name}”.")
    return redirect(back)
