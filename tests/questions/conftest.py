import pytest
from django.test import Client
from django.urls import reverse

from dashboard.access import accounts
from pages.questions import reading
from tests.support.waiting import eventually

JSON = {"Accept": "application/json"}


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    """Or a busy machine would end a stretch early."""
    monkeypatch.setattr(reading, "SECONDS", 60)


@pytest.fixture
def people(settings, transactional_db):
    """A signed-in client for each role, with login on."""
    settings.LOGIN_REQUIRED = True
    clients = {}
    for role in ("admin", "editor", "viewer"):
        clients[role] = Client()
        clients[role].force_login(accounts.create(f"the-{role}", role, "plum-harbour-lantern"))
    return clients


class Agent:
    """Asks a bank as the plugins do, past the dashboard's client."""

    def __init__(self, server, bank):
        self.server, self.bank = server, bank

    def http(self, action, query, **more):
        path = "memories/recall" if action == "recall" else action
        return self.server.http.post(f"/v1/default/banks/{self.bank}/{path}", json={"query": query, **more})

    def mcp(self, action, **arguments):
        headers = {"accept": "application/json, text/event-stream"}
        hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        for method, params in (("initialize", hello), ("tools/call", {"name": action, "arguments": arguments})):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            reply = self.server.http.post(f"/mcp/{self.bank}/", json=request, headers=headers)
            headers |= {name: value for name, value in reply.headers.items() if name == "mcp-session-id"}

    def wait_for_entries(self, number):
        """The server writes them after it has answered."""
        eventually(lambda: self.server.client.audit.list(self.bank).total >= number, what="the log's entries")


def logged_bank(server, bank):
    server.client.banks.create(bank)
    server.client.audit.switch(bank, on=True)
    return Agent(server, bank)


def url(bank, name="list", **query):
    return reverse(f"questions:{name}", args=[bank], query=query)
