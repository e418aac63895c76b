"""Refreshes, the timeline, restoring and sources, on a server with a scripted model."""

import re

import pytest

from dashboard import hooks
from dashboard.mirror import page_cache
from dashboard.mirror.changes import invalidate
from pages.editing import writing
from pages.editing.history import timeline
from tests.editing.wiki import BY_HAND, LONG, said
from tests.support.waiting import eventually


@pytest.fixture
def page(living, model):
    page = living.add("Deploys", "", question=f"How do deploys work? {model.marker}")
    living.retain("Deploys run on Fridays.", document_id="notes/deploys.md")
    return page


def rebuild(wiki, model, page, text):
    model.on(text=text)
    wiki.api.operations.complete(wiki.bank, wiki.api.models.refresh(wiki.bank, page.model_id, full=True))
    invalidate(wiki.connection, wiki.bank)


def follow(wiki, response):
    wiki.settle()
    return wiki.web.get(response.request["PATH_INFO"])


def story(wiki, page):
    wiki.get("history", page.id)
    return [
        (each.revision.author, each.revision.body.strip())
        for each in timeline.entries(wiki.connection, wiki.bank, page.id)
    ]


def test_rewrites_and_edits_form_one_timeline_that_outlives_the_servers(living, model, page):
    rebuild(living, model, page, "Port 1.")
    rebuild(living, model, page, "Port 2.")
    living.submit(living.get("edit", page.id), "Save", text="Port 3.", note="Checked on the host", correct=None)
    assert living.api.models.history(living.bank, page.model_id) == []
    rebuild(living, model, page, "Port 4.")
    living.get("pages:page", page.id)
    rebuild(living, model, page, "Port 2.")

    expected = [
        ("server", "Port 2."),
        ("server", "Port 4."),
        ("person", "Port 3."),
        ("server", "Port 2."),
        ("server", "Port 1."),
    ]
    assert story(living, page) == story(living, page) == expected
    history = living.get("history", page.id)
    assert "<del>2</del><ins>3</ins>" in history.text and "Checked on the host" in history.text

    living.submit(history, "Restore")
    assert living.text(page).strip() == "Port 4."
    assert story(living, page) == [("person", "Port 4."), *expected]


def test_a_restore_does_not_overwrite_a_change_that_was_not_on_the_screen(wiki):
    page = wiki.add()
    wiki.submit(wiki.get("edit", page.id), "Save", text="Second")
    history = wiki.get("history", page.id)
    wiki.rewrite(page, "Third")
    assert "nothing was restored" in said(wiki.submit(history, "Restore"))
    assert wiki.text(page) == "Third"


@pytest.mark.parametrize("seen_whole", [True, False])
def test_a_refresh_that_shrinks_2_kb_to_a_sentence_is_flagged_and_one_click_restores(living, model, page, seen_whole):
    rebuild(living, model, page, LONG)
    good = living.text(page)
    assert len(good) > 2000
    if seen_whole:
        assert "removed most" not in said(living.get("pages:page", page.id))
    rebuild(living, model, page, "Nothing is known.")
    rebuild(living, model, page, "Nothing is known yet.")

    reader = living.get("pages:page", page.id)
    flagged = reader if seen_whole else living.get("aside", page.id)

    assert "A refresh removed most of this page" in said(flagged)
    assert "Removed most of the page" in said(living.get("history", page.id))
    assert any("removed most of “Deploys”" in each.text for each in hooks.attention.collect(living.connection))
    assert "removed most" not in said(living.submit(flagged, "Restore the last good text"))
    assert (living.text(page), living.corrections()) == (good, [])


def test_restoring_the_last_good_text_from_an_old_tab_keeps_a_newer_edit(wiki):
    page = wiki.add(body=LONG)
    wiki.get("pages:page", page.id)
    wiki.rewrite(page, "Short.")
    wiki.get("history", page.id)
    old_tab = wiki.get("pages:page", page.id)
    wiki.submit(wiki.get("edit", page.id), "Save", text="Written anew.")

    assert "nothing was restored" in said(wiki.submit(old_tab, "Restore the last good text"))
    assert wiki.text(page) == "Written anew."


def refresh(wiki, page):
    wiki.api.operations.complete(wiki.bank, wiki.api.models.refresh(wiki.bank, page.model_id))
    invalidate(wiki.connection, wiki.bank)


@pytest.mark.parametrize("by_person", [False, True])
def test_undoing_a_refresh_leaves_the_page_stale_and_the_next_one_adds_the_memory(living, model, by_person):
    page = living.add("Deploys", LONG, question=f"How do deploys work? {model.marker}")
    if by_person:
        living.submit(living.get("edit", page.id), "Save", text=f"{LONG}- Ask first.\n", correct=None)
    living.retain("Deploys run on Fridays.")
    model.on(text="Nothing is known.")
    refresh(living, page)
    model.reset()

    reader = living.submit(living.get("aside", page.id), "Restore the last good text")

    assert "Stale" in said(reader) and "Fridays" not in living.text(page)
    refresh(living, page)
    assert "Step 39" in living.text(page) and "Fridays" in living.text(page)


def test_overwriting_a_refresh_from_the_editor_leaves_its_memory_unread_too(living, model):
    page = living.add("Deploys", LONG, question=f"How do deploys work? {model.marker}")
    editor = living.get("edit", page.id)
    living.retain("Deploys run on Fridays.")
    refresh(living, page)

    living.submit(living.submit(editor, "Save", text="Mine.", correct=None), "Overwrite with my version")

    assert (living.text(page), living.model(page).is_stale) == ("Mine.", True)


def test_undoing_an_edit_does_not_make_the_page_stale(wiki):
    wiki.facts("A fact that the page has read.")
    page = wiki.add()
    wiki.submit(wiki.get("edit", page.id), "Save", text="Second", correct=None)
    seen_at = wiki.model(page).seen_at
    wiki.submit(wiki.get("history", page.id), "Restore")
    assert (wiki.text(page), wiki.model(page).seen_at) == (page.body, seen_at)


def test_a_cancelled_refresh_that_still_writes_over_an_edit_is_flagged(living, model):
    page = living.add(body="## Ports\n\nThe API is on 8080.\n", question=f"When do deploys run? {model.marker}")
    living.retain("Deploys run on Fridays.")
    model.on(kind="delta", delay=120)
    operation = living.api.models.refresh(living.bank, page.model_id)
    eventually(lambda: model.calls(kind="delta"))
    living.api.operations.cancel(living.bank, operation)
    living.submit(living.get("edit", page.id), "Save", text="## Ports\n\nThe API is on 9090.\n", correct=None)
    model.reset()
    eventually(lambda: "8080" in living.text(page))

    flagged = living.get("aside", page.id)

    assert "A refresh undid the last edit" in said(flagged)
    assert any("undid an edit of “Ports”" in each.text for each in hooks.attention.collect(living.connection))
    assert "undid" not in said(living.submit(flagged, "Restore the last good text"))
    refresh(living, page)
    assert "9090" in living.text(page) and "Fridays" in living.text(page)
    assert "undid" not in said(living.get("aside", page.id))


def test_a_rebuild_that_replaces_a_persons_first_text_is_flagged(living, model):
    page = writing.new_page("Deploys", "Ask first.", question=f"When are deploys? {model.marker}", trigger=BY_HAND)
    writing.create(living.connection, living.bank, [page], author=writing.Author.PERSON)
    living.retain("Deploys run on Fridays.")

    started = living.submit(living.get("settings", page.id), "Save", rebuild="on")
    living.settle()

    assert "No setting was changed" not in said(started) and "Fridays" in living.text(page)
    living.submit(living.get("aside", page.id), "Restore the last good text")
    assert living.text(page) == "Ask first."


def test_a_cleared_page_is_flagged_though_the_server_keeps_no_trace(wiki):
    page = wiki.add(body=LONG)
    wiki.get("pages:page", page.id)
    wiki.api.models.clear(wiki.bank, page.model_id)
    page_cache.get(wiki.connection, wiki.bank, page.id, max_age=0)

    wiki.submit(wiki.get("pages:page", page.id), "Restore the last good text")

    assert wiki.text(page) == LONG


def test_a_persons_cut_is_no_wipe_and_a_dismissed_flag_stays_down(wiki):
    cut, wiped = wiki.add("Cut", LONG), wiki.add("Wiped", LONG)
    assert "removed most" not in said(wiki.submit(wiki.get("edit", cut.id), "Save", text="Short."))

    wiki.get("pages:page", wiped.id)
    wiki.rewrite(wiped, "Short.")
    wiki.get("history", wiped.id)
    wiki.submit(wiki.get("pages:page", wiped.id), "Dismiss")
    wiki.get("history", wiped.id)
    assert "removed most" not in said(wiki.get("pages:page", wiped.id))


def test_our_part_of_the_history_shows_while_the_server_is_down(faulty, proxy):
    page = faulty.add()
    faulty.submit(faulty.get("edit", page.id), "Save", text="Port 9090")
    proxy.down()
    text = said(faulty.get("history", page.id))
    assert "may be missing" in text and "9090" in text


def test_refresh_now_shows_progress_and_then_what_changed(living, model, page):
    model.on(kind="write", delay=60)
    progress = living.submit(living.get("pages:page", page.id), "Refresh now")
    assert "<progress" in progress.text
    assert "Hindsight is writing this page" in said(living.get("aside", page.id))
    model.reset()

    assert re.search("<ins>[^<]*Deploys run on Fridays", follow(living, progress).text)
    poll = living.web.get(progress.request["PATH_INFO"], headers={"HX-Request": "true"})
    assert poll["HX-Refresh"] == "true"
    assert "no new memory" in said(follow(living, living.post("refresh", page.id)))


def test_a_failed_refresh_gives_its_cause_on_the_progress_screen_the_page_and_the_timeline(living, model, page):
    model.on(status=401)
    outcome = follow(living, living.post("refresh", page.id))
    for response in (outcome, living.get("aside", page.id), living.get("history", page.id)):
        sentence, _, raw = said(response).partition("Raw error")
        assert "rejected the server" in sentence and "Incorrect API key" in raw


def test_a_preview_shows_the_diff_and_its_cost_and_stores_nothing(living, page, run_jobs):
    waiting = living.submit(living.get("pages:page", page.id), "Preview a refresh")
    living.post("preview", page.id)
    assert "<progress" in waiting.text
    assert len(run_jobs()) == 1

    preview = follow(living, waiting)

    assert re.search("<ins>[^<]*Deploys run on Fridays", preview.text) and re.search(
        r"spent [1-9][\d,]* tokens", preview.text
    )
    assert living.text(page) == ""


def test_a_server_without_a_model_says_why_it_cannot_refresh(wiki):
    page = wiki.add()
    for action in ("refresh", "preview"):
        assert "needs a language model" in said(wiki.post(action, page.id))


def test_each_source_leads_to_its_document_also_after_an_edit(living, model, page):
    living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, page.model_id))
    living.submit(living.get("edit", page.id), "Save", text="Edited.", correct=None)

    sources = living.get("sources", page.id)
    links = re.findall(r'href="([^"]+)">Document<', sources.text)

    assert "Deploys run on Fridays" in said(sources) and "Deploys run on Fridays" in said(living.get("aside", page.id))
    assert {living.web.get(link)["Location"] for link in links} == {living.url("banks:document", "notes/deploys.md")}
    living.api.documents.delete(living.bank, "notes/deploys.md")
    assert "That memory is gone" in said(living.web.get(links[0]))


def test_sources_that_cannot_be_loaded_are_not_shown_as_none(faulty, proxy):
    page = faulty.add()
    proxy.status(500, path="mental-models")
    text = said(faulty.get("aside", page.id))
    assert "Not loaded" in text
