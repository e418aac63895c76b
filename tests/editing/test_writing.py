import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django import db

from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from dashboard.jobs.models import Lease
from dashboard.problems import Problem
from pages.editing import writing
from pages.editing.history import revisions
from pages.editing.models import Replacement
from pages.editing.writing import Author, Edit, locking
from tests.support.waiting import eventually


def draft(name, body="Text.\n", parent_id=None):
    return ArchivePage(new_id("kp"), new_id("mm"), name, "Why?", body, parent_id)


def history(wiki, page):
    return list(revisions.saved(wiki.connection, wiki.bank, page.id).values_list("author", "body"))


def test_pages_and_folders_are_created_in_one_import_and_repeating_it_adds_nothing(faulty, proxy):
    outer = ArchiveFolder(new_id("kf"), "Runbooks")
    inner = ArchiveFolder(new_id("kf"), "Deploys", outer.id)
    pages = [draft("Top"), draft("Roll back", "外币 café\n", inner.id), draft("Unwritten", "", outer.id)]

    writing.create(faulty.connection, faulty.bank, pages, folders=[outer, inner], author=Author.TEMPLATE)
    assert len(proxy.seen("transfer/import")) == 1
    writing.create(faulty.connection, faulty.bank, pages, folders=[outer, inner], author=Author.TEMPLATE)

    assert faulty.paths() == [
        "Runbooks/",
        "Runbooks/Deploys/",
        "Runbooks/Deploys/Roll back",
        "Runbooks/Unwritten",
        "Top",
    ]
    assert faulty.text(pages[1]) == "外币 café\n"
    assert revisions.saved(faulty.connection, faulty.bank, pages[0].id).last().author == Author.TEMPLATE


def test_a_taken_name_is_reported_and_leaves_no_orphaned_model(wiki):
    first, twin, other = wiki.add("Ports"), draft("ports"), draft("Other")

    with pytest.raises(errors.WriteNotConfirmed, match="“ports”"):
        writing.create(wiki.connection, wiki.bank, [twin, other], author=Author.EXPLORER)

    assert {model.id for model in wiki.api.models.list(wiki.bank)} == {first.model_id, other.model_id}
    assert history(wiki, twin) == []


@pytest.mark.parametrize(
    ("pages", "cause"),
    [
        ([draft("x" * 257)], "at most 256"),
        ([draft("A", "a\n\0")], "Line 2"),
        ([draft("A", "x" * 500_001)], "500,000"),
        ([draft("Same"), draft("same")], "cannot both"),
    ],
)
def test_bad_pages_create_nothing_not_even_the_bank(wiki, pages, cause):
    with pytest.raises(Problem, match=cause):
        writing.create(wiki.connection, wiki.bank, pages, author=Author.TEMPLATE)
    assert not wiki.api.banks.exists(wiki.bank)


def test_replacing_keeps_the_ids_place_settings_sources_and_watermark(wiki):
    trigger = {"mode": "delta", "refresh_cron": "0 3 * * *", "tags_match": "any", "fact_types": ["world"]}
    evidence = {"based_on": {"world": [{"id": str(uuid.uuid4()), "text": "A fact.", "type": "world"}]}}
    page = wiki.add(folder="A/B", tags=["type:runbook", "ops"], trigger=trigger, max_tokens=777, evidence=evidence)
    before = wiki.model(page)

    writing.replace(wiki.connection, wiki.bank, [Edit(page.id, "Port 9090.\n", page.body)], author=Author.PERSON)

    after = wiki.model(page)
    times = {"refreshed_at": after.refreshed_at, "created_at": after.created_at}
    assert after == replace(before, body="Port 9090.\n", seen_at=before.refreshed_at, **times)
    assert wiki.paths() == ["A/", "A/B/", "A/B/Ports"]
    assert [hit.id for hit in wiki.api.knowledge.search(wiki.bank, "9090")] == [page.id]
    assert history(wiki, page) == [("server", page.body), ("person", "Port 9090.\n")]
    assert wiki.corrections() == []
    assert not Replacement.objects.exists()


def test_several_pages_share_two_imports_and_an_unchanged_one_is_left_alone(faulty, proxy):
    pages = [faulty.add(name) for name in "ABC"]
    edits = [Edit(pages[0].id, "New A"), Edit(pages[1].id, "New B"), Edit(pages[2].id, pages[2].body)]

    written = writing.replace(faulty.connection, faulty.bank, edits, author=Author.EXPLORER)

    assert [page.body for page in written] == ["New A", "New B"]
    assert len(proxy.seen("transfer/import")) == 2
    assert not proxy.seen(pages[2].id, "DELETE")


def test_one_changed_page_stops_the_whole_batch_before_any_write(faulty, proxy):
    first, second = faulty.add("A"), faulty.add("B")
    edits = [Edit(first.id, "New", first.body), Edit(second.id, "New", "What I saw")]

    with pytest.raises(writing.Changed) as caught:
        writing.replace(faulty.connection, faulty.bank, edits, author=Author.PERSON)

    assert (caught.value.page_id, caught.value.body) == (second.id, second.body)
    assert not proxy.seen("transfer/import")


def during_staging(proxy, act):
    proxy.rule(lambda request, forward: (act(), forward(request))[1], path="transfer/import", nth=1)


def test_text_that_changes_during_staging_is_not_overwritten(faulty, proxy):
    page = faulty.add()
    during_staging(proxy, lambda: faulty.rewrite(page, "Theirs"))

    with pytest.raises(writing.Changed):
        writing.replace(faulty.connection, faulty.bank, [Edit(page.id, "Mine", page.body)], author=Author.PERSON)

    assert (faulty.text(page), faulty.paths()) == ("Theirs", ["Ports"])


def test_a_name_and_tags_that_change_during_staging_are_carried_along(faulty, proxy):
    page = faulty.add()
    during_staging(proxy, lambda: faulty.api.knowledge.update(faulty.bank, page.id, name="Renamed", tags=["new"]))

    writing.replace(faulty.connection, faulty.bank, [Edit(page.id, "Mine", page.body)], author=Author.PERSON)

    assert (faulty.text(page), faulty.paths(), faulty.model(page).tags) == ("Mine", ["Renamed"], ("new",))


def test_a_refresh_under_way_is_waited_for_and_counts_as_a_change(living, model):
    page = living.add(body="", question=f"Which ports? {model.marker}")
    living.retain("The API listens on port 8080.")
    model.on(kind="write", delay=2, text="## Ports\n\nWritten by the refresh.")
    operation = living.api.models.refresh(living.bank, page.model_id)
    eventually(lambda: living.api.operations.get(living.bank, operation).status != "pending")

    with pytest.raises(writing.Changed):
        writing.replace(living.connection, living.bank, [Edit(page.id, "Mine", "")], author=Author.PERSON)

    assert "Written by the refresh" in living.text(page)


def test_of_two_saves_at_once_from_the_same_text_one_wins_and_the_other_is_told(wiki):
    page = wiki.add()

    def save(text):
        try:
            writing.replace(wiki.connection, wiki.bank, [Edit(page.id, text, page.body)], author=Author.PERSON)
        except writing.Changed as changed:
            return changed.body
        finally:
            db.connection.close()

    with ThreadPoolExecutor() as pool:
        told = list(pool.map(save, ["One", "Two"]))

    assert set(told) == {None, wiki.text(page)} and wiki.paths() == ["Ports"]


def test_the_lock_outlasts_slow_work_but_not_a_writer_that_died_elsewhere(wiki, monkeypatch):
    monkeypatch.setattr(locking, "WAIT_SECONDS", 0)
    monkeypatch.setattr(locking, "LOCK_SECONDS", 3)
    with writing.locked(wiki.connection, wiki.bank):
        lease = Lease.objects.get()
        eventually(lambda: Lease.objects.get().until > lease.until)
        with monkeypatch.context() as patch:
            patch.setattr("django.utils.timezone.now", lambda: lease.until)  # The end of its first term.
            with pytest.raises(Problem, match="still being written"), writing.locked(wiki.connection, wiki.bank):
                pass

    Lease.objects.create(name=lease.name, holder="token another-machine 1", until=lease.until)
    monkeypatch.setattr(locking, "WAIT_SECONDS", 60)
    with writing.locked(wiki.connection, wiki.bank):
        assert "another-machine" not in Lease.objects.get().holder


def test_a_refused_correction_leaves_the_edit_and_is_noted_in_the_history(faulty, proxy):
    page = faulty.add()
    proxy.status(400, {"detail": "Retain is off"}, path="/memories$")

    writing.replace(faulty.connection, faulty.bank, [Edit(page.id, "New")], author=Author.PERSON, correct=True)

    assert faulty.text(page) == "New" and not Replacement.objects.exists()
    assert "Retain is off" in revisions.saved(faulty.connection, faulty.bank, page.id).last().note


def test_pruning_drops_only_old_rewrites(wiki, monkeypatch):
    monkeypatch.setattr(revisions, "MAX_REWRITES", 2)
    page = wiki.add()
    writing.replace(wiki.connection, wiki.bank, [Edit(page.id, "Mine")], author=Author.PERSON)
    for text in "ABC":
        revisions.observe(wiki.connection, wiki.bank, page.id, text, None)

    revisions.prune(wiki.connection)

    assert history(wiki, page) == [("server", page.body), ("person", "Mine"), ("server", "B"), ("server", "C")]
