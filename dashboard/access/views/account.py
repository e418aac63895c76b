"""One's own account: its password and its API tokens."""

from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from dashboard import roles
from dashboard.access import accounts, audit, proxy, throttle, tokens
from dashboard.access.forms import ChangePasswordForm, TokenForm
from dashboard.access.models import Token
from dashboard.web.forms import errors_on


def _me(request: HttpRequest) -> User:
    if isinstance(request.user, User):
        return request.user
    raise Http404("Login is off, so you have no account here. DASHBOARD_LOGIN=true turns it on.")


def _screen(request: HttpRequest, status: int = 200, **context: Any) -> HttpResponse:
    user = _me(request)
    blank = {"password_form": ChangePasswordForm(), "token_form": TokenForm(user=user)}
    listed = {"tokens": Token.objects.filter(user=user)}
    return render(request, "access/account.html", blank | listed | context, status=status)


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    return _screen(request)


@roles.viewer
@require_POST
def change_password(request: HttpRequest) -> HttpResponse:
    user = _me(request)
    form = ChangePasswordForm(request.POST, user=user)
    if form.is_valid():
        if throttle.check_password(user.username, form.cleaned_data["current"], proxy.client_address(request)):
            accounts.set_password(user, form.cleaned_data["password"])
            auth.update_session_auth_hash(request, user)
            audit.record(request, "access:change_password")
            messages.success(request, "Your password is changed, and your other sessions are ended.")
            return redirect("access:account")
        form.add_error("current", "That is not your current password.")
    return _screen(request, 400, password_form=form)


@roles.viewer
@never_cache
@require_POST
def create_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST, user=_me(request))
    if form.is_valid():
        with errors_on(form):
            secret = tokens.issue(_me(request), **form.cleaned_data)
            audit.record(request, "access:create_token", detail="{name} ({role})".format(**form.cleaned_data))
            # Drawn at once: a redirect would have to keep the secret somewhere.
            return _screen(request, secret=secret)
    return _screen(request, 400, token_form=form)


@roles.viewer
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    if not (token := Token.objects.filter(user=_me(request), pk=token_id).first()):
        raise Http404("You have no such token.")
    token.delete()
    audit.record(request, "access:revoke_token", detail=token.name)
    messages.success(request, f"The token “{token.name}” is revoked.")
    return redirect("access:account")
