from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from dashboard.hindsight.types import Note
from tests.support.waiting import eventually


@pytest.fixture
def fail_retains(hindsight_llm, llm, model, bank):
    def run(count):
        model.on(status=401)
        for number in range(count):
            llm.client.memories.retain(bank, [Note(f"Fact {number} of {model.marker}.", f"chat-{number}")])
        hindsight_llm.settle(bank)
        model.reset()

    return run


def verdicts(screen):
    return [row.verdict.word for row in screen.context["rows"] if row.title == "Retain"]


def test_a_failure_is_put_plainly_reaches_the_home_page_and_is_retried(
    screens, hindsight_llm, llm, bank, poll_bank, fail_retains
):
    fail_retains(1)
    poll_bank(llm, bank)
    home = screens.home()
    assert "1 operation failed. The language model's provider rejected the server's key." in home
    assert home.links_to(screens.url("operations") + "?status=failed")

    listed = screens.get("operations")
    [row] = listed.context["rows"]
    assert "Incorrect API key" in listed.text.partition("Raw error")[2]
    assert "Incorrect API key" in screens.get("operation", row.id)
    assert "Queued 1 operation again" in screens.post("act_on_operations", retry=row.retryable)
    hindsight_llm.settle(bank)
    assert "Stored 1 fact." in screens.get("operations")
    assert "operation failed" not in screens.home()
    assert "had moved on" in screens.post("act_on_operations", retry=row.retryable)


def test_failures_are_retried_by_selection_dismissed_or_retried_all(
    screens, hindsight_llm, llm, bank, poll_bank, fail_retains, run_jobs
):
    fail_retains(4)
    ids = [row.ids for row in screens.get("operations").context["rows"]]
    assert "Select some" in screens.post("act_on_operations", action="retry")
    assert "Queued 2 operations" in screens.post("act_on_operations", action="retry", ids=ids[:2])
    screens.post("act_on_operations", action="dismiss", ids=ids[2:3])
    assert [row.ids for row in screens.get("operations", status="attention").context["rows"]] == ids[3:]

    assert "Retry all 2" in screens.get("operations", status="failed")
    screens.post("act_on_operations", all="", status="failed")
    assert [job.result for job in run_jobs()] == [{"report": "Queued 2 operations again."}]
    hindsight_llm.settle(bank)
    assert verdicts(screens.get("operations")) == ["Done"] * 4
    assert poll_bank(llm, bank).findings == []


def test_a_retry_by_someone_else_clears_the_home_page(hindsight_llm, llm, bank, poll_bank, fail_retains):
    fail_retains(1)
    state = poll_bank(llm, bank)
    state.change(newest_operation_at=timezone.now() + timedelta(hours=1))
    [failed] = llm.client.operations.list(bank, exclude_parents=True).items
    llm.client.operations.retry(bank, failed.id)
    hindsight_llm.settle(bank)
    assert (len(state.findings), poll_bank(llm, bank).findings) == (1, [])


def test_a_retain_that_stored_nothing_is_no_success(screens, hindsight_llm, llm, model, bank):
    model.on(kind="extract", raw={"facts": []})
    parent = llm.client.memories.retain(bank, [Note(f"Nothing about {model.marker}.")])
    hindsight_llm.settle(bank)
    assert verdicts(screens.get("operations")) == ["Stored nothing"]
    assert "Stored nothing" in screens.get("operation", parent)


def test_extraction_errors_in_a_completed_retain_need_attention(
    screens, hindsight, proxy, connect, api, bank, poll_bank
):
    api.memories.retain(bank, [Note("We run Postgres.")])
    hindsight.settle(bank)
    proxy.rewrite(lambda reply: reply["result_metadata"].update(extraction_errors_count=2), path="/operations/.")
    poll_bank(connect(proxy), bank)
    assert "ended as completed, but lost facts" in screens.home()
    assert verdicts(screens.get("operations", status="attention")) == ["Partly stored"]


def test_the_parts_of_a_large_retain_fold_into_one_row(screens, hindsight_llm, llm, model, bank):
    model.on(status=401)
    filler = " ".join(f"word{number}" for number in range(3000))
    llm.client.memories.retain(bank, [Note(f"{model.marker} {n} {filler}", f"part-{n}") for n in range(3)])
    hindsight_llm.settle(bank)
    [row] = screens.get("operations").context["rows"]
    assert (row.verdict.word, len(row.parts), row.retryable.count(",")) == ("Failed", 3, 2)


def test_a_stuck_operation_is_flagged_and_cancelled(screens, llm, model, bank, poll_bank):
    model.on(delay=60)
    llm.client.memories.retain(bank, [Note(f"Slow {model.marker}.")])
    eventually(model.calls)
    assert verdicts(screens.get("operations")) == ["Running"]
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        poll_bank(llm, bank)
        assert "made no progress" in screens.home()
        [row] = screens.get("operations", status="attention").context["rows"]
        assert verdicts(screens.post("act_on_operations", cancel=row.cancellable)) == ["Cancelled"]
        assert "made no progress" not in screens.home()


def test_a_poll_with_nothing_new_is_one_call_and_no_body(client, screens, hindsight, proxy, connect, api, bank):
    api.memories.retain(bank, [Note("We run Postgres.")])
    hindsight.settle(bank)
    connect(proxy)
    version = screens.get("operations").context["version"]
    proxy.requests.clear()
    poll = client.get(screens.url("operations"), {"version": version}, headers={"HX-Request": "true"})
    assert (poll.status_code, len(proxy.requests)) == (204, 1)
