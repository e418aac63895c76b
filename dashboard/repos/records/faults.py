"""Reduces an error text to its kind. The text itself is dropped, since it can echo a token or a prompt."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from dashboard.hindsight.addresses import public_url
from dashboard.model_errors import NO_MODEL
from dashboard.plugins.files import text_of

#: Faults of the set-up as a whole, which any later answer from the server disproves.
CONNECTION_FAULTS = frozenset({"token", "refused", "host", "tls", "network", "url", "route", "daemon", "not_hindsight"})
MODEL_FAULTS = frozenset({"no_model", "maybe_no_model"})

_HTTP = re.compile(
    r"HTTP (?P<a>\d{3}) from (?P<first>\S+?):?(?: |$)|[A-Z]{3,6} (?P<second>\S+) -> (?P<b>\d{3})|reflect (?P<c>\d{3})"
)
_BANK_PATH = re.compile(r"(.*?)/v1/default/banks/([^/?]+)/")
_REFUSED_AT = re.compile(r"ECONNREFUSED ([\d.]{7,15}:\d{1,5})")
_STATUSES = {401: "token", 403: "token", 402: "credit", 404: "route", 405: "route", 408: "timeout", 413: "too_large"}
_WORDS = [
    ("url", r"^invalid_url|invalid url|failed to parse url|unknown url type|unknown scheme"),
    ("daemon", r"^api_url"),
    ("input", r"^bad_stdin"),
    ("busy", r"^rate limited"),
    ("refused", r"econnrefused|connection refused|actively refused"),
    ("timeout", r"timed out|timeout|operation was aborted|etimedout"),
    ("host", r"enotfound|eai_again|name or service|nodename nor|name resolution|getaddrinfo|no address associated"),
    ("tls", r"certificate|ssl|tls"),
    ("network", r"econnreset|reset by peer|unreach|no route|remote end closed|other side closed|fetch failed|urlopen"),
    ("not_hindsight", r"expecting value|unexpected token|not valid json"),
]


class Fault(NamedTuple):
    kind: str
    status: int = 0
    url: str = ""
    bank: str = ""


def classify(error: object) -> Fault:
    text = text_of(error, 1000)
    if request := _HTTP.match(text):
        status = int(request["a"] or request["b"] or request["c"])
        path = _BANK_PATH.match(request["first"] or request["second"] or "")
        url, bank = (public_url(path[1]), text_of(unquote(path[2]))) if path else ("", "")
        # Cursor cuts its reason short, so with a long id only the start of the server's sentence is left.
        if status == 404 and re.search(r"bank '|bank .* not found", text[request.end() :], re.IGNORECASE):
            return Fault("no_bank", status, url, bank)
        if re.search(NO_MODEL, text[request.end() :], re.IGNORECASE):
            return Fault("no_model", status, url, bank)
        if text.strip() == "reflect 400":  # Early releases leave the server's answer out.
            return Fault("maybe_no_model", status)
        return Fault(kind_of_status(status), status, url, bank)
    refused = _REFUSED_AT.search(text)
    kind = next((kind for kind, pattern in _WORDS if re.search(pattern, text, re.IGNORECASE)), "other")
    return Fault(kind, url=f"http://{refused[1]}" if refused else "")


def kind_of_status(status: int) -> str:
    if status in (429, 503):
        return "busy"
    return _STATUSES.get(status) or ("server" if status >= 500 else "rejected" if status >= 400 else "route")
