"""Everybody's accounts, for admins."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard import roles
from dashboard.access import accounts, links
from dashboard.access.forms import NewAccountForm, RoleForm
from dashboard.access.models import Token
from dashboard.problems import Problem


def _account(user_id: int) -> User:
    if user := User.objects.filter(pk=user_id).first():
        return user
    raise Http404("There is no such account.")


def _screen(request: HttpRequest, user: User, **context: Any) -> HttpResponse:
    role = accounts.role_of(user)
    known = {"account": user, "form": RoleForm(initial={"role": role}), "tokens": Token.objects.filter(user=user)}
    return render(request, "access/person.html", known | context)


def _with_link(request: HttpRequest, user: User) -> HttpResponse:
    return _screen(request, user, link=request.build_absolute_uri(links.set_password(user)))


@roles.admin
@never_cache
def listing(request: HttpRequest) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        user = accounts.create(form.cleaned_data["username"], form.cleaned_data["role"])
        messages.success(request, f"Added {user.username} as {accounts.role_of(user)}.")
        return _with_link(request, user)
    users = User.objects.annotate(token_count=Count("tokens")).order_by("username")
    context = {"form": form, "people": [(user, accounts.role_of(user)) for user in users]}
    return render(request, "access/people.html", context, status=400 if form.errors else 200)


@roles.admin
def person(request: HttpRequest, user_id: int) -> HttpResponse:
    user = _account(user_id)
    if request.method != "POST":
        return _screen(request, user)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Problem("The role must be viewer, editor or admin.")
    accounts.set_role(user, form.cleaned_data["role"])
    messages.success(request, f"{user.username} now has the {form.cleaned_data['role']} role.")
    return redirect("access:account" if user == request.user else "access:people")


@roles.admin
@never_cache
@require_POST
def reset(request: HttpRequest, user_id: int) -> HttpResponse:
    user = _account(user_id)
    if user == request.user:
        raise Problem("Change your own password on your account's screen.")
    accounts.set_password(user, None)
    Token.objects.filter(user=user).delete()
    messages.success(request, f"The password, sessions and tokens of {user.username} no longer work.")
    return _with_link(request, user)


@roles.admin
@require_POST
def remove(request: HttpRequest, user_id: int) -> HttpResponse:
    user = _account(user_id)
    accounts.remove(user)
    messages.success(request, f"Removed {user.username}.")
    return redirect("access:people")
