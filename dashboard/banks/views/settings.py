"""A bank's settings, renaming it and deleting it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from dashboard import roles
from dashboard.access import permissions
from dashboard.banks import settings_form
from dashboard.banks.forms import NameForm
from dashboard.banks.settings_form import SettingsForm
from dashboard.banks.views.screens import show
from dashboard.mirror import bank_list
from dashboard.mirror.changes import delete_bank, invalidate
from dashboard.mirror.models import BankList
from dashboard.server import connection
from dashboard.text import count
from dashboard.web.forms import errors_on, posted


def edit(request: HttpRequest, bank: str) -> HttpResponse:
    server, form, is_admin = connection.current(), None, permissions.of(request).admin
    if request.method == "POST":
        known = BankList.objects.on(server).values_list("defaults", flat=True).first() or {}
        form = SettingsForm(request.POST, known, is_admin=is_admin)
        if form.is_valid():
            with errors_on(form):
                if changes := form.changes(server.client.banks.config(bank).overrides):
                    server.client.banks.update_config(bank, changes)
                    invalidate(server, bank)
                saved = f"Saved {count(len(changes), 'setting')}."
                messages.success(request, saved if changes else "Nothing was changed.")
                return redirect("banks:settings", bank)
        return show(request, "settings", bank, "settings", form=form)
    abilities = server.client.abilities()
    if abilities.bank_config:
        config = server.client.banks.config(bank)
        form = SettingsForm(None, settings_form.defaults(server, bank, config), config, is_admin=is_admin)
    else:
        server.client.banks.require(bank)
    return show(request, "settings", bank, "settings", form=form, abilities=abilities)


@roles.editor
def rename(request: HttpRequest, bank: str) -> HttpResponse:
    server, back = connection.current(), reverse("banks:settings", args=[bank])
    form = NameForm(posted(request))
    if not form.is_bound:
        form.initial["name"] = bank_list.state(server, bank).name
    if form.is_valid():
        with errors_on(form):
            server.client.banks.require(bank)
            server.client.banks.rename(bank, form.cleaned_data["name"])
            invalidate(server, bank)
            messages.success(request, f"The bank is now shown as “{form.cleaned_data['name']}”.")
            return redirect(back)
    return show(request, "form", bank, "settings", form=form, title="Rename the bank", action="Save", back=back)


@roles.editor
def delete(request: HttpRequest, bank: str) -> HttpResponse:
    server, mistyped = connection.current(), False
    if request.method == "POST":
        if request.POST.get("confirm", "").strip() == bank.strip():
            delete_bank(server, bank)
            messages.success(request, f"Deleted the bank “{bank}”.")
            return redirect("home:home")
        mistyped = True
    stats, abilities = server.client.banks.stats(bank, fresh=True), server.client.abilities()
    error = "“confirm” must be this bank's id. Nothing was deleted." if mistyped else ""
    response = show(
        request, "delete", bank, "settings", stats=stats, abilities=abilities, mistyped=mistyped, error=error
    )
    response.status_code = 400 if mistyped else 200
    return response
