"""What a backup brings back, beside its original or into a bank that exists."""

import io
import zipfile

import pytest

from dashboard.banks.models import Budget
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveDocument, ArchiveFolder, ArchivePage
from tests.banks.conftest import Screens, later, restore


def a_page(name, body, parent=None):
    return ArchivePage(new_id("kp"), new_id("mm"), name, "Which?", body, parent and parent.id)


def back_up(screens, server, meanwhile=lambda: None):
    operation = screens.post("back_up").context["operation"]
    server.settle(screens.bank)
    meanwhile()
    return screens.client.get(screens.url("download_backup", operation.id)).getvalue()


def pages_of(api, bank):
    return {node.name: api.knowledge.page(bank, node.id) for node in api.knowledge.tree(bank) if node.model_id}


@pytest.fixture
def linked(screens, hindsight, api, bank):
    """The backup of a bank in which Start links to Ops/Ports."""
    ops = ArchiveFolder(new_id("kf"), "Ops")
    ports = a_page("Ports", "Port 8080.", ops)
    start = a_page("Start", f"See [[page:{ports.id}]], [[page:{ports.id}|the “ports”]] and [[page:kp-gone]].")
    api.archive.write(bank, folders=[ops], pages=[ports, start], documents=[ArchiveDocument("notes", "Theirs.")])
    return back_up(screens, hindsight)


def assert_links_work(api, bank, target="Ports"):
    pages = pages_of(api, bank)
    page_id = pages[target].id
    assert pages["Start"].body == f"See [[page:{page_id}]], [[page:{page_id}|the “ports”]] and [[page:kp-gone]]."


@pytest.mark.parametrize("downloaded_later", [False, True])
def test_a_budget_and_the_timing_that_it_paused_come_back(
    one_day, client, screens, hindsight_llm, llm, bank, page, trigger, poll_bank, run_jobs, downloaded_later
):
    screens.post("hold", action="slow", model=page.model_id)
    screens.post("spend", tokens="10", usd="5")
    assert trigger() == (False, None)
    backup = back_up(screens, hindsight_llm, lambda: downloaded_later and screens.post("spend", usd="", tokens=""))
    screens.post("delete", confirm=bank)

    restore(client, backup)
    assert [job.status for job in run_jobs()] == ["done"]
    assert list(Budget.objects.values_list("state__bank", "usd", "tokens")) == [(bank, 5, 10)]
    assert "Paused by the budget" in screens.get("spend")
    with later(days=1):
        poll_bank(llm, bank)
        assert trigger() == (False, "0 3 * * *")
        screens.post("hold", action="undo", model=page.model_id)
    assert trigger() == (True, None)


def test_a_bank_that_is_added_to_keeps_its_budget_and_resumes_the_page(
    one_day, client, screens, hindsight_llm, llm, page, new_bank, run_jobs
):
    screens.post("spend", tokens="10")
    llm.client.banks.create(other := new_bank())
    restore(client, back_up(screens, hindsight_llm), bank=other, merge="on")
    assert [job.status for job in run_jobs()] == ["done"]
    assert Screens(client, other).get("spend").context["budget"] is None
    assert llm.client.models.get(other, page.model_id).trigger["refresh_after_consolidation"]


def test_links_work_in_a_copy_beside_the_original(client, api, bank, linked, new_bank, run_jobs):
    restore(client, linked, bank=(copy := new_bank()))
    assert [job.status for job in run_jobs()] == ["done"]
    assert_links_work(api, copy)
    assert_links_work(api, bank)

    # Adding the same backup again finds every page there, also one that was renamed since.
    api.knowledge.rename(copy, pages_of(api, copy)["Ports"].id, "Sockets")
    api.knowledge.delete(copy, pages_of(api, copy)["Start"].id)
    restore(client, linked, bank=copy, merge="on")
    assert [job.status for job in run_jobs()] == ["done"]
    assert sorted(node.name for node in api.knowledge.tree(copy)) == ["Ops", "Sockets", "Start"]
    assert_links_work(api, copy, "Sockets")


def test_what_a_merge_skips_is_named_and_leaves_nothing_behind(client, api, linked, new_bank, run_jobs):
    other, ops = new_bank(), ArchiveFolder(new_id("kf"), "Ops")
    ours = [a_page("ports", "Port 1.", ops), a_page("More", "More."), a_page("Still more", "More.")]
    api.archive.write(other, folders=[ops], pages=ours, documents=[ArchiveDocument("notes", "Ours.")])
    restore(client, linked, bank=other, merge="on")
    [job] = run_jobs()
    assert "the page “Ops/Ports”, the document “notes”" in job.error
    assert "Start" not in job.error
    assert sorted(node.name for node in api.knowledge.tree(other)) == ["More", "Ops", "Start", "Still more", "ports"]
    assert pages_of(api, other)["ports"].body == "Port 1."
    assert_links_work(api, other, "ports")
    assert api.models.list(other, pages=False) == []


def test_a_name_that_is_taken_during_the_upload_is_named_too(client, api, linked, new_bank, proxy, connect, run_jobs):
    def take_the_name(request, forward):
        api.archive.write(other, pages=[a_page("Start", "Ours.")])
        return forward(request)

    api.banks.create(other := new_bank())
    connect(proxy)
    proxy.rule(take_the_name, path="/transfer/import")
    restore(client, linked, bank=other, merge="on")
    [job] = run_jobs()
    assert "did not add the page “Start”" in job.error
    assert api.models.list(other, pages=False) == []


def test_a_backup_without_our_own_entry_is_restored(client, api, bank, linked, run_jobs):
    api.backups.save(bank, plain := io.BytesIO())
    api.banks.delete(bank)
    restore(client, plain.getvalue())
    assert [job.status for job in run_jobs()] == ["done"]
    assert_links_work(api, bank)


@pytest.mark.parametrize(
    ("entry", "content"),
    [
        ("knowledge_pages.json", '[{"id": 1}]'),
        ("mental_models.json", "[{"),
        ("documents/000000.json", "[]"),
        ("dashboard.json", '{"budget": {"usd": -1}}'),
    ],
)
def test_a_damaged_entry_is_named_and_nothing_is_restored(client, api, new_bank, entry, content):
    with zipfile.ZipFile(damaged := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", '{"source_bank_id": "old"}')
        archive.writestr(entry, content)
    assert f"its {entry} cannot be read" in restore(client, damaged.getvalue(), 400, bank=(target := new_bank()))
    assert not api.banks.exists(target)
