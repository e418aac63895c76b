import html
import re
import time
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from dashboard.banks import polling
from dashboard.mirror import bank_list, poller
from dashboard.mirror.models import Feed


class Screens:
    """Opens the screens of one bank by their URL names, following redirects as a browser does."""

    def __init__(self, client, bank):
        self.client, self.bank = client, bank

    def url(self, name, *args):
        return reverse(f"banks:{name}", args=[self.bank, *args])

    def get(self, name, /, *args, expect=200, **query):
        return Screen(self.client.get(self.url(name, *args), query, follow=True), expect)

    def post(self, name, /, *args, expect=200, **data):
        return Screen(self.client.post(self.url(name, *args), data, follow=True), expect)

    def home(self, expect=200, **query):
        return Screen(self.client.get("/", query), expect)

    def banks(self, expect=200, **query):
        return Screen(self.client.get("/banks/", query), expect)


class Screen:
    """`"words" in screen` looks at the visible text."""

    def __init__(self, response, status=200):
        self.response, self.context, self.html = response, response.context, response.content.decode()
        main = self.html[max(self.html.find("<main"), 0) :]
        self.text = " ".join(html.unescape(re.sub(r'<("[^"]*"|[^>"])*>', " ", main)).split())
        assert response.status_code == status, self.text

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return self.text

    def links_to(self, url):
        return f'href="{html.escape(url)}"' in self.html

    def form(self, **typed):
        """What a browser would send for the screen's form, after typing this."""
        values = {field.name: field.value() for field in self.context["form"]} | typed
        return {name: "" if value is None else value for name, value in values.items() if value is not False}


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """A screen or a round that runs out of time leaves work for later. No outcome here may depend on that."""
    monkeypatch.setattr(polling, "SCREEN_SECONDS", 120)
    monkeypatch.setattr(poller, "CATCH_UP_SECONDS", 120)
    monkeypatch.setattr(bank_list, "TIMEOUT_SECONDS", 30)


@pytest.fixture
def screens(client, bank):
    return Screens(client, bank)


@pytest.fixture
def api(hindsight, connection, bank):
    """The client of the server without a model, which the dashboard uses too. The bank exists."""
    hindsight.client.banks.create(bank)
    return hindsight.client


@pytest.fixture
def llm(hindsight_llm, connect, bank):
    """The dashboard's connection to the server with a scripted model. The bank exists."""
    hindsight_llm.client.banks.create(bank)
    return connect(hindsight_llm)


@pytest.fixture
def poll_bank():
    """Reads one bank's operations and spend, as the poller would."""

    def run(connection, bank):
        bank_list.state(connection, bank)
        assert not poller.poll(connection, Feed.OPERATIONS, [bank], poller.Pass()).failed
        return bank_list.state(connection, bank)

    return run


@pytest.fixture
def only_banks():
    """Hides other tests' banks from whoever looks through the proxy."""

    def hide(proxy, *banks):
        def keep(reply):
            reply["banks"] = [row for row in reply["banks"] if row["bank_id"] in banks]
            reply["total"] = len(reply["banks"])

        proxy.rewrite(keep, path="/banks$")

    return hide


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


def settle(server, bank):
    server.settle(bank)
    server.flush_traces()


@pytest.fixture
def one_day():
    """Lets a near midnight pass, at which a daily budget starts anew. The server's clock cannot be set."""
    if (left := -time.time() % 86400) < 120:
        time.sleep(left)


@pytest.fixture
def page(hindsight_llm, llm, model, bank):
    """A built page whose question holds the model's marker."""
    hindsight_llm.retain(bank, "We deploy with Argo.")
    hindsight_llm.settle(bank)
    made = llm.client.knowledge.create_page(bank, "Deploys", f"How do we deploy {model.marker}?")
    settle(hindsight_llm, bank)
    return made


@pytest.fixture
def trigger(llm, bank, page):
    def read():
        stored = llm.client.models.get(bank, page.model_id).trigger
        assert stored["mode"] == "delta"
        return stored["refresh_after_consolidation"], stored.get("refresh_cron")

    return read


def servers_total(server, bank):
    buckets = server.api("GET", bank, "/llm-requests/stats", params={"period": "1d", "call_type": "llm"})["buckets"]
    return sum(bucket["tokens"]["total"] for bucket in buckets)


def restore(client, content, status=200, **fields):
    data = {"archive": SimpleUploadedFile("backup.zip", content), **fields}
    return Screen(client.post(reverse("banks:restore"), data, follow=True), status)
