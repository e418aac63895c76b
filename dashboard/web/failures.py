"""Notices that a request failed although its view answered with a screen, so that no view has to say so twice.

A view tells a person by drawing a form with errors, by an error message, or by a status with a sentence in its
template. The audit log and a script that asked for JSON learn of it here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.contrib.messages import ERROR, get_messages
from django.contrib.messages.storage.base import Message
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict

from dashboard.web import error_pages
from dashboard.web.forms import Failed
from dashboard.web.middleware import Handler

#: Where a view without a form hands its template the cause.
CAUSE_NAMES = ("error", "failure", "problem", "refusal", "notice")
#: The only field of a POST that came with none.
NO_FIELDS = "no_fields"
NO_CAUSE = "That was not done. Send the form from a browser to see why."
CONFLICT = "That was not done, because of changes made meanwhile. Load the form again."


@dataclass
class Outcome:
    failed: bool = False
    #: What the view told the user, other than on a form.
    messages: list[Message] = field(default_factory=list)
    invalid_forms: list[BaseForm] = field(default_factory=list)
    cause: str = ""

    @property
    def invalid_fields(self) -> dict[str, list[str]]:
        found = {name: list(map(str, said)) for form in self.invalid_forms for name, said in form.errors.items()}
        return {name: said for name, said in found.items() if name != NON_FIELD_ERRORS}


def outcome_of(request: HttpRequest) -> Outcome:
    outcome: Outcome = vars(request).setdefault("outcome", Outcome())
    return outcome


def note_drawn(request: HttpRequest, context: Mapping[str, Any]) -> None:
    """Called with the context of each template that is drawn for the request."""
    outcome = outcome_of(request)
    # `errors` would validate a form that the view chose only to draw again.
    forms = [each for each in context.values() if issubclass(type(each), BaseForm) and each._errors]
    outcome.invalid_forms += [form for form in forms if form not in outcome.invalid_forms]
    outcome.cause = next((str(context[name]) for name in CAUSE_NAMES if context.get(name)), outcome.cause)


def report(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        outcome = outcome_of(request)
        # Taken now, because a template that shows the messages swaps this list for an empty one.
        queued: list[Message] = getattr(get_messages(request), "_queued_messages", [])
        if request.method == "POST" and not request.POST:
            # Such as one with a JSON body. `Form(request.POST or None)` would take it for a visit, and find no fault.
            request.POST = QueryDict(f"{NO_FIELDS}=")
        response = get_response(request)
        outcome.messages = list(queued)
        told = any(message.level >= ERROR for message in queued)
        outcome.failed = told or bool(outcome.invalid_forms) or response.status_code >= 400
        if outcome.failed and error_pages.wants_json(request) and not isinstance(response, JsonResponse):
            queued.clear()
            return _as_json(outcome, response)
        return response

    return middleware


def _as_json(outcome: Outcome, screen: HttpResponse) -> HttpResponse:
    said = [str(message) for message in outcome.messages if message.level >= ERROR]
    status = screen.status_code if screen.status_code >= 400 else 400
    for form in outcome.invalid_forms:
        for name, errors in form.errors.as_data().items():
            label = f"{form[name].label}: " if name in form.fields else ""
            said += [label + message for error in errors for message in error.messages]
            status = next((error.status for error in errors if isinstance(error, Failed)), status)
    fallback = {405: "This address does not take that method.", 409: CONFLICT}.get(status, NO_CAUSE)
    body = {"error": " ".join(said) or outcome.cause or fallback, "fields": outcome.invalid_fields}
    return JsonResponse(body, status=status, headers={"Allow": screen["Allow"]} if "Allow" in screen else None)
