"""A save that meets a refresh, or the save of a dashboard with another database."""

import subprocess
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from dashboard.hindsight.archive import new_id
from pages.editing import writing
from pages.editing.history import revisions
from pages.editing.writing import Author, Edit, journal, rivals
from tests.editing.wiki import BY_HAND, said
from tests.support.processes import PROGRAM
from tests.support.waiting import eventually

OLD, MINE, THEIRS = "## Ports\n\nThe API is on 8080.\n", "## Ports\n\nThe API is on 9090.\n", "Theirs"
NEWS = "Deploys run on Fridays"


def before(proxy, act, **where):
    return proxy.rule(lambda request, forward: (act(), forward(request))[1], times=1, **where)


def after(proxy, act, **where):
    return proxy.rule(lambda request, forward: (forward(request), act())[0], times=1, **where)


def save(wiki, page, base=OLD):
    return writing.replace(wiki.connection, wiki.bank, [Edit(page.id, MINE, base)], author=Author.PERSON)


@pytest.fixture
def stale(living, model):
    """A page with a memory to read."""
    page = living.add(body=OLD, question=f"When do deploys run? {model.marker}")
    living.retain(f"{NEWS}.")
    return page


def start_refresh(wiki, model, page):
    """It has read the text, and writes once the model is reset."""
    model.on(kind="delta", delay=120)
    operation = wiki.api.models.refresh(wiki.bank, page.model_id)
    eventually(lambda: model.calls(kind="delta"))
    return operation


def end_refresh(wiki, model, operation):
    model.reset()
    eventually(lambda: wiki.api.operations.get(wiki.bank, operation).status != "processing")


def test_a_refresh_that_starts_just_before_the_delete_cannot_write_over_the_save(living, llm_proxy, model, stale):
    started = []

    def start():
        started.append(start_refresh(living, model, stale))
        after(llm_proxy, model.reset, path="/operations$")

    before(llm_proxy, start, path="/nodes/", method="DELETE")
    save(living, stale)
    end_refresh(living, model, started[0])
    assert living.text(stale) == MINE

    living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, stale.model_id))
    assert living.text(stale).startswith(MINE) and NEWS in living.text(stale)


def test_such_a_refresh_that_takes_too_long_leaves_the_save_to_be_finished(
    living, llm_proxy, model, stale, monkeypatch
):
    monkeypatch.setattr(journal, "REFRESH_TIMEOUT_SECONDS", 0)
    started = []
    before(llm_proxy, lambda: started.append(start_refresh(living, model, stale)), path="/nodes/", method="DELETE")

    with pytest.raises(writing.Unfinished, match="still refreshing"):
        save(living, stale)
    end_refresh(living, model, started[0])
    writing.recover(living.connection)

    assert living.text(stale).startswith(MINE) and living.paths() == ["Ports"]


def test_a_put_replaces_a_refresh_that_lands_meanwhile_and_leaves_its_memory_unread(living, llm_proxy, stale):
    def refresh():
        living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, stale.model_id))

    before(llm_proxy, refresh, path="transfer/import")
    save(living, stale, base=None)

    texts = [each.body for each in revisions.saved(living.connection, living.bank, stale.id)]
    assert (texts[0], NEWS in texts[1], texts[2:]) == (OLD, True, [MINE])
    assert (living.text(stale), living.model(stale).is_stale) == (MINE, True)


def test_a_save_keeps_the_time_of_the_last_rebuild(living, stale):
    living.api.models.update(living.bank, stale.model_id, trigger={"full_refresh_cron": "0 0 1 1 *"})
    living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, stale.model_id, full=True))
    rebuilt_at = living.model(stale).rebuilt_at

    save(living, stale, base=None)

    assert rebuilt_at and living.model(stale).rebuilt_at == rebuilt_at


@pytest.mark.parametrize("rebuilt_at", [None, datetime(2020, 6, 1, tzinfo=UTC)])
def test_new_text_does_not_make_a_scheduled_rebuild_due_at_once(wiki, rebuilt_at):
    began = datetime.now(UTC)
    page = wiki.add(body=OLD, rebuilt_at=rebuilt_at)
    wiki.api.models.update(wiki.bank, page.model_id, trigger={"full_refresh_cron": "0 0 1 1 *"})
    save(wiki, page)
    new = wiki.add("New", trigger=BY_HAND | {"full_refresh_cron": "0 0 1 1 *"})
    assert wiki.model(page).rebuilt_at > began and wiki.model(new).rebuilt_at > began


def test_a_page_whose_refresh_failed_stays_paused_after_a_save_and_the_trash(living, model, stale):
    model.on(status=401)
    living.api.operations.wait(living.bank, living.api.models.refresh(living.bank, stale.model_id))
    failed_at = living.model(stale).failed_at

    save(living, stale)
    living.submit(living.get("delete", stale.id), "Move to trash")
    living.submit(living.get("trash"), "Restore")

    now = living.model(stale)
    assert (now.body, now.failed_at) == (MINE, failed_at) and now.refreshed_at < failed_at


@pytest.fixture
def put_elsewhere(hindsight, program, bank):
    """`page put` with a data folder of its own."""
    return lambda: program.use(hindsight).run("page", "put", bank, "Ports", input=THEIRS)


@pytest.mark.parametrize("when", [before, after])
def test_another_dashboard_is_refused_while_this_one_swaps_the_page(faulty, proxy, put_elsewhere, when):
    page, results = faulty.add(body=OLD), []
    when(proxy, lambda: results.append(put_elsewhere()), path="/nodes/", method="DELETE")

    save(faulty, page, base=None)

    assert (results[0].returncode, "Another dashboard is saving" in results[0].stderr) == (1, True)
    assert (faulty.text(page), faulty.paths()) == (MINE, ["Ports"])


def test_a_put_does_not_replace_what_another_dashboard_saved_meanwhile(faulty, proxy, put_elsewhere):
    page = faulty.add(body=OLD)
    before(proxy, put_elsewhere, path="transfer/import")

    with pytest.raises(writing.Changed):
        save(faulty, page, base=None)

    assert (faulty.text(page), faulty.paths()) == (THEIRS, ["Ports"])


def test_of_two_dashboards_that_stage_together_exactly_one_writes(faulty, proxy, proxy_for, hindsight, program):
    page, other, both_staged = faulty.add(body=OLD), proxy_for(hindsight), threading.Barrier(2, timeout=120)
    for each in (proxy, other):
        before(each, both_staged.wait, path="/pages/kp-staged-")
    command = [*PROGRAM, "page", "put", faulty.bank, "Ports"]
    editor = faulty.get("edit", page.id)

    with subprocess.Popen(command, env=program.use(other).env, stdin=subprocess.PIPE, text=True) as process:
        process.stdin.write(THEIRS)
        process.stdin.close()
        answer = faulty.submit(editor, "Save", text=MINE)

    outcome = (answer.status_code, process.returncode, faulty.text(page))
    assert outcome in [(200, 1, MINE), (409, 0, THEIRS)] and faulty.paths() == ["Ports"]
    assert "9090" in said(answer)


def test_a_staged_copy_that_a_dead_dashboard_left_long_ago_is_ignored(wiki):
    page = wiki.add(body=OLD)
    left = replace(page, id=rivals.staged_id(page.id, "0" * 32), model_id=new_id("mm"), name="Ports (being saved)")
    wiki.api.archive.write(wiki.bank, pages=[replace(left, refreshed_at=datetime.now(UTC) - timedelta(hours=1))])
    save(wiki, page)
    assert wiki.text(page) == MINE
