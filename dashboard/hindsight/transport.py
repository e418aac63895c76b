"""Sends requests: one pool, one deadline for each call, and retries only where repeating is harmless."""

import copy
import io
import json
import time
from collections.abc import Mapping
from typing import IO, Any
from urllib.parse import unquote, urlsplit

import httpx

from . import errors, failures
from .addresses import is_loopback, public_url, url_problem

DEFAULT_SECONDS = 30.0
SLOW_SECONDS = 330.0  # The server lets a call to its language model run for five minutes.
CONNECT_SECONDS = 5.0
RETRY_PAUSES = (0.05, 0.4)
MAX_RETRY_AFTER = 2.0
MAX_JSON_BYTES = 512 * 2**20

_BROKEN = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)
_PASSING = (429, 502, 503, 504)


class Transport:
    def __init__(self, url: str, token: str | None) -> None:
        self.url = public_url(url)
        self._token = (token or "").strip() or None
        self._limit: float | None = None
        self._url_problem = url_problem(url)
        parts = urlsplit("" if self._url_problem else url.strip())
        local = is_loopback(parts.hostname or "localhost")
        # Uvicorn drops an idle connection after 5 s; giving it up sooner keeps a write from racing that.
        limits = httpx.Limits(max_connections=64, max_keepalive_connections=16, keepalive_expiry=3)
        self._http = httpx.Client(
            auth=(unquote(parts.username), unquote(parts.password or "")) if parts.username and not token else None,
            # A transport of our own turns off the environment's proxies, but not its certificate settings.
            transport=httpx.HTTPTransport(limits=limits) if local else None,
            limits=limits,
            # On one machine, compressing costs the server more than it saves.
            headers={"User-Agent": "hindsight-dashboard", "Accept-Encoding": "identity" if local else "gzip"},
        )

    def within(self, seconds: float) -> "Transport":
        other = copy.copy(self)
        other._limit = seconds
        return other

    def close(self) -> None:
        self._http.close()

    def json(self, method: str, path: str, **options: Any) -> object:
        body = io.BytesIO()
        self.send(method, path, body, max_bytes=MAX_JSON_BYTES, **options)
        try:
            return json.loads(body.getvalue())
        except (ValueError, RecursionError):
            raise failures.from_unreadable(body.getvalue(), self.url) from None

    def send(
        self,
        method: str,
        path: str,
        into: IO[bytes],
        *,
        params: Mapping[str, Any] | None = None,
        slow: bool = False,
        repeatable: bool = False,
        max_bytes: int | None = None,
        **content: Any,
    ) -> None:
        """Writes the body of a successful answer into a seekable file, or raises a named error."""
        seconds = self._limit if self._limit is not None else SLOW_SECONDS if slow else DEFAULT_SECONDS
        deadline = time.monotonic() + seconds
        request = self._request(method, path, params or {}, content)
        pauses = list(RETRY_PAUSES) if repeatable or method == "GET" else []
        while True:
            try:
                response = self._exchange(request, into, deadline, max_bytes)
            except httpx.HTTPError as cause:
                error = failures.from_exception(cause, self.url, seconds)
                wait = 0.0 if isinstance(cause, _BROKEN) else None
            else:
                if response.is_success:
                    return
                into.seek(0)
                error = failures.from_status(response.status_code, response.headers, into.read(), self.url, self._token)
                wait = _retry_after(response)
            if wait is None or not pauses:
                raise error
            wait = max(wait, pauses.pop(0))
            if wait > MAX_RETRY_AFTER or time.monotonic() + wait >= deadline:
                raise error
            time.sleep(wait)

    def _request(self, method: str, path: str, params: Mapping[str, Any], content: dict[str, Any]) -> httpx.Request:
        if self._url_problem:
            raise errors.Unreachable(f"{self._url_problem} Correct HINDSIGHT_API_URL.")
        if self._token and not (self._token.isascii() and self._token.isprintable()):
            raise errors.Unauthorized("HINDSIGHT_API_TOKEN holds a character that no key has. Copy the key again.")
        query = {
            name: value.replace("\0", " ") if isinstance(value, str) else value
            for name, value in params.items()
            if value not in (None, "", [], ())
        }
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            return self._http.build_request(method, self.url + path, params=query, headers=headers, **content)
        except httpx.InvalidURL as cause:
            raise failures.from_exception(cause, self.url, 0) from None
        except UnicodeError:
            raise errors.Rejected("The text holds bytes that are not valid Unicode.") from None

    def _exchange(
        self, request: httpx.Request, into: IO[bytes], deadline: float, max_bytes: int | None
    ) -> httpx.Response:
        left = max(deadline - time.monotonic(), 0.001)
        request.extensions["timeout"] = httpx.Timeout(left, connect=min(left, CONNECT_SECONDS)).as_dict()
        into.seek(0)
        into.truncate()
        response = self._http.send(request, stream=True)
        try:
            # After a crash outside a handler the server resets the connection. Left unread, it leaves the pool.
            if response.status_code == 500 and "text/plain" in response.headers.get("content-type", ""):
                return response
            for chunk in response.iter_bytes():
                into.write(chunk)
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The body trickled past the deadline")
                if max_bytes and into.tell() > max_bytes:
                    raise errors.NotHindsight(f"The answer from {self.url} is larger than {max_bytes >> 20} MB.")
            return response
        finally:
            response.close()


def _retry_after(response: httpx.Response) -> float | None:
    if response.status_code not in _PASSING:
        return None
    wanted = response.headers.get("retry-after", "")
    return float(wanted) if wanted.isdecimal() else 0.0
