"""A form that a double click sends twice is acted on once, and both requests get the same answer.

The script stops most second clicks. This stops those of a browser without it. The CSRF token in a form is masked anew
each time that the form is drawn, so the same text sent from a form that was opened again is not taken for a repeat.
"""

import copy
import hashlib
import threading
import time
from dataclasses import dataclass, field
from math import inf

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH

from dashboard.web.middleware import Handler

#: For how long after a form was accepted the same again counts as its second click.
SECONDS = 5


@dataclass
class _Sent:
    digest: bytes
    answered: threading.Event = field(default_factory=threading.Event)
    response: HttpResponse | None = None
    until: float = inf


class ActOnce:
    """Sits outside sessions and messages, so that the repeated answer has their cookies too."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self._latest: dict[tuple[str | None, ...], _Sent] = {}
        self._lock = threading.Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_from_a_drawn_form(request):
            return self.get_response(request)
        browser = tuple(map(request.COOKIES.get, (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)))
        this = _Sent(_digest(request))
        with self._lock:
            self._latest = {key: sent for key, sent in self._latest.items() if sent.until > time.monotonic()}
            first = self._latest.get(browser)
            if first is None or first.digest != this.digest:
                first = self._latest[browser] = this
        if first is this:
            return self._act(request, this)
        first.answered.wait()
        return _copy(first.response) if first.response else self.get_response(request)

    def _act(self, request: HttpRequest, sent: _Sent) -> HttpResponse:
        try:
            response = self.get_response(request)
            sent.response = None if response.streaming else _copy(response)
            return response
        finally:
            # A form that was not accepted may be tried again at once.
            accepted = sent.response is not None and sent.response.status_code == 302
            sent.until = time.monotonic() + SECONDS if accepted else -inf
            sent.answered.set()


def _is_from_a_drawn_form(request: HttpRequest) -> bool:
    if request.method != "POST" or "HX-Request" in request.headers:
        return False
    token = request.POST.get("csrfmiddlewaretoken", "")
    return len(token) == CSRF_TOKEN_LENGTH and settings.CSRF_COOKIE_NAME in request.COOKIES


def _digest(request: HttpRequest) -> bytes:
    files = [(name, file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = [request.get_full_path(), request.headers.get("Authorization"), list(request.POST.lists()), files]
    return hashlib.sha256(ascii(sent).encode()).digest()


def _copy(response: HttpResponse) -> HttpResponse:
    """The middleware around this one changes the response that it is given."""
    same = copy.copy(response)
    same.headers = copy.deepcopy(response.headers)
    same.cookies = copy.deepcopy(response.cookies)
    return same
