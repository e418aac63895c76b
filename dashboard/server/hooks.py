"""What the embedded server adds to other screens."""

from collections.abc import Iterator

from django.urls import reverse

from dashboard import hooks
from dashboard.server import outdated_configs
from dashboard.server.connection import Connection, embedded


@hooks.attention.register
def _embedded_server(connection: Connection) -> Iterator[hooks.Attention]:
    if not connection.is_embedded:
        return
    screen = reverse("server:connection")
    for config in outdated_configs.find():
        yield hooks.Attention("bad", str(config), "", screen, "Renew")
    if embedded().status().model.outcome == "dropped":
        text = "The embedded server could not start with its language model, and runs without one."
        yield hooks.Attention("bad", text, "", screen, "See why")
