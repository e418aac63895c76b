"""Ask, against real servers."""

import pytest
from django.utils import timezone

from dashboard.access import accounts
from dashboard.banks.models import Budget
from dashboard.banks.spend import prices
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list, tree_cache
from dashboard.server import connection
from dashboard.text import dollars
from tests.search.conftest import Library
from tests.support.model import NAME
from tests.support.proxy import Proxy


@pytest.fixture
def asked(library, hindsight_llm, model, new_bank, connect):
    """A bank on the server with a model, beside one that has nothing to say."""
    proxy = Proxy(hindsight_llm.url, hindsight_llm.token)
    shelf = Library(hindsight_llm, proxy, new_bank)
    connect(proxy)
    bank = shelf.bank({"Ports": "The gateway has a port."})
    shelf.bank({"Tax": "Invoices."})
    hindsight_llm.retain(bank, "The API listens on port 8.")
    hindsight_llm.settle(bank)
    yield bank
    proxy.close()


def screens(client, **more):
    wanted = {"q": "Which port?", **more}
    return [client.get("/search/", wanted).text, client.get("/search/suggestions/", wanted | {"full": ""}).text]


def test_ask_offers_the_bank_of_the_best_hit_and_runs_once_and_only_when_posted(asked, client, run_jobs):
    url = f"/banks/{asked}/ask/"
    assert all(f"Ask {asked}" in screen and url in screen for screen in screens(client))
    assert url not in client.get("/search/suggestions/", {"q": "Which port?"}).text
    assert client.get(url, {"q": "Which port?"}).status_code == 405
    assert not Job.objects.exists()

    answer = client.post(url, {"q": "Which port? in:Ops"}).url
    assert client.post(url, {"q": "Which port? in:Ops"}).url == answer
    assert "Queued" in client.get(answer).text
    [job] = run_jobs()
    usage, screen = job.result["usage"], client.get(answer).text
    assert job.args["question"] == "Which port?"
    [page] = tree_cache.get(connection.current(), asked).pages
    assert job.result["citations"][0]["id"] == page.model_id
    assert f'/pages/{page.id}/">Page</a>' in screen
    assert f"{usage['total_tokens']:,} tokens" in screen
    assert f"About {dollars(prices.cost(NAME, usage['input_tokens'], usage['output_tokens']))}" in screen
    for wrong in ("x", "9" * 30, job.pk + 1):
        assert client.get("/search/", {"q": "port", "bank": asked, "reflection": wrong}).status_code == 404


def test_ask_refuses_a_question_without_words_and_a_bank_that_has_spent_its_budget(asked, client):
    url = f"/banks/{asked}/ask/"
    assert "at least one word" in client.post(url, {"q": "?!"}, follow=True).text
    state = bank_list.state(connection.current(), asked)
    Budget.objects.create(state=state, tokens=1, reached_on=timezone.now().date())
    screen = client.post(url, {"q": "Which port?"}, follow=True).text
    assert ("Raise it under Spend" in screen, "Ask is paused" in screen, url in screen) == (True, True, False)
    assert not Job.objects.exists()


def test_a_viewer_has_no_ask(asked, client, settings):
    settings.LOGIN_REQUIRED = True
    client.force_login(accounts.create("vera", "viewer", "a long enough password"))
    assert all("Ports" in screen and "/ask/" not in screen for screen in screens(client))
    assert client.post(f"/banks/{asked}/ask/", {"q": "Which port?"}).status_code == 403


def test_a_server_without_a_model_has_no_ask(library, client):
    bank = library.bank({"Ports": "The gateway has a port."})
    assert all("Ports" in screen and "/ask/" not in screen for screen in screens(client, bank=bank))
    assert "no language model" in client.post(f"/banks/{bank}/ask/", {"q": "Which port?"}, follow=True).text
    assert not Job.objects.exists()
