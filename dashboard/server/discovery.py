"""Which Hindsight server to use, and why. Each source brings its own token, which goes nowhere else."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from django.conf import settings

from dashboard.hindsight import Client, errors
from dashboard.models import ChosenServer
from dashboard.plugins.machine import Machine
from dashboard.plugins.servers import configured_servers
from dashboard.problems import Problem
from dashboard.server.addresses import clean_url

PROBE_SECONDS = 2


@dataclass(frozen=True)
class Candidate:
    source: Literal["flag", "environment", "chosen", "plugin", "probe", "embedded"]
    reason: str
    #: Empty for the embedded server, whose address is known only once it runs.
    url: str = ""
    token: str = field(default="", repr=False)


EMBEDDED = Candidate("embedded", "no other server was named or found")


def named(flag_url: str) -> Candidate | None:
    """The server given on the command line or in the environment."""
    url = settings.HINDSIGHT_API_URL and clean_url(settings.HINDSIGHT_API_URL, "HINDSIGHT_API_URL")
    token = settings.HINDSIGHT_API_TOKEN
    if flag_url:
        flag_url = clean_url(flag_url, "--api-url")
        return Candidate("flag", "given with --api-url", flag_url, token if url in {"", flag_url} else "")
    return Candidate("environment", "set in HINDSIGHT_API_URL", url, token) if url else None


def chosen() -> Candidate | None:
    row = ChosenServer.objects.first()
    return Candidate("chosen", "chosen on the connection screen", row.url, row.token) if row else None


def from_plugins() -> Iterator[Candidate]:
    """Servers named at the top of the plugins' config files. A file that names none, or is broken, is passed over."""
    for server in configured_servers(Machine.at()):
        if not server.source.section:
            with suppress(Problem):
                yield Candidate("plugin", f"named in {server.source}", clean_url(server.url, "The URL"), server.token)


def from_probes(is_embedded: Callable[[str], bool]) -> Iterator[Candidate]:
    for address in settings.PROBE_URLS:
        url = clean_url(address, "Each of DASHBOARD_PROBE_URLS")
        if is_embedded(url):
            yield Candidate("probe", "its address is in DASHBOARD_PROBE_URLS")
            continue
        try:
            with Client(url) as client:
                client.within(PROBE_SECONDS).abilities()
        except errors.HindsightError:
            continue
        yield Candidate("probe", "found running on this machine", url)


def found(is_embedded: Callable[[str], bool]) -> Candidate:
    return next(from_plugins(), None) or next(from_probes(is_embedded), None) or EMBEDDED
