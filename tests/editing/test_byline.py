"""The one line that says how fresh a page is and who wrote it."""

import re

import pytest
from django.utils.html import strip_tags

from dashboard.banks.spend import refresh_overrides
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from dashboard.server import connection
from tests.editing.wiki import said


def byline(wiki, page):
    return " ".join(
        strip_tags(re.search('<p class="byline">.*?</p>', said(wiki.get("pages:page", page.id)))[0]).split()
    )


def test_the_line_names_whoever_wrote_last(wiki):
    page = wiki.add()
    wiki.submit(wiki.get("edit", page.id), "Save", text="By hand.", correct=None)
    assert re.fullmatch("Current Edited by a person (just now|.* ago)", byline(wiki, page))
    wiki.rewrite(page, "Rewritten.")
    invalidate(connection.current(), wiki.bank)
    assert "Written by Hindsight" in byline(wiki, page)


@pytest.mark.parametrize(
    ("reason", "words"), [("budget", "Refresh paused by the budget"), ("paused", "Refresh paused")]
)
def test_a_paused_page_says_so_for_as_long_as_it_is(wiki, reason, words):
    page, server = wiki.add(trigger={"refresh_cron": "0 6 * * 1"}), connection.current()
    state = bank_list.state(server, wiki.bank)
    refresh_overrides.apply(wiki.api, state, wiki.model(page), reason)
    invalidate(server, wiki.bank)
    assert byline(wiki, page).endswith(words)
    assert "paused" in said(wiki.get("settings", page.id))

    refresh_overrides.undo(wiki.api, state, page.model_id)
    invalidate(server, wiki.bank)
    assert "paused" not in byline(wiki, page)
