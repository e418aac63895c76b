"""Comparing the server that a plugin names with ours."""

import re
from urllib.parse import urlsplit

from dashboard.hindsight.addresses import is_loopback

_API_SUFFIX = re.compile(r"/(v1(/default(/banks(/.*)?)?)?|mcp(/.*)?|docs|health|version)$")


def same_server(one: str, other: str) -> bool:
    return _identity(one) == _identity(other)


def wrong_suffix(url: str) -> str:
    """The part of the API's own paths that a base URL wrongly ends in, if any."""
    match = _API_SUFFIX.search(url.partition("://")[2])
    return match[0] if match else ""


def _identity(url: str) -> object:
    try:
        parts = urlsplit(url.strip())
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return url
    host = parts.hostname or ""
    return "localhost" if is_loopback(host) else host, port, parts.path.rstrip("/")
