"""Settings, backups and deleting a bank."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from dashboard.access import accounts
from dashboard.banks import backups
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, ArchivePage
from dashboard.jobs.models import Job
from dashboard.mirror import tree_cache
from tests.banks.conftest import restore

LABELS = [{"key": "area", "values": [{"value": "web"}]}]


def test_only_what_changed_is_sent_and_defaults_show_beside_overrides(screens, api, proxy, connect, bank):
    connect(proxy)
    screens.get("settings")
    untouched = {"reflect_mission": " Be exact.\n", "entity_labels": LABELS, "mcp_enabled_tools": []}
    api.banks.update_config(bank, {"retain_chunk_size": 1234, "enable_reranking": False, **untouched})
    opened = screens.get("settings")
    assert "Retain chunk size Overridden Default: 3000" in opened
    assert "Nothing was changed" in screens.post("settings", **opened.form())

    typed = {"retain_mission": "One.\r\nTwo.", "disposition_empathy": "5", "enable_graph_retrieval": "False"}
    assert "Saved 4 settings" in screens.post("settings", **opened.form(retain_chunk_size="", **typed))
    [sent] = proxy.seen("/config", "PATCH")
    assert sent.json()["updates"] == {
        "retain_mission": "One.\nTwo.",
        "disposition_empathy": 5,
        "enable_graph_retrieval": False,
        "retain_chunk_size": None,
    }
    assert api.banks.config(bank).effective["retain_chunk_size"] == 3000


def test_a_stale_form_keeps_others_changes_and_warns_of_a_clash(screens, api, bank):
    form = screens.get("settings").form(retain_mission="Mine.")
    api.banks.update_config(bank, {"retain_mission": "Theirs.", "reflect_mission": "Also theirs."})
    warning = screens.post("settings", expect=400, **form)
    assert "Someone changed this to “Theirs.”" in warning
    screens.post("settings", **warning.form())
    assert api.banks.config(bank).overrides == {"retain_mission": "Mine.", "reflect_mission": "Also theirs."}


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"disposition_empathy": "9"}, "less than or equal to 5"),
        ({"entity_labels": "[{"}, "valid JSON"),
        ({"entity_labels": "[" * 5000}, "valid JSON"),
        ({"recall_budget_function": "sideways"}, "Hindsight refused that"),
    ],
)
def test_a_bad_value_is_named_and_the_rest_is_kept(screens, api, bank, typed, why):
    refusal = screens.post("settings", expect=400, **screens.get("settings").form(retain_mission="Typed.", **typed))
    assert why in refusal
    assert "Typed." in refusal
    assert api.banks.config(bank).overrides == {}


def test_saving_to_a_deleted_bank_does_not_bring_it_back(screens, api, bank):
    form = screens.get("settings").form(retain_mission="Typed.")
    api.banks.delete(bank)
    assert "Typed." in screens.post("settings", expect=400, **form)
    assert not api.banks.exists(bank)


def test_a_new_name_shows_in_the_list_at_once(screens, api, bank):
    screens.post("rename", **screens.get("rename").form(name="Payments"))
    assert [row.name for row in screens.banks(q=bank).context["rows"]] == ["Payments"]


def test_features_that_are_switched_off_are_explained(screens, api, proxy, connect):
    off = {"bank_config_api": False, "document_export_api": False}
    proxy.rewrite(lambda reply: reply["features"].update(off), path="/version")
    connect(proxy)
    shown = screens.get("settings")
    assert "HINDSIGHT_API_ENABLE_BANK_CONFIG_API" in shown
    assert "HINDSIGHT_API_ENABLE_DOCUMENT_EXPORT_API" in shown


@pytest.fixture
def backup(client, screens, hindsight, api, bank):
    """The downloaded backup of a bank with a page, a fact and a mission."""
    page = ArchivePage(new_id("kp"), new_id("mm"), "Ports", "Which?", "Port 8080.")
    api.archive.write(bank, pages=[page], documents=[ArchiveDocument("notes", "Text.", [ArchiveFact("A fact.")])])
    api.banks.update_config(bank, {"retain_mission": "Keep decisions."})
    operation = screens.post("back_up").context["operation"]
    hindsight.settle(bank)
    assert screens.get("backup", operation.id).links_to(screens.url("download_backup", operation.id))
    return client.get(screens.url("download_backup", operation.id)).getvalue()


def test_a_bank_is_backed_up_deleted_and_restored(client, screens, api, connection, bank, backup, run_jobs):
    tree_cache.get(connection, bank)
    assert "Back up first" in screens.get("delete")
    assert "Nothing was deleted" in screens.post("delete", expect=400, confirm=bank[:-1])
    assert f"Deleted the bank “{bank}”" in screens.post("delete", confirm=bank)
    assert (api.banks.exists(bank), tree_cache.cached(connection, bank)) == (False, None)
    assert screens.banks(q=bank).context["rows"] == []

    restore(client, backup)
    [job] = run_jobs()
    assert (job.status, job.result["pages"], job.result["documents"]) == ("done", 1, 1)
    assert api.banks.config(bank).overrides == {"retain_mission": "Keep decisions."}
    assert [api.knowledge.page(bank, node.id).body for node in api.knowledge.tree(bank)] == ["Port 8080."]
    assert not api.banks.exists(job.args["via"])


@pytest.mark.parametrize("upload_fails", [False, True])
def test_the_bank_that_a_faulty_restore_left_is_removed_later(
    client, api, hindsight, bank, backup, proxy, connect, run_jobs, upload_fails
):
    api.banks.delete(bank)
    connection = connect(proxy)
    proxy.status(500, method="DELETE")
    if upload_fails:
        proxy.status(500, method="POST", path="/transfer/import")
    client.post(reverse("banks:restore"), {"archive": SimpleUploadedFile("backup.zip", backup)})
    run_jobs()
    via = Job.objects.get(kind="banks.restore", status="failed").args["via"]
    proxy.heal()
    api.archive.write(via, documents=[ArchiveDocument("mine", "Text.", [ArchiveFact("A fact.")])])
    hindsight.settle(via)
    backups.remove_leftovers(connection)
    assert api.banks.exists(via)

    api.documents.delete(via, "mine")
    hindsight.settle(via)
    backups.remove_leftovers(connection)
    assert (api.banks.exists(via), api.banks.exists(bank)) == (False, not upload_fails)


def test_a_backup_adds_to_a_bank_only_when_asked(client, api, bank, backup, run_jobs):
    api.documents.delete(bank, "notes")
    assert "exists. Give another id" in restore(client, backup, 400)
    restore(client, backup, merge="on")
    assert [job.status for job in run_jobs()] == ["done"]
    assert [memory.text for memory in api.memories.all(bank)] == ["A fact."]


def test_a_file_that_is_no_backup_or_too_large_is_refused(client, api, backup, new_bank, monkeypatch):
    target = new_bank()
    for content in (b"plain text", backup[: len(backup) // 2]):
        assert "not a Hindsight backup" in restore(client, content, 400, bank=target)
    monkeypatch.setattr(backups, "MAX_BYTES", 100)
    assert "can be restored here" in restore(client, backup, 400, bank=target)
    assert not api.banks.exists(target)


def test_a_viewer_reads_the_settings_and_the_budget_as_plain_facts(screens, client, settings, api, bank):
    api.banks.update_config(bank, {"retain_mission": "Keep the ports."})
    screens.post("spend", tokens="5000")
    settings.LOGIN_REQUIRED = True
    client.force_login(accounts.create("reader", "viewer"))
    for name, fact in [("settings", "Retain mission Keep the ports. Overridden"), ("spend", "5,000 tokens a day.")]:
        screen = screens.get(name)
        assert fact in screen
        assert not re.search("<(input|textarea|select|button)", screen.html.partition("<main")[2])
