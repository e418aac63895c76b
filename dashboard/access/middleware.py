"""With login on, a request passes only if its sender holds the role that `dashboard.roles` asks for."""

from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import Resolver404, ResolverMatch, resolve, reverse
from django.utils.functional import SimpleLazyObject

from dashboard import roles
from dashboard.access import accounts, audit, exposure, permissions, tokens
from dashboard.access.models import AuditEntry
from dashboard.web import error_pages
from dashboard.web.htmx import HtmxRequest
from dashboard.web.middleware import Handler

READING = {"GET", "HEAD", "OPTIONS"}


class Gate:
    """Works before the URL is dispatched, so that even "not found" is told only to those who have signed in."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HtmxRequest) -> HttpResponse:
        # A report needs its account even while login is off.
        if not exposure.needs_login(request) and not (_token_in(request) and _needed(request)[1] == "reporter"):
            request.can = permissions.OWNER  # type: ignore[attr-defined]
            return self.get_response(request)
        try:
            return self._guard(request)
        except DatabaseError as error:
            if response := error_pages.from_error(request, error):
                return response
            raise

    def _guard(self, request: HtmxRequest) -> HttpResponse:
        match, needed = _needed(request)
        if needed == "public":
            # Lazy, so that the health check reads no session.
            request.can = SimpleLazyObject(lambda: _by_session(request))  # type: ignore[attr-defined]
            return self.get_response(request)

        if secret := _token_in(request):
            if not (found := tokens.check(secret)):
                return _unauthorized(request, "The API token is wrong, revoked or expired.")
            request.user, can = found
            # No browser adds this header by itself, so another site cannot forge the request.
            request._dont_enforce_csrf_checks = True  # type: ignore[attr-defined]
        else:
            can = _by_session(request)
        request.can = can  # type: ignore[attr-defined]

        if not (can.view or can.token):
            return _ask_to_sign_in(request)
        if match is None:
            return self.get_response(request)
        writes = request.method not in READING and needed != "viewer"
        if refusal := _refusal(can, needed, match):
            if writes:
                audit.record_request(request, match, AuditEntry.Outcome.REFUSED)
            return error_pages.respond(request, "Not allowed", refusal, 403)
        # Reports come every few minutes from every machine, and would bury the log.
        is_logged = writes and needed != "reporter"
        return audit.run_logged(self.get_response, request, match) if is_logged else self.get_response(request)


def _needed(request: HttpRequest) -> tuple[ResolverMatch | None, roles.Role]:
    try:
        match = resolve(request.path_info)
    except Resolver404:
        return None, "viewer"
    return match, roles.required(match.func, request.method or "")


def _token_in(request: HttpRequest) -> str:
    """A sign-on proxy in front may send a bearer token of its own, which is not ours to judge."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" and secret.strip().startswith(tokens.PREFIX) else ""


def _by_session(request: HttpRequest) -> permissions.Rights:
    return permissions.Rights(accounts.role_of(request.user)) if isinstance(request.user, User) else permissions.NOBODY


def _refusal(can: permissions.Rights, needed: roles.Role, match: ResolverMatch) -> str:
    if can.token and match.app_name == "access":
        return "An API token cannot manage accounts or tokens. Sign in with a password."
    if not can.covers(needed):
        return f"This needs the {needed} role, and your {'token' if can.token else 'account'} has the {can.role} role."
    return ""


def _ask_to_sign_in(request: HtmxRequest) -> HttpResponse:
    if error_pages.wants_json(request):
        return _unauthorized(request, "Sign in, or send an API token as 'Authorization: Bearer TOKEN'.")
    if request.method in READING and not request.htmx:
        return redirect(f"{reverse('access:login')}?{urlencode({'next': request.get_full_path()})}")
    # Leaving the screen would lose what was typed on it.
    return _unauthorized(request, "You are signed out. Copy anything that you have typed, then reload to sign in.")


def _unauthorized(request: HttpRequest, message: str) -> HttpResponse:
    response = error_pages.respond(request, "Sign in first", message, 401)
    response["WWW-Authenticate"] = "Bearer"
    return response
