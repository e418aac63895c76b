"""How a failure is shown: as a screen, as a fragment in place, or as JSON, whichever the request asked for."""

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import Resolver404

from dashboard.hindsight import errors
from dashboard.problems import Problem, explain
from dashboard.server.connection import ServerStarting

_SERVER_ERRORS: list[tuple[type[Exception], str, int]] = [
    (errors.NotFound, "Not found", 404),
    (errors.Conflict, "That conflicts with what is there", 409),
    (errors.Rejected, "Hindsight refused that", 400),
    (errors.Unsupported, "This server cannot do that", 501),
    (errors.Unauthorized, "Hindsight rejected the token", 502),
    (errors.Timeout, "Hindsight is too slow to answer", 504),
    (errors.Unreachable, "Hindsight cannot be reached", 502),
    (errors.Overloaded, "Hindsight is overloaded", 503),
    (errors.HindsightError, "Hindsight failed", 502),
]


def wants_json(request: HttpRequest) -> bool:
    return request.get_preferred_type(["text/html", "application/json"]) == "application/json"


def _is_htmx(request: HttpRequest) -> bool:
    """From the header, since a request may fail before the middleware has set `request.htmx`."""
    return bool(request.headers.get("HX-Request"))


def respond(request: HttpRequest, title: str, message: str, status: int, *, server: bool = False) -> HttpResponse:
    context = {"title": title, "message": message, "about_server": server}
    if wants_json(request):
        response: HttpResponse = JsonResponse({"error": message}, status=status)
    elif _is_htmx(request):
        response = HttpResponse(render_to_string("shared/_error.html", context), status=status)
        # A failed read fills its target, which keeps polling; a failed write leaves the form as it was typed.
        response["HX-Reswap"] = "innerHTML"
        response["HX-Reselect"] = ".notice"
        response["HX-Push-Url"] = "false"
        if request.method != "GET":
            response["HX-Retarget"] = "#alerts"
    else:
        response = render(request, "shared/error.html", context, status=status)
    # The user has the cause in front of them; Django would log a bare "Bad Gateway" for every poll.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


def status_of(error: Problem | errors.HindsightError) -> int:
    if isinstance(error, Problem):
        return error.status
    return next(status for kind, _, status in _SERVER_ERRORS if isinstance(error, kind))


def from_error(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """The response for an error that we expect, or None for a bug."""
    if (message := explain(error)) is None:
        return None
    if isinstance(error, ServerStarting) and request.method == "GET" and not wants_json(request):
        if not _is_htmx(request):
            return render(request, "server/starting.html", {"status": error.progress})
        return respond(request, "Hindsight is starting", message, 503, server=True)
    if isinstance(error, Problem):
        return respond(request, error.heading, message, error.status)
    for kind, title, status in _SERVER_ERRORS:
        if isinstance(error, kind):
            return respond(request, title, message, status, server=status > 501)
    return _bare("The dashboard cannot use its storage", message, 503, request)


def _bare(title: str, message: str, status: int, request: HttpRequest) -> HttpResponse:
    """A screen without the top bar, for when the database or the request itself cannot be trusted."""
    if wants_json(request) or _is_htmx(request):
        return respond(request, title, message, status)
    return HttpResponse(render_to_string("shared/bare_error.html", {"title": title, "message": message}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "This host name is not allowed. Use localhost, or add the name to DASHBOARD_ALLOWED_HOSTS."
    elif isinstance(exception, RequestDataTooBig):
        message = "The form holds more than 16 MB of text."
    else:
        message = "The request is malformed or too large."
    return _bare("Bad request", message, 400, request)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, "Not allowed", str(exception) or "Your account may not do this.", 403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "The form has expired or came from another site. Go back, copy what you typed, reload and send it again."
    return respond(request, "Nothing was changed", message, 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "There is nothing at this address."
    if isinstance(exception, Http404) and not isinstance(exception, Resolver404):
        message = str(exception) or message
    elif request.path_info.startswith("/banks/"):
        message += " A bank with / in its id is unreachable: Hindsight's API cannot address it."
    return respond(request, "Not found", message, 404)


def crashed(request: HttpRequest) -> HttpResponse:
    return _bare("The dashboard failed", "This is a bug in the dashboard. Its log has the details.", 500, request)
