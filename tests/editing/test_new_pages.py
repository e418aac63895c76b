"""A new page's defaults, and the form in which the journal and the trash store a page."""

import json
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER
from dashboard.hindsight.types import ArchivePage
from pages.editing import writing
from pages.editing.writing import snapshots

STORED_BY_0_1_0 = {
    "id": "kp-1",
    "model_id": "mm-1",
    "name": "Ports",
    "question": "Which?",
    "body": "8080\n",
    "parent_id": None,
    "tags": ["ops"],
    "trigger": {"mode": "delta", "budget": None},
    "max_tokens": 512,
    "evidence": {"based_on": {"world": [{"id": "f"}]}},
    "seen_at": "2000-01-01T00:00:00+00:00",
}


def test_a_page_with_a_question_has_read_no_memory_yet():
    page, now = writing.new_page("Ports", question="Which?"), datetime.now(UTC)
    assert (page.seen_at, page.trigger, page.max_tokens) == (snapshots.NOTHING_SEEN, DEFAULT_PAGE_TRIGGER, 4096)
    assert writing.new_page("Ports", question="Which?", seen_at=now).seen_at == now


def test_a_page_without_a_question_takes_its_name_and_is_up_to_date():
    page = writing.new_page("Notes")
    assert (page.question, page.seen_at) == ("Notes", None)
    assert page.id != writing.new_page("Notes").id


def test_a_schedule_replaces_the_default_of_refreshing_on_new_memories():
    trigger = writing.new_page("Ports", trigger={"refresh_cron": "0 6 * * 1"}).trigger
    assert trigger == {**DEFAULT_PAGE_TRIGGER, "refresh_after_consolidation": False, "refresh_cron": "0 6 * * 1"}


def test_a_page_stored_by_the_first_release_loads_and_keeps_its_keys():
    page = snapshots.load(STORED_BY_0_1_0)
    assert page == ArchivePage(**STORED_BY_0_1_0 | {"seen_at": snapshots.NOTHING_SEEN})
    added = dict.fromkeys(["refreshed_at", "rebuilt_at", "failed_at"])
    assert snapshots.dump(page) == STORED_BY_0_1_0 | {"seen_at": "2000-01-01T00:00:00Z"} | added


@given(st.text(), st.lists(st.text()), st.none() | st.datetimes(timezones=st.just(UTC)))
def test_any_page_survives_being_stored(body, tags, seen_at):
    stored = json.dumps(snapshots.dump(ArchivePage("kp", "mm", "N", "Q", body, tags=tuple(tags), seen_at=seen_at)))
    assert snapshots.load(json.loads(stored)) == ArchivePage("kp", "mm", "N", "Q", body, tags=tags, seen_at=seen_at)
