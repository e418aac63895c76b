"""A refusal of the model's provider reads as a sentence wherever it shows, and its raw text is a click away."""

import re

import pytest
from django.urls import reverse

from dashboard.banks import attention
from dashboard.banks.models import OperationRecord
from dashboard.hindsight import errors
from dashboard.hindsight.types import Note
from tests.banks.conftest import Screen, settle

SAID = "Unsupported value: 'temperature' isn't \"0.1\" here."
SENTENCE = f"The language model's provider refused the call: {SAID}"
RAW = "Error code: 400 - {"


@pytest.fixture
def refusing(hindsight_llm, llm, model, bank):
    hindsight_llm.retain(bank, "We deploy with Argo.")
    hindsight_llm.settle(bank)
    model.on(status=400, raw=SAID)
    return model.marker


def assert_in_words(screen):
    assert RAW in screen
    screen.response.content = re.sub(r"(?s)<summary>Raw \w+</summary>.*?</details>", "", screen.html)
    folded = Screen(screen.response)
    assert SENTENCE in folded
    assert "{" not in folded


def test_a_failed_retain_says_why_in_operations_attention_and_alerts(
    screens, hindsight_llm, llm, bank, refusing, poll_bank
):
    operation = llm.client.memories.retain(bank, [Note(f"The port is 8. {refusing}", "ports")])
    settle(hindsight_llm, bank)
    state = poll_bank(llm, bank)
    assert_in_words(screens.get("operations"))
    assert_in_words(screens.get("operation", operation))
    assert [each.text for each in attention.stored(llm) if each.bank == bank] == [f"1 operation failed. {SENTENCE}"]
    assert [each.cause for each in attention.failures(llm) if bank in each.key] == [f"1 operation failed. {SENTENCE}"]
    with pytest.raises(errors.ServerFault, match=re.escape(f"failed. {SENTENCE}")):
        llm.client.operations.complete(bank, operation)

    as_stored_before = llm.client.operations.get(bank, operation).error[:200]
    OperationRecord.objects.filter(status="failed").update(cause=as_stored_before)
    attention.review(llm, state)
    assert "refused the call: Unsupported value" in state.findings[0]["text"]
    assert "{" not in state.findings[0]["text"]


def test_a_failed_refresh_says_why_in_the_models_history(screens, hindsight_llm, llm, bank, refusing):
    model_id = llm.client.models.create(bank, "Deploys", f"How do we deploy {refusing}?")
    settle(hindsight_llm, bank)
    assert_in_words(screens.get("model", model_id))


def test_a_failed_reflect_says_why(client, bank, refusing, run_jobs):
    options = {"budget": "low", "max_tokens": 500, "tags_match": "any"}
    url = client.post(reverse("search:reflect", args=[bank]), {"q": f"How do we deploy {refusing}?", **options}).url
    assert [job.error for job in run_jobs()] == [SENTENCE]
    assert_in_words(Screen(client.get(url)))
