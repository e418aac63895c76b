from datetime import date, timedelta

import pytest
from django.core import serializers
from django.db.models import Sum
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from dashboard import hooks
from dashboard.banks import polling
from dashboard.banks.models import Budget, LlmCall, ModelName, OperationRecord, RefreshOverride
from dashboard.banks.spend import calls, chart, prices, totals
from dashboard.mirror import bank_list, tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.models import BankState
from tests.banks.conftest import Screen, later, servers_total, settle

EMPTY_ANSWER = {"call": {"name": "done", "arguments": {"answer_found": True, "markdown": ""}}}


def forget_traces(proxy):
    proxy.rewrite(lambda reply: reply.update(items=[], total=0), path="/llm-requests")


def test_a_page_that_fails_12_times_at_60000_tokens_is_flagged_and_paused(
    one_day, screens, hindsight_llm, llm, model, bank, page, trigger, poll_bank
):
    # Each attempt is a search, and two tries at an answer.
    model.on(kind=["search", "write"], usage=(18_000, 2_000))
    model.on(kind="write", raw=EMPTY_ANSWER, usage=(18_000, 2_000))
    for _ in range(3):
        failed = llm.client.operations.wait(bank, llm.client.models.refresh(bank, page.model_id, full=True))
        assert (failed.status, failed.retries) == ("failed", 3)
    settle(hindsight_llm, bank)

    poll_bank(llm, bank)
    flag = "Refresh loop: “Deploys” failed 12 times in a row, using 720,000 tokens ($0.14)."
    assert flag in screens.home().text
    assert f"{flag} Pause" in screens.get("spend")

    assert "“Deploys” is paused" in screens.post("hold", action="pause", model=page.model_id)
    assert trigger() == (False, None)
    assert "Refresh loop" not in screens.home()
    screens.post("hold", action="undo", model=page.model_id)
    assert trigger() == (True, None)

    screens.post("hold", action="pause", model=page.model_id)
    llm.client.models.update(bank, page.model_id, trigger={"refresh_after_consolidation": True})
    tree_cache.get(llm, bank, max_age=0)
    poll_bank(llm, bank)
    assert flag in screens.home()


def test_refreshes_that_change_nothing_stay_visible_after_the_traces_expire(
    screens, hindsight_llm, proxy_for, connect, llm, model, bank, page, poll_bank
):
    for _ in range(4):
        llm.client.operations.complete(bank, llm.client.models.refresh(bank, page.model_id, full=True))
    settle(hindsight_llm, bank)
    used = sum(call.input_tokens + call.output_tokens for call in model.calls())
    proxy = proxy_for(hindsight_llm)
    connection = connect(proxy)
    poll_bank(connection, bank)

    forget_traces(proxy)
    with later(days=2):
        shown = screens.get("spend")
    [row] = shown.context["page"].object_list
    assert (row.share.name, row.share.total.tokens, row.refreshes) == ("Deploys", used, 5)
    assert row.unchanged >= 3
    assert f"The last {row.unchanged} refreshes of “Deploys” changed nothing" in shown


def test_a_page_rewritten_a_dozen_times_in_an_hour_is_a_loop_though_nothing_fails(
    screens, hindsight_llm, llm, bank, page
):
    for _ in range(10):
        llm.client.operations.complete(bank, llm.client.models.refresh(bank, page.model_id, full=True))
    assert "Refresh loop" not in screens.get("spend")
    llm.client.operations.complete(bank, llm.client.models.refresh(bank, page.model_id, full=True))
    assert "Refresh loop: “Deploys” was refreshed 12 times" in screens.get("spend")


def test_each_call_counts_once_and_no_prompt_is_kept(hindsight_llm, llm, model, bank, page, poll_bank, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 2)
    for text in ("We also use Flux.", "We dropped Jenkins."):
        poll_bank(llm, bank)
        hindsight_llm.retain(bank, text)
        settle(hindsight_llm, bank)
    for _ in range(2):
        poll_bank(llm, bank)
    collected = totals.of(LlmCall.objects.all())
    assert collected.tokens == servers_total(hindsight_llm, bank)
    assert set(LlmCall.objects.values_list("kind", flat=True)) == {"retain", "consolidation", "refresh"}
    kept = serializers.serialize(
        "json", [row for table in (BankState, LlmCall, ModelName, OperationRecord) for row in table.objects.all()]
    )
    assert model.marker not in kept
    assert "Argo" not in kept

    # The server still has these traces, as one that keeps them longer would.
    count = LlmCall.objects.count()
    with later(days=5):
        poll_bank(llm, bank)
        polling.prune(llm)
        poll_bank(llm, bank)
    assert LlmCall.objects.count() < count == LlmCall.objects.aggregate(n=Sum("calls"))["n"]
    merged = totals.of(LlmCall.objects.all())
    assert (merged.tokens, merged.cost) == (collected.tokens, pytest.approx(collected.cost))


def test_a_poll_that_breaks_off_loses_nothing(hindsight_llm, proxy_for, connect, bank, page, poll_bank, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 2)
    proxy = proxy_for(hindsight_llm)
    connection = connect(proxy)
    poll_bank(connection, bank)
    hindsight_llm.retain(bank, "We also use Flux.")
    settle(hindsight_llm, bank)
    proxy.status(500, path="/llm-requests", nth=3)
    assert "internal error" in polling.catch_up(connection, bank_list.state(connection, bank))
    poll_bank(connection, bank)
    assert totals.of(LlmCall.objects.all()).tokens == servers_total(hindsight_llm, bank)


def test_pages_that_refresh_together_each_get_their_own_tokens(screens, hindsight_llm, llm, model, bank, page):
    other = llm.client.knowledge.create_page(bank, "Testing", f"How do we test other{model.marker[6:]}?")
    llm.client.banks.update_config(bank, {"reflect_mission": "Be exact."})
    for marker in (model.marker, f"other{model.marker[6:]}"):
        model.on(marker, kind="search", delay=0.5)
    hindsight_llm.retain(bank, "We test with Pytest.")
    settle(hindsight_llm, bank)

    def used(marker):
        return sum(call.input_tokens + call.output_tokens for call in model.calls(marker))

    shown = {row.share.model_id: row.share.total.tokens for row in screens.get("spend").context["page"].object_list}
    assert shown == {page.model_id: used(model.marker), other.model_id: used(f"other{model.marker[6:]}")}


def test_days_that_the_server_forgot_before_we_looked_are_marked(screens, llm, bank, poll_bank):
    today = timezone.now().date()
    poll_bank(llm, bank)
    with later(hours=20):
        assert screens.get("spend").context["report"].gaps == []
    with later(hours=20, days=3):
        shown = screens.get("spend")
        assert timezone.now().date() not in shown.context["report"].gaps
    assert len(shown.context["report"].gaps) == 3
    assert today + timedelta(days=2) in shown.context["report"].gaps
    assert "not fully collected" in shown


def test_undo_goes_back_past_two_holds_but_not_over_someone_elses_change(screens, llm, bank, page, trigger):
    screens.post("hold", action="slow", model=page.model_id)
    assert trigger() == (False, "0 3 * * *")
    screens.post("hold", action="pause", model=page.model_id)
    screens.post("hold", action="undo", model=page.model_id)
    assert trigger() == (True, None)

    screens.post("hold", action="pause", model=page.model_id)
    llm.client.models.update(bank, page.model_id, trigger={"refresh_cron": "0 9 * * 1"})
    invalidate(llm, bank)
    assert "Changed back" in screens.get("spend")
    assert "Nothing to undo" in screens.post("hold", action="undo", model=page.model_id)
    assert trigger() == (False, "0 9 * * 1")


def test_a_spent_budget_pauses_refreshes_says_so_and_lets_go_next_day(
    one_day, screens, hindsight_llm, llm, model, bank, page, trigger, poll_bank
):
    assert "budget is spent" not in screens.post("spend", usd="5")
    model.on(kind="extract", usage=(40_000_000, 0))
    hindsight_llm.retain(bank, f"A long story about {model.marker}.")
    settle(hindsight_llm, bank)
    poll_bank(llm, bank)
    assert trigger() == (False, None)
    assert "The daily budget of $5.00 is spent" in screens.home()
    assert "Unusual spend" in screens.home()
    assert "Paused by the budget" in screens.get("spend")

    before = len(model.calls(kind="search"))
    hindsight_llm.retain(bank, "We also use Flux.")
    settle(hindsight_llm, bank)
    assert len(model.calls(kind="search")) == before

    with later(days=1):
        poll_bank(llm, bank)
        assert "daily budget" not in screens.home()
    assert trigger() == (True, None)
    assert not RefreshOverride.objects.exists()


def test_a_budget_gives_a_slowed_page_back_slowed(one_day, screens, page, trigger):
    screens.post("hold", action="slow", model=page.model_id)
    assert "budget is spent" in screens.post("spend", tokens="10")
    assert trigger() == (False, None)
    assert "Enter a number" in screens.post("spend", expect=400, usd="nan")
    screens.post("spend", usd="", tokens="")
    assert trigger() == (False, "0 3 * * *")


def test_a_pause_can_be_undone_after_its_page_was_gone_for_a_moment(
    screens, hindsight_llm, proxy_for, connect, page, trigger
):
    proxy = proxy_for(hindsight_llm)
    connect(proxy)
    screens.post("hold", action="pause", model=page.model_id)
    proxy.status(404, {"detail": "Mental model not found"}, path=f"/{page.model_id}$", times=1)
    assert "Nothing to undo" in screens.post("hold", action="undo", model=page.model_id)
    screens.post("hold", action="undo", model=page.model_id)
    assert trigger() == (True, None)


def test_explorations_and_unpriced_models_show_beside_the_rest(
    client, hindsight_llm, llm, bank, page, poll_bank, monkeypatch
):
    explored = hooks.ExplorationSpend(bank, timezone.now(), "home-made", 900, 100, None, "/explore/1/")
    monkeypatch.setattr(hooks.exploration_spend, "_functions", [lambda connection, since: [explored]])
    poll_bank(llm, bank)
    shown = Screen(client.get(reverse("banks:all_spend"), {"unit": "usd", "days": 7}))
    assert f"{bank} {servers_total(hindsight_llm, bank) + 1000:,} at least $0.00" in shown
    assert "Explorations 1,000 price unknown" in shown
    assert f"Deploys {bank}" in shown
    assert shown.links_to("/explore/1/")


def test_spend_stays_on_screen_when_the_server_is_down(
    screens, hindsight_llm, proxy_for, connect, bank, page, poll_bank
):
    proxy = proxy_for(hindsight_llm)
    poll_bank(connect(proxy), bank)
    proxy.down()
    shown = screens.get("spend")
    assert "could not be collected" in shown
    assert f"{servers_total(hindsight_llm, bank):,} tokens" in shown


def test_a_server_with_tracing_off_says_so(screens, api, proxy, connect):
    proxy.rewrite(lambda reply: reply["features"].update(llm_trace=False), path="/version")
    connect(proxy)
    assert "HINDSIGHT_API_LLM_TRACE_ENABLED" in screens.get("spend")


def test_prices_follow_the_model_and_the_cache():
    full = prices.cost("gpt-4o-mini", 1_000_000, 0)
    assert full == prices.cost("openai/gpt-4o-mini", 1_000_000, 0) == pytest.approx(0.15)
    assert prices.cost("gpt-4o-mini", 1_000_000, 0, cache_read=500_000) < full
    assert prices.cost("home-made", 10, 10) is None


@given(st.lists(st.lists(st.floats(1e-9, 1e12) | st.just(0), min_size=2, max_size=2), min_size=1, max_size=90))
def test_bars_stay_inside_the_chart(values):
    days = {date(2025, 1, 1) + timedelta(days=n): dict(zip("ab", pair, strict=True)) for n, pair in enumerate(values)}
    drawn = chart.draw(days, [], str)
    assert all(column.x >= 0 and column.x + drawn.width <= 100 for column in drawn.columns)
    assert all(drawn.top <= bar.y <= drawn.base for column in drawn.columns for bar in column.segments)


def test_only_empty_fields_remove_the_budget_and_missing_ones_do_not(connection, hindsight, client, bank):
    hindsight.client.banks.create(bank)
    url = reverse("banks:spend", args=[bank])
    client.post(url, {"usd": "5"})
    assert client.post(url, {"dollars": "9"}, headers={"Accept": "application/json"}).status_code == 400
    as_json = client.post(url, {"usd": 9}, content_type="application/json")
    assert "Nothing was changed" in as_json.text and Budget.objects.get().usd == 5
    client.post(url)
    assert not Budget.objects.exists()
