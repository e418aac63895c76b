"""Git URLs, as `scheme://host/path` or in the scp-like form `user@host:path`. No Django."""

import re
from dataclasses import dataclass

_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?:(?P<login>[^/?#]*)@)?(?P<host>[\w.-]+)(?::(?P<port>[0-9]{0,5}))?"
    r"(?P<path>/[^?#]*)?(?:[?#].*)?",
    re.IGNORECASE,
)
# Without a login the host needs a dot, or "C:/code" would be one.
_SCP = re.compile(r"(?:(?P<login>[\w.-]+)@|(?=[\w-]+\.[\w-]))(?P<host>[\w.-]+):(?!//)(?P<path>[^?#]+)(?:[?#].*)?")


@dataclass(frozen=True)
class GitUrl:
    scheme: str  # in lower case; "ssh" for the scp-like form
    login: str  # "user" or "user:password"
    host: str  # in lower case
    port: str  # as written; empty when there is none
    path: str  # without the outer slashes and ".git"
    is_scp: bool


def parse(text: str) -> GitUrl | None:
    """None for anything that names no host, such as a folder. This does not say that a URL is safe to fetch."""
    match = _URL.fullmatch(text) or _SCP.fullmatch(text)
    if match is None:
        return None
    parts = match.groupdict("")
    return GitUrl(
        scheme=parts.get("scheme", "ssh").lower(),
        login=parts["login"],
        host=parts["host"].lower(),
        port=parts.get("port", ""),
        path=parts["path"].strip("/").removesuffix(".git"),
        is_scp=match.re is _SCP,
    )


def looks_remote(text: str) -> bool:
    """Whether the text is meant as a remote's address, valid or not, rather than as a folder."""
    return bool(re.match(r"(?!file:///)[\w+.-]+://|[\w.-]+@[^/]+:|\w+::", text))


def name_in(url: str) -> str:
    """The name that a clone of this URL gets."""
    path = parsed.path if (parsed := parse(url)) else url.rstrip("/").removesuffix(".git")
    return path.rpartition("/")[2]


def without_credentials(url: str) -> str:
    """Also for a URL that does not parse. The query goes too, since it may hold a token."""
    return re.sub(r"(?<=://)[^/]*@", "", url).partition("?")[0]
