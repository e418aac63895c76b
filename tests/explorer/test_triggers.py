"""When a server with a model refreshes explored pages."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER
from explorer.publishing import triggers
from explorer.survey import SurveyPage
from pages import standard_pages
from pages.editing import writing
from pages.editing.history import revisions
from tests.editing.wiki import Wiki
from tests.support.waiting import eventually

MAIN = SurveyPage("components", "Component map", "", "knowledge:component", "Which parts?", "")
SUB = replace(MAIN, key="components/api", name="api", folder="Components")
EARLIER = {**DEFAULT_PAGE_TRIGGER, **standard_pages.TRIGGER}
INTERVAL = "min_refresh_interval_seconds"


@pytest.fixture
def wiki(connect, proxy, hindsight, bank, client):
    with Wiki(connect(proxy), hindsight, bank, client) as it:
        yield it


def patches(wiki, proxy, page):
    before = len(proxy.seen(method="PATCH"))
    (node,) = wiki.api.knowledge.tree(wiki.bank)
    triggers.update(wiki.connection, wiki.bank, page, node)
    return len(proxy.seen(method="PATCH")) - before


@pytest.mark.parametrize(("page", "match"), [(MAIN, "all"), (SUB, "all_strict"), (MAIN, None)])
def test_a_page_as_seeded_is_slowed_once_and_stays_as_a_person_then_sets_it(wiki, proxy, page, match):
    there = wiki.add(trigger=EARLIER | {"tags_match": match})

    assert [patches(wiki, proxy, page), patches(wiki, proxy, page)] == [1, 0]

    trigger = wiki.model(there).trigger
    assert (trigger[INTERVAL], trigger["refresh_after_consolidation"]) == (3600, page is MAIN)
    assert (trigger.get("tags_match"), trigger["mode"]) == (match, "delta")
    wiki.api.models.update(wiki.bank, there.model_id, trigger={"refresh_after_consolidation": True})
    assert patches(wiki, proxy, page) == 0


@pytest.mark.parametrize(
    "choice", [{"refresh_after_consolidation": False}, {"refresh_cron": "0 3 * * *"}, {INTERVAL: 0}, {"mode": "full"}]
)
def test_a_pause_or_a_choice_is_left_alone(wiki, proxy, choice):
    wiki.api.models.update(wiki.bank, wiki.add(trigger=EARLIER).model_id, trigger=choice)
    assert patches(wiki, proxy, MAIN) == 0


def test_new_text_at_every_commit_calls_no_model_and_neither_hastens_nor_starves_the_refresh(
    connect, hindsight_llm, model, bank, client
):
    with Wiki(connect(hindsight_llm), hindsight_llm, bank, client) as wiki:
        trigger = {**DEFAULT_PAGE_TRIGGER, **triggers.trigger_for(MAIN, True)}
        page, commits = wiki.add(question=f"Which ports? {model.marker}", trigger=trigger), count()

        def commit():
            edit = writing.Edit(page.id, f"Commit {next(commits)}. {model.marker}")
            writing.replace(wiki.connection, bank, [edit], author=writing.Author.EXPLORER)

        def refreshes():
            return list(wiki.api.operations.all(bank, kind="refresh_mental_model"))

        commit()
        wiki.settle()
        wiki.facts("The gateway listens on port 8080.")
        eventually(lambda: any(each.next_retry_at for each in refreshes()), what="the refresh to be put off")
        since = wiki.model(page).refreshed_at

        commit()
        commit()

        (waiting,) = refreshes()
        assert (model.calls(), waiting.status) == ([], "pending")
        assert (waiting.next_retry_at - since).total_seconds() == 3600
        assert 0 < (wiki.model(page).refreshed_at - since).total_seconds() < 0.01
        texts = [each.body[:8] for each in revisions.saved(wiki.connection, bank, page.id)]
        assert texts == ["The API ", "Commit 0", "Commit 1", "Commit 2"]

        # The same with a short interval, to see it end.
        wiki.api.operations.cancel(bank, waiting.id)
        wiki.api.models.update(bank, page.model_id, trigger={INTERVAL: 15})
        commit()
        wiki.facts("The mailer listens on port 2525.")

        def is_refreshed():
            with suppress(writing.Changed):
                commit()
            if refreshes()[0].status == "failed":  # It fell due while the page was being swapped.
                wiki.facts(f"Worker {next(commits)} listens on port 9000.")
            return model.calls()

        eventually(is_refreshed, 180, "a refresh between the commits")
