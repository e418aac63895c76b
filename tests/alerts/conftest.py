import contextlib
import time

import pytest

from dashboard import hooks
from dashboard.alerts import outage, outbox, watching
from dashboard.alerts.models import Target
from dashboard.server import connection as connections
from tests.alerts.webhook import Webhook


@pytest.fixture
def new_webhook():
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(Webhook())


@pytest.fixture
def add(client, transactional_db):
    """Adds a target as the owner does, and returns its row."""

    def post(address, label=""):
        response = client.post("/alerts/add/", {"address": address, "label": label})
        assert response.status_code == 302, response.context["form"].errors
        return Target.objects.latest("pk")

    return post


@pytest.fixture
def webhook(new_webhook, add):
    """One that is a target."""
    made = new_webhook()
    add(made.url, "Ops")
    return made


@pytest.fixture
def rounds(time_machine):
    """A round with its deliveries now, and another after each of these numbers of seconds."""
    time_machine.move_to(time.time())

    def run(*pauses):
        for seconds in (0, *pauses):
            time_machine.shift(seconds)
            watching.check(connections.current())
            for delivery in outbox.dispatch():
                delivery.join()

    return run


@pytest.fixture
def failing(monkeypatch):
    """A list of failures that is the only source, on a server that is taken to be up."""
    listed = []
    monkeypatch.setattr(hooks.failures, "_functions", [lambda connection: listed])
    monkeypatch.setattr(outage, "find", lambda connection, now: None)
    return listed


def failure(name="Cursor", cause="The token was rejected.", **more):
    return hooks.Failure(f"test:{name}", name, cause, "Set `apiToken`.", "/repos/", **more)
