"""The server that this process talks to."""

import threading
import time
from dataclasses import replace
from functools import cache

from django.conf import settings

from dashboard.hindsight import Client, errors
from dashboard.models import ChosenServer
from dashboard.server import discovery
from dashboard.server.addresses import EmbeddedAddress
from dashboard.server.addresses import local_address as local_address  # Migration 0003 takes it from here.
from dashboard.server.embedded import Embedded, Status

EMBEDDED_KEY = "embedded"
#: How soon a choice made in another web process is noticed.
RECHECK_SECONDS = 2


class ServerStarting(errors.Unreachable):
    """The embedded server is not ready: it is being installed, is starting, or failed to."""

    def __init__(self, progress: Status) -> None:
        failed = progress.phase == "failed"
        super().__init__(f"The embedded server {'failed' if failed else 'is not ready yet'}: {progress.detail}")
        self.progress = progress


@cache
def embedded() -> Embedded:
    return Embedded(settings.DATA_DIR, advice=_advice)


def _advice() -> list[str]:
    from dashboard.server import outdated_configs  # It imports this module.

    model = embedded().status().model
    return [*map(str, outdated_configs.find()), *([model.problem] if model.outcome == "dropped" else [])]


def embedded_address() -> EmbeddedAddress | None:
    """None before the embedded server's first start, and where its folder cannot be read."""
    server = embedded()
    try:
        address = EmbeddedAddress(server.port, server.former_ports, server.token_file, server.token)
    except OSError:
        return None
    return address if address.port or address.token else None


def is_embedded_address(url: str, token: str = "") -> bool:
    """Whether a config, a setting or a form with this URL and token means the embedded server, running or not.

    Without its token, its port does not count while another program holds it. This says who is meant, not that the
    URL and token would work as they are.
    """
    if not ((local := local_address(url)) and (ours := embedded_address()) and ours.matches(url, token)):
        return False
    return ours.has_token(token) or embedded().owns_port(*local, token.strip())


def recognised(candidate: discovery.Candidate) -> discovery.Candidate:
    """The embedded server if that is what the candidate names, for the same reason. Else the candidate itself."""
    if not is_embedded_address(candidate.url, candidate.token):
        return candidate
    return replace(candidate, url="", token="")


class Connection:
    """A server and why it was picked. Holding one costs no request, and works while the server is down."""

    def __init__(self, candidate: discovery.Candidate) -> None:
        self.candidate = candidate
        self.is_embedded = not candidate.url
        #: Keys our records of this server. The embedded one keeps its key when its port changes.
        self.key = candidate.url or EMBEDDED_KEY
        self._client = None if self.is_embedded else Client(candidate.url, candidate.token or None)
        self._started = False
        self._run = ""

    @property
    def url(self) -> str:
        """The server's address; empty while the embedded one has none."""
        return (embedded().status().url or "") if self.is_embedded else self.candidate.url

    @property
    def token(self) -> str:
        return embedded().status().token if self.is_embedded else self.candidate.token

    @property
    def label(self) -> str:
        return "Embedded server" if self.is_embedded else self.key.removeprefix("http://").removeprefix("https://")

    @property
    def client(self) -> Client:
        """Starts the embedded server on first use, and raises ServerStarting until it answers."""
        if self.is_embedded:
            self.start()
            status = embedded().status()
            if status.phase != "ready" or not status.url:
                raise ServerStarting(status)
            # A client remembers what its server can do, which a restart may have changed.
            if self._client is None or (self._client.url, self._run) != (status.url, status.run):
                self._client, self._run = Client(status.url, status.token), status.run
        assert self._client is not None
        return self._client

    def start(self) -> None:
        if self.is_embedded and not self._started:
            self._started = True
            embedded().start()


class _State:
    flag_url = ""
    found: discovery.Candidate | None = None
    #: The server as it was named, which may be by an address of the embedded one.
    named: discovery.Candidate | None = None
    current: Connection | None = None
    checked = 0.0

    def __init__(self) -> None:
        self.used: dict[str, Connection] = {}


_lock = threading.Lock()
_state = _State()


def current() -> Connection:
    with _lock:
        if _state.current is None or time.monotonic() - _state.checked > RECHECK_SECONDS:
            candidate = discovery.named(_state.flag_url) or discovery.chosen()
            if candidate is None:
                # Looked for once: a server that goes down is an error, never a reason to write elsewhere.
                candidate = _state.found = _state.found or discovery.found(is_embedded_address)
            if _state.current is None or _state.named != candidate:
                _state.named, _state.current = candidate, Connection(recognised(candidate))
                _state.used[_state.current.key] = _state.current
            _state.checked = time.monotonic()
        return _state.current


def known() -> dict[str, Connection]:
    """Every server that this process has used, by key, so that a job ends on the server it began on."""
    current()
    return dict(_state.used)


def choose(url: str, token: str = "") -> None:
    """Remember a server from now on. An empty URL is the embedded one."""
    if is_embedded_address(url, token):
        url = token = ""
    ChosenServer.objects.update_or_create(pk=1, defaults={"url": url, "token": token})
    _state.checked = -RECHECK_SECONDS


def choose_automatically() -> None:
    ChosenServer.objects.all().delete()
    _state.found = None
    _state.checked = -RECHECK_SECONDS


def reset(flag_url: str = "") -> None:
    """Forget every server, and from now on prefer the one given with --api-url."""
    global _state
    _state = _State()
    _state.flag_url = flag_url


def release() -> None:
    """Let the embedded server stop, unless another process still uses it."""
    if embedded.cache_info().currsize:
        embedded().release()
