"""Recall, reflect and retain, against real servers."""

import json
import re
import threading

import pytest
from django.urls import reverse

from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list
from dashboard.mirror.changes import delete_bank
from dashboard.server import connection
from pages.editing.models import Trashed
from tests.support.waiting import eventually

QUESTION = {"q": "Which port?", "budget": "low", "max_tokens": 2000, "tags_match": "any"}


def ports(response):
    return sorted(re.findall(r"listens on port (\d)", response.text))


def test_recall_sends_every_option_and_knows_every_tag_match(library, client):
    bank = library.bank()
    for port, tags in enumerate([[], ["a"], ["a", "b"], ["a", "b", "c"]]):
        library.server.retain(bank, f"Service {port} listens on port {port}.", tags=tags)
    expected = {"any": "0123", "all": "023", "any_strict": "123", "all_strict": "23", "exact": "2"}
    for mode, found in expected.items():
        options = {**QUESTION, "tags": "a, b", "tags_match": mode, "types": ["world"]}
        assert ports(client.get(f"/banks/{bank}/console/", options)) == [*found], mode
    sent = library.proxy.seen("/recall")[-1].json()
    assert (sent["budget"], sent["max_tokens"], sent["types"]) == ("low", 2000, ["world"])
    assert "at least one word" in client.get(f"/banks/{bank}/console/", {**QUESTION, "q": "?!"}).text


def test_recall_as_a_plugin_uses_its_effective_settings(library, client, tmp_path, monkeypatch):
    bank = library.bank()
    library.server.retain(bank, "The API listens on port 1.")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".hindsight").mkdir()
    config = {"recallBudget": "high", "recallMaxTokens": 321, "recallMaxQueryChars": 5}
    (tmp_path / ".hindsight/claude-code.json").write_text(json.dumps(config))
    [plugin] = re.findall(r'name="plugin" value="([^"]+)"', client.get(f"/banks/{bank}/console/").text)
    screen = client.get(f"/banks/{bank}/console/", {**QUESTION, "plugin": plugin}).text
    sent = library.proxy.seen("/recall")[-1].json()
    assert (sent["query"], sent["budget"], sent["max_tokens"], sent["types"]) == ("Which", "high", 321, ["observation"])
    assert "The agent would get nothing" in screen


def test_a_note_is_stored_once_with_its_context_and_tags(library, client):
    bank = library.bank()
    url = f"/banks/{bank}/console/retain/"
    token = re.search(r'name="token" value="([^"]+)"', client.get(url).text)[1]
    note = {"text": "The API listens on port 7.", "context": "review", "tags": "a, b", "token": token}
    library.proxy.status(500, path="/memories$", times=1)
    assert note["text"] in client.post(url, note).text
    outcome = client.post(url, note).url
    assert client.post(url, note).url == outcome
    library.server.settle(bank)
    assert ports(client.get(outcome)) == ["7"]
    [memory] = library.client.memories.list(bank).items
    assert (memory.context, sorted(memory.tags)) == ("review", ["a", "b"])
    assert client.post(url, {**note, "text": "Corrected."}).url != outcome


def test_reflect_says_that_it_needs_a_model(library, client):
    url = f"/banks/{library.bank()}/console/reflect/"
    assert "no language model" in client.get(url).text
    assert "no language model" in client.post(url, QUESTION).text
    assert not Job.objects.exists()


def test_no_tool_creates_a_bank(connect, hindsight_llm, client, bank):
    connect(hindsight_llm)
    for tool in ("", "reflect/", "retain/"):
        assert client.get(f"/banks/{bank}/console/{tool}", QUESTION).status_code == 404
    assert "There is no bank" in client.post(f"/banks/{bank}/console/reflect/", QUESTION).text
    assert "There is no bank" in client.post(f"/banks/{bank}/console/retain/", {"text": "A note."}).text
    assert not hindsight_llm.client.banks.exists(bank)


@pytest.fixture
def ask(connect, hindsight_llm, model, client, bank):
    connect(hindsight_llm)
    hindsight_llm.retain(bank, "The API listens on port 8.")
    hindsight_llm.settle(bank)
    return lambda: client.post(f"/banks/{bank}/console/reflect/", {**QUESTION, "q": f"Which port? {model.marker}"}).url


def test_a_reflection_shows_its_sources_and_tokens_and_becomes_one_page(ask, hindsight_llm, client, bank, run_jobs):
    url = ask()
    assert ask() == url
    assert "Queued" in client.get(url).text
    [job] = run_jobs()
    screen = client.get(url).text
    assert job.result["usage"]["total_tokens"] > 0
    assert f"{job.result['usage']['total_tokens']:,} tokens" in screen
    assert f"/memories/{job.result['citations'][0]['id']}/" in screen

    folder = hindsight_llm.client.knowledge.create_folder(bank, "Answers")
    assert "required" in client.post(url, {"name": " "}).text
    saved = client.post(url, {"name": "Ports", "folder": folder.id}).url
    assert client.post(url, {"name": "Again"}).url == saved
    [_, node] = hindsight_llm.client.knowledge.tree(bank)
    assert (node.name, node.parent_id, node.trigger["refresh_after_consolidation"]) == ("Ports", folder.id, False)
    assert hindsight_llm.client.knowledge.page(bank, node.id).body == job.result["text"]

    hindsight_llm.client.banks.delete(bank)
    assert client.post(url, {"name": "Ports"}).status_code == 404
    assert not hindsight_llm.client.banks.exists(bank)


@pytest.mark.parametrize("route", ["memory_validity", "delete_document"])
def test_a_saved_reflection_keeps_its_sources_and_is_stale_once_one_is_gone(
    ask, hindsight_llm, client, bank, run_jobs, route
):
    url = ask()
    [job] = run_jobs()
    page = client.post(url, {"name": "Ports"}).url
    assert job.result["citations"][0]["text"] in client.get(f"{page}sources/").text
    assert "Current" in client.get(page).text

    [fact] = hindsight_llm.client.memories.all(bank, type="world")
    client.post(reverse(f"banks:{route}", args=[bank, fact.id if route == "memory_validity" else fact.document_id]))
    assert "Stale: a source is gone" in client.get(page).text

    client.post(f"{page}edit/", {"text": "The port is unknown.", "base": client.get(f"{page}edit/").context["base"]})
    assert "a source is gone" not in client.get(page).text


@pytest.mark.parametrize(
    "steps",
    ["invalidate save", "save invalidate delete restore", "save delete invalidate restore", "save delete restore"],
)
def test_a_page_is_marked_whenever_its_source_went(ask, hindsight_llm, client, bank, run_jobs, steps):
    url = ask()
    run_jobs()
    [fact] = hindsight_llm.client.memories.all(bank, type="world")
    for step in steps.split():
        if step == "save":
            page = client.post(url, {"name": "Ports"}).url
        elif step == "invalidate":
            client.post(reverse("banks:memory_validity", args=[bank, fact.id]))
        elif step == "delete":
            client.post(reverse("editing:delete", args=[bank, page.split("/")[-2]]), {"agreed": 1})
        else:
            client.post(reverse("editing:untrash", args=[bank, Trashed.objects.get().pk]))
    assert ("Stale: a source is gone" if "invalidate" in steps else "Current") in client.get(page).text


@pytest.mark.parametrize("by_us", [True, False])
def test_a_new_bank_shows_no_reflection_of_a_deleted_one(ask, hindsight_llm, model, client, bank, run_jobs, by_us):
    url = ask()
    run_jobs()
    if by_us:
        delete_bank(connection.current(), bank)
        assert not Job.objects.exists()
    else:
        hindsight_llm.client.banks.delete(bank)
    hindsight_llm.client.banks.create(bank)
    bank_list.refresh(connection.current())
    assert model.marker not in client.get(f"/banks/{bank}/console/reflect/").text
    assert client.get(url).status_code == 404


def test_a_failed_reflection_says_why(ask, model, client, run_jobs):
    model.on(status=401)
    url = ask()
    [job] = run_jobs()
    assert job.status == "failed"
    assert "401" in client.get(url).text


def test_a_reflection_can_be_cancelled_while_the_model_thinks(ask, model, client, run_jobs):
    model.on(delay=300)
    url = ask()
    worker = threading.Thread(target=run_jobs)
    worker.start()
    queue.cancel(eventually(Job.objects.filter(step__contains="reading the bank").first))
    worker.join()
    assert "may have spent the tokens" in client.get(url).text
