"""The model form's rules, the environment that a choice gives, and its budget. test_lifecycle.py runs a real server."""

from pathlib import Path

import pytest
from django.http import QueryDict
from django.urls import resolve
from django.utils import timezone
from django.utils.http import urlencode

from dashboard import roles
from dashboard.banks.models import Budget
from dashboard.banks.spend import budgets
from dashboard.mirror.models import BankState
from dashboard.server import connection as connections
from dashboard.server.discovery import Candidate
from dashboard.server.embedded import model_choice
from dashboard.server.embedded.environment import model_environment
from dashboard.server.embedded.model_choice import ModelChoice
from dashboard.server.forms import ModelForm

STORED = ModelChoice("openai", "small", "http://model.invalid/v1", "sk-stored")


def filled(**changes):
    fields = {"provider": STORED.provider, "model": "large", "base_url": STORED.base_url} | changes
    form = ModelForm(QueryDict(urlencode(fields)), STORED)
    form.is_valid()
    return form


def test_a_stored_or_tested_key_is_reused_only_for_the_same_provider_and_base_url():
    assert filled(base_url=f"{STORED.base_url}/").choice.key == "sk-stored"
    ticket = filled(key="sk-tested").keep_key()
    assert filled(ticket=ticket).choice.key == "sk-tested"
    for elsewhere in ({"provider": "anthropic"}, {"base_url": ""}, {"base_url": "http://other.invalid/v1"}):
        assert "needs a key" in filled(ticket=ticket, **elsewhere).errors["key"][0]
    assert filled(provider="ollama").choice.key == ""


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("provider", {"provider": ""}),
        ("provider", {"provider": "mock"}),
        ("model", {"model": " "}),
        ("key", {"key": "sk-two\nlines"}),
        ("key", {"provider": "openai-codex", "base_url": "", "key": "sk-needless"}),
        ("base_url", {"provider": "claude-code"}),
        ("base_url", {"base_url": "http://me:hunter2@model.invalid"}),
    ],
)
def test_bad_input_marks_its_field(field, changes):
    assert list(filled(**changes).errors) == [field]


def test_nothing_that_lies_in_the_environment_joins_a_chosen_model():
    lying = ["OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "GROQ_API_KEY"]
    lying += [f"HINDSIGHT_API_{name}" for name in ("LLM_API_KEY", "LLM_BASE_URL", "RETAIN_LLM_PROVIDER")]
    env = model_environment(
        dict.fromkeys(lying, "lying") | {"HINDSIGHT_API_LLM_TIMEOUT": "9"}, ModelChoice("ollama", "m")
    )
    assert "lying" not in env.values()
    assert (env["HINDSIGHT_API_LLM_PROVIDER"], env["HINDSIGHT_API_LLM_TIMEOUT"]) == ("ollama", "9")


@pytest.mark.parametrize("provider", ["anthropic", "none"])
def test_the_environment_wins_and_the_screen_says_so(provider, stopped, client):
    env = {"HINDSIGHT_API_LLM_PROVIDER": provider}
    assert model_environment(env, STORED) == model_environment(env)
    connections.embedded()._env = env
    connections.choose("")
    refusal = client.post("/server/model/", {"action": "remove"})
    assert (refusal.status_code, "HINDSIGHT_API_LLM_PROVIDER is set" in refusal.text) == (400, True)
    assert model_choice.pending(stopped) is None


def test_the_screen_is_for_admins_only():
    assert {roles.required(resolve("/server/model/").func, method) for method in ("GET", "POST")} == {"admin"}


def test_another_servers_model_is_not_chosen_here(client, connection):
    assert "Only the embedded server" in client.get("/server/model/").text
    assert client.post("/server/model/", {"action": "remove"}).status_code == 400


def test_keys_are_for_the_owner_only_and_masked_in_logs(stopped):
    model_choice.settle(stopped, STORED, keep=True)
    model_choice.request(stopped, ModelChoice("openai", "m", key="sk-asked"))
    stopped.log_path("hindsight").write_text("Incorrect keys: sk-stored, sk-asked")
    assert stopped.tail("hindsight", 1) == ["Incorrect keys: ***, ***"]
    assert {Path(file).stat().st_mode & 0o777 for file in stopped.path.glob("model*.json")} == {0o600}


def test_the_usual_budget_reaches_later_banks_and_yields_to_a_persons_own(db):
    def dollars():
        return dict(Budget.objects.values_list("state__bank", "usd"))

    def visit(state):
        budgets.enforce(None, state, 0)

    embedded = connections.Connection(Candidate("embedded", "for this test"))
    _, own, without = (BankState.objects.create(server="embedded", bank=bank) for bank in ("plain", "own", "without"))
    visit(BankState.objects.create(server="http://other.invalid", bank="elsewhere"))
    Budget.objects.create(state=own, usd=9)
    budgets.set_usual(embedded, 1, None)
    Budget.objects.filter(state=without).delete()
    for state in (without, BankState.objects.create(server="embedded", bank="later")):
        visit(state)
    budgets.set_usual(embedded, 2, None)
    assert dollars() == {"plain": 2, "own": 9, "later": 2}
    without.change(created_at=timezone.now())
    visit(without)
    assert dollars()["without"] == 2
    budgets.set_usual(embedded, None, None)
    assert dollars() == {"own": 9}
