"""Turns each way in which a request can fail into a named error that says what to change."""

import json
import re
import ssl
from collections.abc import Mapping

import httpx

from dashboard import model_errors

from . import errors
from .addresses import API_SUFFIX, public_url

MAX_DETAIL = 600
GIVE_MODEL = "For the embedded server, choose one at /server/model/. On another, set HINDSIGHT_API_LLM_PROVIDER."
NEEDS_MODEL = f"This needs a language model, and the Hindsight server has none. {GIVE_MODEL}"
_GONE = re.compile(r"(Memory|Document|Mental model|Entity|Directive)\b.* not found\.?")


class TlsFailed(errors.Unreachable):
    """The certificate is not trusted, or the server does not speak TLS."""


class ConnectionBroken(errors.Unreachable):
    """A proxy refused the connection, or it broke before the answer was complete."""


def from_exception(error: Exception, url: str, seconds: float) -> errors.HindsightError:
    if isinstance(error, httpx.ConnectTimeout):
        return errors.Timeout(f"{url} did not accept a connection in time. Check HINDSIGHT_API_URL and the network.")
    if isinstance(error, httpx.TimeoutException):
        return errors.Timeout(f"Hindsight at {url} did not answer within {seconds:g} s. It may be busy: try again.")
    if isinstance(error, httpx.InvalidURL):
        return errors.Rejected("The request does not fit in a URL: shorten it, or check HINDSIGHT_API_URL.")
    if isinstance(error, httpx.ProxyError):
        return ConnectionBroken(f"The proxy would not connect to {url}. Check HTTPS_PROXY and NO_PROXY.")
    if not isinstance(error, httpx.ConnectError):
        return ConnectionBroken(f"The answer from {url} was cut off: the connection broke. Try again.")
    if _is_caused_by(error, ssl.SSLCertVerificationError):
        return TlsFailed(
            f"The TLS certificate of {url} is not trusted. Set SSL_CERT_FILE to its authority's certificate."
        )
    if _is_caused_by(error, ssl.SSLError):
        return TlsFailed(f"{url} does not speak TLS. Try http:// in HINDSIGHT_API_URL.")
    return errors.Unreachable(f"Nothing answers at {url}. Start Hindsight there, or correct HINDSIGHT_API_URL.")


def _is_caused_by(error: BaseException | None, kind: type[Exception]) -> bool:
    """httpx wraps what the socket raised, and so does the library below it."""
    return error is not None and (isinstance(error, kind) or _is_caused_by(error.__cause__ or error.__context__, kind))


def from_unreadable(body: bytes, url: str) -> errors.NotHindsight:
    """For a successful status whose body is not JSON."""
    start = body[:200].lstrip()[:1]
    if start == b"<":
        return _web_page(url, 200)
    if start in (b"{", b"[", b""):
        return errors.NotHindsight(
            f"The answer from {url} was cut off: its JSON is incomplete. Try again, and check any proxy in between."
        )
    return errors.NotHindsight(f"{url} did not answer in JSON, so it is not Hindsight's API. Check HINDSIGHT_API_URL.")


def from_status(
    status: int, headers: Mapping[str, str], body: bytes, url: str, token: str | None
) -> errors.HindsightError:
    detail = _detail(body, token)
    kind: type[errors.HindsightError]
    if 300 <= status < 400:
        target = _masked(public_url(headers.get("location", "")), token)[:200] or "another address"
        kind = errors.NotHindsight
        message = (
            f"{url} redirects to {target}. Redirects are not followed, so that the token stays where it belongs: "
            "set HINDSIGHT_API_URL to the final address of the API."
        )
    elif status in (401, 403):
        kind = errors.Unauthorized
        said = "rejected the token" if token else "wants a token"
        why = f" It said: {detail}" if status == 403 and detail else ""
        message = f"Hindsight at {url} {said} ({status}). Set HINDSIGHT_API_TOKEN to a key that it accepts.{why}"
    elif status == 413:
        kind, message = errors.Rejected, f"That is too large for the server, or for a proxy in front of it. {detail}"
    elif status in (429, 503):
        kind, message = errors.Overloaded, f"Hindsight at {url} is too busy to answer ({status}). Try again shortly."
    elif body.lstrip().startswith(b"<") or "html" in headers.get("content-type", ""):
        return _web_page(url, status)
    elif "LLM provider" in detail and "'none'" in detail:
        kind, message = errors.Unsupported, NEEDS_MODEL
    elif status in (502, 504):
        kind = errors.Unreachable
        message = f"A proxy at {url} could not reach Hindsight ({status}). Check that the server behind it is running."
    elif "uq_kp_folder_pagename" in detail:
        kind, message = errors.Conflict, "A page with that name is already in that folder."
    elif status >= 500 and model_errors.is_from_provider(detail):
        kind, message = errors.ServerFault, model_errors.sentence(detail)
    elif status >= 500:
        kind, said = errors.ServerFault, model_errors.own_words(detail)
        message = f"Hindsight failed with an internal error ({status}); its log has the cause. {said}"
    elif status == 404 and "is disabled" in detail:
        kind, message = errors.Unsupported, f"The server has this switched off. {detail}"
    elif status == 404 and detail in ("", "Not Found") and (suffix := API_SUFFIX.search(url)):
        kind = errors.NotHindsight
        message = f"The server's URL must not end in {suffix[0]}. Set HINDSIGHT_API_URL to {url[: suffix.start()]}."
    elif status == 404 and detail in ("", "Not Found"):
        # Not NotFound: callers take that as word that an item is gone, and a proxy's 404 says no such thing.
        kind = errors.NotHindsight
        message = f"{url} has no such route (404). Check that HINDSIGHT_API_URL names Hindsight's API, 0.9 or later."
    elif status == 404 and (gone := _GONE.fullmatch(detail)):
        kind, message = errors.NotFound, f"That {gone[1].lower()} is not in this bank. It may have been deleted."
    elif status == 404:
        kind, message = errors.NotFound, f"Hindsight says: {detail.rstrip('.')}."
    elif status in (405, 410):
        kind, message = errors.Unsupported, f"This version of Hindsight does not offer that ({status})."
    else:
        kind = errors.Conflict if status == 409 else errors.Rejected
        message = f"Hindsight refused that: {detail.rstrip('.') or status}."
    return kind(message.strip(), status=status, detail=detail)


def _web_page(url: str, status: int) -> errors.NotHindsight:
    return errors.NotHindsight(
        f"{url} answered with a web page ({status}), not with Hindsight's API. A proxy, a login page or the control "
        "plane may be in the way: point HINDSIGHT_API_URL at the API itself, usually on port 8888.",
        status=status,
    )


def _detail(body: bytes, token: str | None) -> str:
    try:
        detail = json.loads(body)["detail"]
        if isinstance(detail, list):
            detail = "; ".join(f"{'.'.join(map(str, item['loc'][1:]))}: {item['msg']}" for item in detail)
    except (ValueError, TypeError, KeyError, RecursionError):
        return ""
    text = " ".join(_masked(str(detail), token).split())
    return text if len(text) <= MAX_DETAIL else text[:MAX_DETAIL] + "…"


def _masked(text: str, token: str | None) -> str:
    return text.replace(token, "[token]") if token else text
