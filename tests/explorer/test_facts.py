"""What a later draft sends to a real bank, and what that sets off on a server with a model."""

from dataclasses import replace

import pytest

from dashboard.hindsight.types import ArchiveDocument, ArchiveFact
from explorer.models import Placement
from explorer.publishing import facts, triggers
from explorer.runs.drafts import ExplorationDraft
from explorer.survey import Fact, FactDocument, SurveyPage
from pages.editing import writing

PAGE = SurveyPage("concepts", "Core concepts", "", "knowledge:concept", "Which ideas?", "Ledgers.")
PORTS = [f"Service {number} listens on port {8000 + number}." for number in range(8)]


def draft_of(texts, **changes):
    document = FactDocument("survey:concepts", PAGE.name, PAGE.tag, tuple(Fact(text, 0.5) for text in texts))
    return replace(ExplorationDraft((PAGE,), (document,) if texts else (), {}, len(texts), True), **changes)


def planned(server, bank, draft, commit="a", **options):
    placement = Placement(bank=bank, label="shop", at_top=True, commit=commit * 40)
    return facts.plan(server.client, draft, placement, **options)


def publish(server, bank, draft, commit="a", **options):
    plan = planned(server, bank, draft, commit, **options)
    facts.send(server.client, bank, plan, lambda: None)
    return plan


def in_bank(server, bank):
    return sorted(memory.text for memory in server.client.memories.all(bank, type="world"))


def markers(server, bank):
    return sorted(each.id[-1] for each in server.client.documents.all(bank, tags=["source:survey-baseline"]))


@pytest.fixture
def bank(bank, request):
    for name in {"hindsight", "hindsight_llm"} & set(request.fixturenames):
        request.getfixturevalue(name).api("PUT", bank, json={})
    return bank


def test_a_changing_fact_is_soon_sent_alone_and_carries_no_list_of_the_others(hindsight, bank):
    sent = [publish(hindsight, bank, draft_of([*PORTS, f"It has {n} commits."])).fact_count for n in (1, 2, 3, 3)]

    assert sent == [9, 9, 1, 0]
    assert in_bank(hindsight, bank) == sorted([*PORTS, "It has 3 commits."])
    assert {key for memory in hindsight.client.memories.all(bank) for key in memory.metadata} == {"repo", "digest"}


def test_documents_of_an_earlier_release_are_taken_over_as_they_are(hindsight, bank):
    earlier = [
        ArchiveDocument(
            f"survey:shop:concepts:{number}",
            "\n\n".join(texts),
            [*map(ArchiveFact, texts)],
            [PAGE.tag, facts.TAG, "project:shop"],
            metadata={"repo": "shop", "digest": "0123456789abcdef"},
        )
        for number, texts in [(1, PORTS[:5]), (2, PORTS[5:])]
    ]
    hindsight.client.archive.write(bank, documents=earlier)

    assert publish(hindsight, bank, draft_of([*PORTS, "New."])).fact_count == 1
    assert publish(hindsight, bank, draft_of(PORTS[:-1])).fact_count == 2
    assert in_bank(hindsight, bank) == PORTS[:-1]


def test_an_import_that_a_killed_run_left_queued_is_not_sent_again(hindsight, bank):
    hindsight.client.archive.submit(bank, documents=planned(hindsight, bank, draft_of(PORTS)).documents)

    assert publish(hindsight, bank, draft_of(["First.", *PORTS])).fact_count == 1
    assert in_bank(hindsight, bank) == ["First.", *PORTS]


def test_only_a_purge_removes_what_an_empty_or_unfinished_draft_lacks(hindsight, bank):
    publish(hindsight, bank, draft_of(PORTS[:3]))
    publish(hindsight, bank, draft_of([]))
    assert in_bank(hindsight, bank) == PORTS[:3]

    plan = publish(hindsight, bank, draft_of(PORTS[:2], complete=False), purge=True, max_facts=1)
    assert (plan.waiting, in_bank(hindsight, bank)) == (1, PORTS[:1])
    assert [each.id for each in hindsight.client.documents.all(bank)] == ["survey:shop:concepts:1"]

    publish(hindsight, bank, draft_of([]), purge=True)
    assert list(hindsight.client.documents.all(bank)) == []


def test_a_cap_holds_facts_back_and_drops_none_that_is_true(hindsight, bank):
    publish(hindsight, bank, draft_of(PORTS[:5]))

    plan = publish(hindsight, bank, draft_of(PORTS[1:]), max_facts=2)
    assert (plan.fact_count, plan.waiting, in_bank(hindsight, bank)) == (2, 5, PORTS[:7])

    plan = publish(hindsight, bank, draft_of(PORTS[1:]), max_facts=5)
    assert (plan.fact_count, plan.waiting, in_bank(hindsight, bank)) == (5, 0, PORTS[1:])


def test_following_sets_off_no_refresh_and_with_a_cap_of_none_no_model_call(connect, hindsight_llm, model, bank):
    server, api = hindsight_llm, hindsight_llm.client
    texts = [f"{text} {model.marker}" for text in PORTS[:3]]
    page = writing.new_page(
        PAGE.name,
        "Ledgers.",
        question=f"Ports? {model.marker}",
        tags=[PAGE.tag],
        trigger=triggers.trigger_for(PAGE, True),
    )
    publish(server, bank, draft_of(texts[:2]))
    publish(server, bank, draft_of(texts))
    server.settle(bank)
    writing.create(connect(server), bank, [page], author=writing.Author.EXPLORER)

    def refresh():
        api.operations.complete(bank, api.models.refresh(bank, page.model_id))
        return len(model.calls())

    calls = refresh()
    for commit in "bcd":
        plan = publish(server, bank, draft_of([texts[0], "New."]), commit, max_facts=0)
    server.settle(bank)
    assert (len(model.calls()), plan.waiting, in_bank(server, bank)) == (calls, 2, texts)
    assert markers(server, bank) == ["c", "d"]

    # The page cites the fact that now goes, so from here on any deletion would refresh it at once.
    assert texts[2] in [each.text for each in api.models.get(bank, page.model_id).citations]
    refreshed_at = api.models.get(bank, page.model_id).refreshed_at
    publish(server, bank, draft_of(texts[:2]), "e", max_facts=5)
    publish(server, bank, draft_of(texts[:2]), "f", max_facts=0)
    server.settle(bank)
    assert (in_bank(server, bank), api.models.get(bank, page.model_id).refreshed_at) == (texts[:2], refreshed_at)
    assert markers(server, bank) == ["d", "e", "f"]

    refresh()
    publish(server, bank, draft_of(texts[:2]), "f", max_facts=5)
    assert markers(server, bank) == ["f"]
    assert [each.fact_count for each in api.documents.all(bank, query="survey:shop")] == [2]
