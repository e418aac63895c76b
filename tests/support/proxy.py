"""A proxy that stands in front of a server, records what passes and breaks it on request."""

import contextlib
import json
import re
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

import httpx

from tests.support import loopback, ports

HOP_HEADERS = {"host", "connection", "content-length", "transfer-encoding", "content-encoding", "accept-encoding"}


@dataclass
class Request:
    method: str
    path: str
    query: str
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    status: int
    body: bytes
    headers: dict = field(default_factory=dict)


@dataclass
class Rule:
    """`act(request, forward)` gives a Response, or None to drop the connection."""

    act: Callable
    path: str = ""
    method: str | None = None
    when: Callable | None = None
    nth: int | None = None
    times: int | None = None
    matched: int = 0
    hits: int = 0

    def claims(self, request):
        if self.method not in (None, request.method) or not re.search(self.path, request.path):
            return False
        if self.when and not self.when(request):
            return False
        self.matched += 1
        limit = self.times or (1 if self.nth else None)
        if self.matched < (self.nth or 1) or self.hits == limit:
            return False
        self.hits += 1
        return True


class Proxy:
    """Every fault takes these keywords, and returns its Rule (see `.hits`). The newest matching rule wins.

    path: a regular expression searched for in the still-encoded path. method. when: a test on the Request.
    nth: only the nth matching request (with `times`: from the nth on). times: at most this many requests.
    Where there is `after=True`, the real server gets the request first, and only its answer is lost.
    """

    def __init__(self, target, token=None):
        self.target, self.token = target, token
        self.requests = []
        self._rules = []
        self._lock = threading.Lock()
        self._healed = threading.Event()
        self._connections = set()
        self._http = httpx.Client(trust_env=False, timeout=600, limits=httpx.Limits(max_keepalive_connections=0))
        # The port must still be free after `down()`, and refuse connections until `heal()`.
        self._reservation = contextlib.ExitStack()
        self._port = self._reservation.enter_context(ports.reserved())
        self._listen(self._port)
        self.url = self._server.url

    def rule(self, act, **where):
        self._rules.append(rule := Rule(act, **where))
        return rule

    def status(self, code, body=None, headers=None, *, after=False, **where):
        body = {"detail": f"The proxy answered {code}."} if body is None else body
        content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        response = Response(code, content, {name.lower(): value for name, value in (headers or {}).items()})
        return self._instead(response, after, where)

    def html(self, code=200, **where):
        page = "<!doctype html><html><title>Gateway</title><body><h1>Please sign in</h1></body></html>"
        return self.status(code, page, {"content-type": "text/html"}, **where)

    def drop(self, *, after=False, **where):
        """Close the connection without an answer."""
        return self._instead(None, after, where)

    def slow(self, seconds, *, after=False, **where):
        """Hold the request (or, with `after`, its answer) for that long, or until `heal()`."""
        healed = self._healed

        def act(request, forward):
            response = forward(request) if after else None
            healed.wait(seconds)
            return response or forward(request)

        return self.rule(act, **where)

    def cut_off(self, **where):
        """Send the first half of the real answer as if it were whole."""
        return self._change(lambda body: body[: len(body) // 2], where)

    def rewrite(self, change, **where):
        """Pass the real JSON answer through `change`, which edits it in place or returns another."""

        def edit(body):
            value = json.loads(body)
            changed = change(value)
            return json.dumps(value if changed is None else changed).encode()

        return self._change(edit, where)

    def without(self, *names, **where):
        """Remove these fields at every depth."""
        return self.rewrite(_each_object(lambda item: {k: v for k, v in item.items() if k not in names}), **where)

    def extra(self, **where):
        """Add an unknown field to every object that has an id, and to the outermost."""
        novelty = {"field_from_the_future": {"nested": [1]}}
        inner = _each_object(lambda item: item | novelty if {"id", "bank_id"} & item.keys() else item)
        return self.rewrite(lambda value: inner(value) | novelty if isinstance(value, dict) else inner(value), **where)

    def down(self):
        """Refuse connections until `heal()`."""
        if self._server:
            self._server.close()
            self._server = None
        for connection in self._connections.copy():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def heal(self):
        """Forget every rule, let held requests go, and listen again."""
        self._rules.clear()
        self._healed.set()
        self._healed = threading.Event()
        if not self._server:
            self._listen(self._port)

    def seen(self, path="", method=None):
        return [each for each in self.requests if method in (None, each.method) and re.search(path, each.path)]

    def close(self):
        self._healed.set()
        self.down()
        self._reservation.close()

    def _instead(self, response, after, where):
        def act(request, forward):
            if after:
                forward(request)
            return response

        return self.rule(act, **where)

    def _change(self, edit, where):
        def act(request, forward):
            response = forward(request)
            if response and response.status < 300 and "json" in response.headers.get("content-type", ""):
                response.body = edit(response.body)
            return response

        return self.rule(act, **where)

    def _forward(self, request):
        url = self.target + request.path + (f"?{request.query}" if request.query else "")
        try:
            real = self._http.request(request.method, url, headers=_end_to_end(request.headers), content=request.body)
        except httpx.TransportError:
            return None
        return Response(real.status_code, real.content, _end_to_end(real.headers))

    def _respond(self, request):
        with self._lock:
            self.requests.append(request)
            rule = next((rule for rule in reversed(self._rules) if rule.claims(request)), None)
        return rule.act(request, self._forward) if rule else self._forward(request)

    def _listen(self, port):
        proxy = self

        class Handler(loopback.Handler):
            def handle(self):
                proxy._connections.add(self.connection)
                try:
                    super().handle()
                finally:
                    proxy._connections.discard(self.connection)

            def relay(self):
                path, _, query = self.path.partition("?")
                headers = {name.lower(): value for name, value in self.headers.items()}
                if response := proxy._respond(Request(self.command, path, query, headers, self.read_body())):
                    self.reply(response.status, response.body, response.headers)
                else:
                    self.close_connection = True

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = relay

        self._server = loopback.Server(Handler, port)


def _end_to_end(headers):
    return {name: value for name, value in headers.items() if name not in HOP_HEADERS | {"date", "server"}}


def _each_object(change):
    def walk(value):
        if isinstance(value, dict):
            return change({name: walk(item) for name, item in value.items()})
        return [walk(item) for item in value] if isinstance(value, list) else value

    return walk
