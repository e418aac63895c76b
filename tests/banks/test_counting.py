"""Every call is counted, at its provider's price and under its page's present name."""

import json

import pytest
from django.urls import reverse
from genai_prices import Usage, calc_price

from dashboard.banks import polling
from dashboard.banks.models import LlmCall
from dashboard.banks.spend import prices, totals
from dashboard.mirror.changes import invalidate
from tests.banks.conftest import Screen, later, servers_total, settle

SONNET = "anthropic.claude-sonnet-4-5-20250929-v1:0"


@pytest.mark.parametrize(
    ("provider", "model", "seller", "listed_as"),
    [
        ("groq", "openai/gpt-oss-120b", "groq", "openai/gpt-oss-120b"),
        ("openrouter", "qwen/qwen3.5-9b", "openrouter", "qwen/qwen3.5-9b"),
        ("bedrock", "us.amazon.nova-2-lite-v1:0", "aws", "us.amazon.nova-2-lite-v1:0"),
        ("bedrock", f"bedrock/us.{SONNET}", "aws", f"us.{SONNET}"),
        ("vertexai", "google/gemini-2.5-flash", "google", "gemini-2.5-flash"),
        ("litellm", "groq/openai/gpt-oss-120b", "groq", "openai/gpt-oss-120b"),
        ("", "openrouter/qwen/qwen3.5-9b", "openrouter", "qwen/qwen3.5-9b"),
        ("openai", "claude-haiku-4-5", "anthropic", "claude-haiku-4-5"),
        ("requesty", "openai/gpt-4o-mini", "openai", "gpt-4o-mini"),
    ],
)
def test_a_call_costs_what_its_provider_asks(provider, model, seller, listed_as):
    listed = calc_price(Usage(input_tokens=9000, output_tokens=1000), listed_as, provider_id=seller).total_price
    assert prices.cost(model, 9000, 1000, provider=provider) == float(listed) > 0


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("ollama", "gpt-oss-120b"),
        ("lmstudio", "local-model"),
        ("claude-code", "claude-sonnet-4-5-20250929"),
        ("openai-codex", "gpt-5"),
        ("github-copilot", "gpt-5"),
        ("litellm", "ollama/gpt-oss-120b"),
        ("openrouter", "openai/gpt-oss-120b:free"),
    ],
)
def test_local_models_and_subscriptions_cost_nothing(provider, model):
    assert prices.cost(model, 9000, 1000, provider=provider) == 0


@pytest.mark.parametrize(("provider", "trips"), [("openrouter", True), ("ollama", False)])
def test_a_budget_in_dollars_follows_the_provider_in_the_trace(
    one_day, screens, hindsight_llm, proxy_for, connect, bank, page, poll_bank, provider, trips
):
    def as_if(reply):
        for trace in reply["items"]:
            trace.update(provider=provider, model="qwen/qwen3.5-9b", input_tokens=10**8)

    (proxy := proxy_for(hindsight_llm)).rewrite(as_if, path="/llm-requests")
    connection = connect(proxy)
    assert ("budget is spent" in screens.post("spend", usd="5")) is trips
    with later(days=5):
        poll_bank(connection, bank)
        polling.prune(connection)
    assert totals.of(LlmCall.objects.filter(merged=True)).tokens > 0
    assert totals.of(LlmCall.objects.all()).unpriced == 0


def test_a_bank_is_read_once_more_before_it_is_deleted(client, screens, hindsight_llm, bank, page):
    spent = servers_total(hindsight_llm, bank)
    screens.post("delete", confirm=bank)
    assert f"{bank} (deleted) {spent:,}" in Screen(client.get(reverse("banks:all_spend")))


def test_a_bank_whose_calls_cannot_be_read_is_deleted_and_the_day_marked(
    client, screens, hindsight_llm, llm, proxy_for, connect, bank, page
):
    (proxy := proxy_for(hindsight_llm)).status(500, path="/llm-requests")
    connect(proxy)
    screens.post("delete", confirm=bank)
    assert not llm.client.banks.exists(bank)
    assert client.get(reverse("banks:all_spend")).context["report"].gaps


def test_an_alarm_follows_its_pages_name(screens, hindsight_llm, llm, bank, page, poll_bank):
    for _ in range(4):
        llm.client.operations.complete(bank, llm.client.models.refresh(bank, page.model_id, full=True))
    settle(hindsight_llm, bank)
    poll_bank(llm, bank)
    assert "refreshes of “Deploys” changed nothing" in screens.home()
    llm.client.knowledge.rename(bank, page.id, "Releases")
    invalidate(llm, bank)
    poll_bank(llm, bank)
    for shown in (screens.home(), screens.get("spend"), screens.get("operations")):
        assert "Releases" in shown
        assert "Deploys" not in shown


def test_calls_whose_prompts_the_server_cut_short_keep_their_pages(screens, hindsight_llm, llm, model, bank):
    hindsight_llm.retain(bank, "We deploy with Argo.")
    hindsight_llm.settle(bank)
    pages = {}
    for marker, gap in [(f"{model.marker}a", "\n\n"), (f"{model.marker}b", " ")]:
        model.on(marker, kind="search", delay=1)
        question = f"How do we deploy {marker}?{gap}" + 'Be "exact", café. ' * 3000
        pages[marker] = llm.client.knowledge.create_page(bank, marker, question).model_id
    settle(hindsight_llm, bank)
    assert "_truncated" in json.dumps(hindsight_llm.api("GET", bank, "/llm-requests"))

    shown = {row.share.model_id: row.share.total.tokens for row in screens.get("spend").context["page"].object_list}
    used = {marker: sum(call.input_tokens + call.output_tokens for call in model.calls(marker)) for marker in pages}
    assert shown == {pages[marker]: used[marker] for marker in pages}
