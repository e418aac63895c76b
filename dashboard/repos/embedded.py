"""The embedded server as its files describe it, so that a fix can name them. It need not be running."""

from dataclasses import dataclass, field
from pathlib import Path

from dashboard.repos.files import read_text
from dashboard.server import connection as connections


@dataclass(frozen=True)
class EmbeddedServer:
    port: int
    token_file: Path
    token: str = field(repr=False)

    def is_meant(self, url: str, token: str) -> bool:
        address = connections.local_address(url)
        return address is not None and (address[1] == self.port or token.strip() == self.token)

    def has_left(self, url: str, token: str) -> int:
        """The port that a config with this server's token still names; 0 when it names the present one."""
        address = connections.local_address(url)
        return address[1] if address and address[1] != self.port and token.strip() == self.token else 0


def embedded_server() -> EmbeddedServer | None:
    """None before its first start."""
    handle = connections.embedded()
    token = read_text(handle.token_file).text.strip()
    return EmbeddedServer(handle.port, handle.token_file, token) if token and handle.port else None
