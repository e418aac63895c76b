"""A pause, a slower pace and a spent budget hold against the coding-agents plugin, and end when they should."""

from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from dashboard.mirror import tree_cache
from tests.banks.conftest import Screen
from tests.polling import run_round

INTERVAL = "min_refresh_interval_seconds"


@pytest.fixture
def refreshes(hindsight_llm, llm, bank, page):
    """Adds a memory, and tells whether the page took it in."""

    def add(tool):
        hindsight_llm.retain(bank, f"We also deploy with {tool}.")
        hindsight_llm.settle(bank)
        return tool in llm.client.models.get(bank, page.model_id).body

    return add


@pytest.fixture
def start_session(hindsight_llm, llm, bank, page):
    """Sends what plugin 0.8, set to "auto-refresh", sends for a page whose timing is not the one that it wants."""

    def send():
        wanted = {"fact_types": ["world", "experience", "observation"], "tags_match": "all"}
        body = {"trigger": wanted | {"refresh_after_consolidation": True}}
        hindsight_llm.api("PATCH", bank, f"/knowledge-base/nodes/{page.id}", json=body)
        tree_cache.get(llm, bank, max_age=0)

    return send


@pytest.mark.parametrize(("action", "shown"), [("pause", "Only when asked Paused"), ("slow", "About once a day")])
def test_a_hold_outlasts_the_plugins_next_session(screens, llm, bank, page, start_session, refreshes, action, shown):
    screens.post("hold", action=action, model=page.model_id)
    start_session()
    assert shown in screens.get("spend")
    assert not refreshes("Flux")
    assert "Postponed" in screens.get("operations")

    assert "refreshes as it did before" in screens.post("hold", action="undo", model=page.model_id)
    assert refreshes("Helm")


def test_a_paused_page_is_refreshed_by_hand(screens, llm, bank, page, start_session, refreshes):
    screens.post("hold", action="pause", model=page.model_id)
    start_session()
    assert not refreshes("Flux")
    llm.client.operations.complete(bank, llm.client.models.refresh(bank, page.model_id))
    assert "Flux" in llm.client.models.get(bank, page.model_id).body


def test_undo_gives_back_the_pages_own_interval(screens, llm, bank, page):
    llm.client.models.update(bank, page.model_id, trigger={INTERVAL: 3600})
    for action in ("pause", "slow", "pause", "undo"):
        screens.post("hold", action=action, model=page.model_id)
    assert llm.client.models.get(bank, page.model_id).trigger[INTERVAL] == 3600


def test_a_timing_that_another_client_sets_ends_the_pause(screens, llm, bank, page, refreshes):
    screens.post("hold", action="pause", model=page.model_id)
    llm.client.models.update(bank, page.model_id, trigger={"refresh_after_consolidation": True})
    tree_cache.get(llm, bank, max_age=0)
    assert "Changed back" in screens.get("spend")
    assert refreshes("Flux")


def test_a_timing_chosen_in_the_pages_settings_ends_the_pause(client, screens, bank, page, start_session, refreshes):
    start_session()
    screens.post("hold", action="pause", model=page.model_id)
    url = reverse("editing:settings", args=[bank, page.id])
    Screen(client.post(url, Screen(client.get(url)).form(when="memories"), follow=True))
    assert refreshes("Flux")


def test_a_spent_budget_holds_until_midnight_and_no_longer(
    one_day, screens, hindsight_llm, proxy_for, connect, only_banks, bank, page, start_session, refreshes
):
    only_banks(proxy := proxy_for(hindsight_llm), bank)
    connection = connect(proxy)
    screens.post("spend", tokens="10")
    start_session()
    assert not refreshes("Flux")

    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    with time_machine.travel(midnight - timedelta(seconds=1), tick=False):
        run_round(connection, after=60)
        assert "daily budget of 10 tokens is spent" in screens.home()
    assert not refreshes("Helm")
    with time_machine.travel(midnight, tick=False):
        run_round(connection, after=60)
        assert "daily budget" not in screens.home()
    assert refreshes("Nomad")
