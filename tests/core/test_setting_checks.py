"""Settings that the server would store and never act on are refused wherever they can be entered."""

import json

import pytest
from django.urls import reverse

from dashboard import setting_checks
from dashboard.problems import Problem
from pages.editing.forms import SettingsForm
from pages.editing.page_settings import PageSettings
from pages.seeding.formats import building, reading

NEVER = "0 0 31 2 *"
USELESS = {
    "retain_extraction_mode": "banana",
    "retain_strategies": {"notes": {"retain_extraction_mode": "banana"}},
    "knowledge_page_default_trigger": {"refresh_cron": NEVER},
}


def test_a_schedule_may_be_rare_but_must_come():
    for cron in ("0 0 29 2 *", "0 0 31 * *", "@daily"):
        setting_checks.check_schedule(cron)
    for cron in (NEVER, "0 0 31 4,6 *", "banana", 5):
        with pytest.raises(Problem):
            setting_checks.check_trigger({"full_refresh_cron": cron})


@pytest.fixture
def save(client, connection, hindsight, bank):
    hindsight.client.banks.create(bank)

    def save(**typed):
        url = reverse("banks:settings", args=[bank])
        opened_on = client.get(url).context["form"]["opened_on"].value()
        return client.post(url, {"opened_on": opened_on, **typed}, headers={"Accept": "application/json"})

    return save


@pytest.mark.parametrize(("key", "value"), USELESS.items())
def test_a_banks_settings_refuse_them(save, hindsight, bank, key, value):
    response = save(**{key: value if isinstance(value, str) else json.dumps(value)})
    assert (response.status_code, list(response.json()["fields"])) == (400, [key])
    assert key not in hindsight.client.banks.config(bank).overrides


def test_a_mode_that_another_client_stored_blocks_nothing_and_can_be_mended(save, hindsight, bank):
    hindsight.client.banks.update_config(bank, {"retain_extraction_mode": "banana"})
    assert save(retain_extraction_mode="banana", retain_mission="Ports.").status_code == 302
    save(retain_extraction_mode="verbose")
    overrides = hindsight.client.banks.config(bank).overrides
    assert (overrides["retain_extraction_mode"], overrides["retain_mission"]) == ("verbose", "Ports.")


def test_a_pages_settings_refuse_a_schedule_that_never_comes():
    assert "never comes" in SettingsForm({"when": "schedule", "cron": NEVER}, PageSettings()).errors["cron"][0]


@pytest.mark.parametrize(
    "template",
    [
        *({"bank": {key: value}} for key, value in USELESS.items()),
        {"pages": [{"name": "Ports", "question": "Which?", "trigger": {"refresh_cron": NEVER}}]},
        {"mental_models": [{"id": "a", "name": "A", "source_query": "Which?", "trigger": {"refresh_cron": NEVER}}]},
    ],
)
def test_a_template_is_refused_with_them(template):
    outline = reading.check(reading.parse(json.dumps({"version": "1", **template}), "mine.json"))
    with pytest.raises(Problem, match=r"never comes|extraction mode"):
        building.build(outline, {})
