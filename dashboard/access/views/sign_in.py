"""The screens that are open to somebody who has not signed in."""

from django.contrib import auth
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import get_script_prefix
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard import roles
from dashboard.access import accounts, audit, links, permissions, proxy, throttle
from dashboard.access.forms import FirstAdminForm, LoginForm, NewPasswordForm
from dashboard.access.models import AuditEntry


@roles.public
@never_cache
def login(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and permissions.of(request).view:
        return _redirect_to_next(request)
    form, status = LoginForm(request.POST or None), 200
    if form.is_valid():
        name = form.cleaned_data["username"]
        try:
            user = throttle.check_password(name, form.cleaned_data["password"], proxy.client_address(request))
        except throttle.Throttled as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
        else:
            if user:
                return _sign_in(request, user, "access:login")
            # What was typed for an unknown name is often a password.
            known = accounts.find(name)
            audit.record(
                request, "access:login", user=known.username if known else "", outcome=AuditEntry.Outcome.REFUSED
            )
            form.add_error(None, "The name or the password is wrong.")
    return render(request, "access/login.html", {"form": form, "has_admin": accounts.has_admin()}, status=status)


@roles.public
@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("access:login")


@roles.public
@never_cache
def first_run(request: HttpRequest, key: str) -> HttpResponse:
    form = FirstAdminForm(request.POST or None)
    with transaction.atomic():
        if not links.opens_first_run(key):
            raise Http404("This link has expired, or there is an admin already. See 'hindsight-dashboard user link'.")
        if form.is_valid():
            user = accounts.create(form.cleaned_data["username"], "admin", form.cleaned_data["password"])
            return _sign_in(request, user, "access:first_run")
    return render(request, "access/first_run.html", {"form": form})


@roles.public
@never_cache
def set_password(request: HttpRequest, key: str) -> HttpResponse:
    if not (user := links.owner(key)):
        raise Http404("This link has expired or has been used. Ask an admin for a new one.")
    form = NewPasswordForm(request.POST or None, user=user)
    if form.is_valid():
        accounts.set_password(user, form.cleaned_data["password"])
        throttle.reset(user)
        return _sign_in(request, user, "access:set_password")
    return render(request, "access/set_password.html", {"form": form, "account": user})


def _sign_in(request: HttpRequest, user: User, action: str) -> HttpResponse:
    auth.login(request, user)
    audit.record(request, action)
    return _redirect_to_next(request)


def _redirect_to_next(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return HttpResponseRedirect(wanted if is_ours else get_script_prefix())
