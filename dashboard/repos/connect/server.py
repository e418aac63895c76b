"""The URL and token that a plugin needs to reach the dashboard's server."""

from dataclasses import dataclass, field
from pathlib import Path

from dashboard.plugins.files import text_of
from dashboard.plugins.servers import same_server
from dashboard.server import connection as connections
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class TargetServer:
    url: str
    token: str = field(default="", repr=False)
    has_model: bool = True
    token_file: Path | None = None
    """Only the embedded server has one."""

    @classmethod
    def of(cls, connection: Connection) -> "TargetServer":
        client = connection.client
        token_file = connections.embedded().token_file if connection.is_embedded else None
        return cls(client.url, connection.token, client.abilities().llm is not False, token_file)

    @property
    def is_embedded(self) -> bool:
        return self.token_file is not None

    def is_at(self, url: object, token: object = "") -> bool:
        """Whether a config with this URL and token means this server, if only at a port that it has left."""
        if not isinstance(url, str):
            return False
        is_ours = self.is_embedded and connections.is_embedded_address(url, text_of(token, 4096))
        return is_ours or same_server(url, self.url)
