"""Server URLs: their one spelling, and whether one means the embedded server."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from dashboard.hindsight.addresses import is_loopback, url_problem
from dashboard.problems import Problem


def clean_url(url: str, origin: str) -> str:
    """The URL in the one spelling that keys our records. The message never repeats it: it may hold a password."""
    url = url.strip() if "://" in url else f"http://{url.strip()}"
    if url_problem(url) or not url.isprintable() or (parts := urlsplit(url)).port == 0:
        raise Problem(f"{origin} must be a URL such as http://127.0.0.1:8888.")
    if parts.username or parts.password:
        raise Problem(f"{origin} must not hold a user name or password. Give the token separately.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def local_address(url: str) -> tuple[str, int] | None:
    """The host and port of a URL on this machine, however it is spelled."""
    try:
        parts = urlsplit(clean_url(url, "The address"))
    except Problem:
        return None
    host = (parts.hostname or "").rstrip(".")
    return (host, parts.port or (443 if parts.scheme == "https" else 80)) if is_loopback(host) else None


@dataclass(frozen=True)
class EmbeddedAddress:
    """The embedded server's ports and token, as its files have them. It need not be running."""

    port: int
    former_ports: list[int]
    token_file: Path
    token: str = field(repr=False)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def has_token(self, token: str) -> bool:
        return bool(self.token) and token.strip() == self.token

    def matches(self, url: str, token: str) -> bool:
        """With its token, any port on this machine does, since it may have moved. Without, only its present port."""
        address = local_address(url)
        return address is not None and (address[1] == self.port or self.has_token(token))

    def outdated_port(self, url: str, token: str) -> int:
        """The port in a URL that meant this server before it moved, or 0. Another token means another server."""
        address = local_address(url)
        if address is None or address[1] == self.port:
            return 0
        return address[1] if self.has_token(token) or (not token and address[1] in self.former_ports) else 0
