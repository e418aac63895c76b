"""Which Hindsight server to use, and why. Each source brings its own token, which goes nowhere else."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from django.conf import settings

from dashboard.hindsight import Client, errors
from dashboard.models import ChosenServer
from dashboard.problems import Problem

PLUGIN_FILES = ["coding-agent", "claude-code", "cursor", "codex", "opencode", "cline", "cursor-cli", "copilot-cli"]
MAX_CONFIG_BYTES = 2**20
PROBE_SECONDS = 2


@dataclass(frozen=True)
class Candidate:
    source: Literal["flag", "environment", "chosen", "plugin", "probe", "embedded"]
    reason: str
    #: Empty for the embedded server, whose address is known only once it runs.
    url: str = ""
    token: str = field(default="", repr=False)


EMBEDDED = Candidate("embedded", "no other server was named or found")


def clean_url(url: str, origin: str) -> str:
    """The URL in the one spelling that keys our records. The message never repeats it: it may hold a password."""
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        valid = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url or parts.query or parts.fragment:
        raise Problem(f"{origin} must be a URL such as http://127.0.0.1:8888.")
    if parts.username or parts.password:
        raise Problem(f"{origin} must not hold a user name or password. Give the token separately.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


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


def read_config(path: Path) -> dict[str, Any]:
    """A plugin's config. Empty if the file is missing or broken."""
    try:
        if not path.is_file():
            return {}
        with path.open("rb") as file:
            config = json.loads(file.read(MAX_CONFIG_BYTES))
    except (OSError, ValueError, RecursionError):
        return {}
    return config if isinstance(config, dict) else {}


def address_in(config: dict[str, Any]) -> tuple[str, str]:
    """The URL and the token in a config or in one of its sections, under any plugin's names for them."""
    url = config.get("apiUrl") or config.get("hindsightApiUrl") or config.get("hindsight_api_url")
    token = config.get("apiToken") or config.get("hindsightApiToken") or config.get("hindsight_api_token")
    # That mode ignores apiUrl, and the daemon runs only now and then, so it is left to the probe.
    return url if isinstance(url, str) and config.get("serverMode") != "daemon" else "", str(token or "")


def from_plugins() -> Iterator[Candidate]:
    """Servers named in the plugins' config files. A file that names none, or is broken, is passed over."""
    for name in PLUGIN_FILES:
        url, token = address_in(read_config(Path.home() / ".hindsight" / f"{name}.json"))
        try:
            url = clean_url(url, name)
        except Problem:
            continue
        yield Candidate("plugin", f"named in ~/.hindsight/{name}.json", url, token)


def from_probes(is_embedded: Callable[[str], bool] | None = None) -> Iterator[Candidate]:
    for address in settings.PROBE_URLS:
        url = clean_url(address, "Each of DASHBOARD_PROBE_URLS")
        if is_embedded and is_embedded(url):
            yield Candidate("probe", "its address is in DASHBOARD_PROBE_URLS")
            continue
        client = Client(url)
        try:
            client.within(PROBE_SECONDS).abilities()
        except errors.HindsightError:
            continue
        finally:
            client.close()
        yield Candidate("probe", "found running on this machine", url)


def found(is_embedded: Callable[[str], bool] | None = None) -> Candidate:
    return next(from_plugins(), None) or next(from_probes(is_embedded), None) or EMBEDDED
