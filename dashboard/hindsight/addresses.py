"""Server URLs, bank ids, and how ids become URL paths."""

import ipaddress
import re
import unicodedata
from urllib.parse import quote, urlsplit, urlunsplit

from .errors import NotFound, Rejected

API = "/v1/default"
#: The API's own paths, in which a server's base URL must not end.
API_SUFFIX = re.compile(r"/(v1(/default(/banks(/.*)?)?)?|mcp(/.*)?|docs|health|version)$")
MAX_BANK_ID_BYTES = 192
MAX_ID_LENGTH = 4000


def url_problem(url: str) -> str | None:
    """Why this cannot be a server's URL, if it cannot."""
    try:
        parts = urlsplit(url.strip())
        _ = parts.port
    except ValueError:
        return "The server's URL is malformed. It should look like http://localhost:8888."
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return "The server's URL must start with http:// or https:// and name a host, as in http://localhost:8888."
    if parts.query or parts.fragment or any(character.isspace() for character in url.strip()):
        return "The server's URL must not hold a space, a ? or a #."
    return None


def public_url(url: str) -> str:
    """The URL as it may be shown: no credentials, query or trailing slash."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    if parts.path and not (parts.scheme or parts.netloc or "/" in parts.path or parts.path == "localhost"):
        return "(not a URL)"  # It may be a token that was put in the wrong field.
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path.rstrip("/"), "", ""))


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def bank_id_problem(bank: str, *, new: bool = True) -> str | None:
    """Why a bank with this id cannot be created or, with `new=False`, cannot even be reached."""
    if not bank.strip() if new else not bank:
        return "A bank id cannot be empty."
    if "/" in bank:
        return "A bank whose id contains “/” is unreachable: Hindsight's API reads it as part of the address."
    if bank in (".", ".."):
        return f"A bank called “{bank}” is unreachable: browsers and proxies read it as part of the address."
    if any(_is_unsendable(c) or (new and unicodedata.category(c) == "Cc") for c in bank):
        return "A bank id cannot contain control characters."
    if len(bank.encode()) > (MAX_BANK_ID_BYTES if new else MAX_ID_LENGTH):
        return f"A bank id can be at most {MAX_BANK_ID_BYTES} bytes long."
    if new and bank.startswith("_"):
        return "A bank id cannot start with “_”: Hindsight reserves that."
    return None


def bank_path(bank: str, *segments: str) -> str:
    """The path of a bank, or of something in it.

    The server decodes %2F before routing, so an id with a slash could reach another route: deleting the bank
    "a/memories" would wipe the memories of "a". Such ids are refused here.
    """
    if problem := bank_id_problem(bank, new=False):
        raise Rejected(problem)
    return "/".join([f"{API}/banks", quote(bank, safe=""), *map(segment, segments)])


def segment(text: str, *, slashes: bool = False) -> str:
    if (
        text in ("", ".", "..")
        or len(text) > MAX_ID_LENGTH
        or ("/" in text and not slashes)
        or any(map(_is_unsendable, text))
    ):
        raise NotFound(f"Hindsight's API cannot address anything with the id {text[:80]!r}.")
    return quote(text, safe="")


def _is_unsendable(character: str) -> bool:
    return character == "\0" or unicodedata.category(character) == "Cs"
