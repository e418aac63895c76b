"""Comparing the server that a plugin names with ours."""

import re
from urllib.parse import urlsplit

from dashboard.hindsight.addresses import is_loopback

_API_SUFFIX = re.compile(r"/(v1(/default(/banks(/.*)?)?)?|mcp(/.*)?|docs|health|version)$")


def same_server(one: str, other: str) -> bool:
    return _identity(one) == _identity(other)


def wrong_suffix(url: str, ours: str) -> str:
    """What a base URL wrongly ends in, if anything: a part of the API's own paths, or any path on our server."""
    _, slash, path = url.partition("://")[2].partition("/")
    if ours and path and same_server(url.removesuffix(slash + path), ours):
        return slash + path
    match = _API_SUFFIX.search(slash + path)
    return match[0] if match and not same_server(url, ours) else ""


def _identity(url: str) -> object:
    try:
        parts = urlsplit(url.strip())
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return url
    host = parts.hostname or ""
    return "localhost" if is_loopback(host) else host, port, parts.path.rstrip("/")
