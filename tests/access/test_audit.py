from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from dashboard.access import tasks, tokens
from dashboard.access.models import AuditEntry
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from dashboard.jobs import queue, registry
from pages.editing import writing

pytestmark = pytest.mark.urls("tests.access.urls")
URL = "/example/notes/"


def logged(admin, **query):
    return admin.get("/audit/", query, headers={"Accept": "application/json"}).json()["entries"][::-1]


def test_changes_refusals_and_failures_are_logged_and_reading_is_not(as_role):
    admin, editor, viewer = map(as_role, ("admin", "editor", "viewer"))
    script = Client(headers={"Authorization": f"Bearer {tokens.issue(editor.user, 'nightly', 'editor', None)}"})
    editor.get(URL)
    editor.post(URL, {"say": "Saved <script>alert(1)</script>."}, HTTP_X_FORWARDED_FOR="192.0.2.7")
    script.post(URL, {"name": "Storage\0", "token": "a-secret", "text": "a whole page"})
    editor.post(URL, {"fail": "1"})
    viewer.post(URL)
    editor.user.delete()

    entries = logged(admin)
    assert [(e["user"], e["token"], e["detail"], e["outcome"]) for e in entries] == [
        ("editor", "", "Saved <script>alert(1)</script>.", "done"),
        ("editor", "nightly", "name: Storage", "done"),
        ("editor", "", "", "failed"),
        ("viewer", "", "", "refused"),
    ]
    assert (entries[0]["bank"], entries[0]["address"]) == ("notes", "192.0.2.7")
    assert "Saved &lt;script&gt;" in admin.get("/audit/").text
    assert [len(logged(admin, **query)) for query in ({"user": "viewer"}, {"q": "storage NOTES"})] == [1, 1]


def test_the_cost_of_a_job_is_put_down_to_who_started_it(as_role, run_jobs, connection, monkeypatch):
    spend = {"usd": 0.25, "input_tokens": 1000, "output_tokens": 200}
    monkeypatch.setitem(
        registry.job_types, "example", registry.JobType(lambda run: {"spend": spend}, "short", False, None)
    )
    admin = as_role("admin")
    as_role("editor").post(URL, {"job": ["One", "Two"]})
    run_jobs()
    queue.run_now("example", connection, title="Three")
    assert [(e["user"] or e["address"], e["detail"], e["spend"]) for e in logged(admin)] == [
        ("editor", "One", spend),
        ("editor", "Two", spend),
        ("command line", "Three", spend),
    ]
    assert "$0.50 and 2,400 tokens in 2 runs" in admin.get("/audit/").text


def test_old_entries_are_pruned(as_role, connection):
    as_role("editor").post(URL)
    for days, left in ((364, 1), (366, 0)):
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            tasks.prune(connection)
        assert AuditEntry.objects.count() == left


@pytest.mark.parametrize("accept", ["text/html", "application/json"])
def test_an_invalid_form_is_logged_as_failed(as_role, hindsight, bank, accept):
    hindsight.client.banks.create(bank)
    admin = as_role("admin")
    response = admin.post(reverse("search:retain", args=[bank]), {"context": "a-secret"}, headers={"Accept": accept})
    if accept == "application/json":
        assert response.status_code == 400
        assert list(response.json()["fields"]) == ["text"]
        assert response.json()["fields"]["text"][0] in response.json()["error"]
    assert [(entry["detail"], entry["outcome"]) for entry in logged(admin)] == [("invalid: text", "failed")]


def test_a_form_that_did_nothing_yet_fails_for_a_script_and_in_the_log(as_role, connection, hindsight, bank):
    page = writing.new_page("Ports", "Port 1.", question="Which ports?")
    writing.create(connection, bank, [page], author=writing.Author.PERSON)
    admin, settings = as_role("admin"), reverse("editing:settings", args=[bank, page.id])
    template = reverse("seeding:template", args=["coding-repo"])
    fields = {"question": page.question, "match": "all_strict", "types": "observation", "size": 4096}
    fields |= {"when": "manual", "mode": "delta"}

    def post(url, data):
        return admin.post(url, data, headers={"Accept": "application/json"})

    for url, data, status, cause in [
        (settings, fields | {"tags": "none"}, 409, "no memory matches"),
        (reverse("editing:new_page", args=[bank]), fields | {"name": "New"}, 409, "no memory matches"),
        (template, {"action": "apply"}, 400, "no bank was chosen"),
        (template, {"new_bank": bank}, 400, "your choices had changed"),
        (settings, fields | {"question": "Other?"}, 409, "people wrote"),
    ]:
        response = post(url, data)
        assert response.status_code == status and cause in response.json()["error"]
    assert [entry["outcome"] for entry in logged(admin)] == ["failed"] * 5
    assert post(url, data | {"at_risk": response.json()["error"].split()[-1]}).status_code == 302


def test_the_log_says_which_page_fact_setting_or_amount_and_no_secret(as_role, connection, hindsight, bank):
    hindsight.retain(bank, "The password is a-secret.")
    fact = hindsight.client.memories.list(bank).items[0].id
    folder = ArchiveFolder(new_id("kf"), "Runbooks")
    page = ArchivePage(new_id("kp"), new_id("mm"), "Ports", "Which ports?", "Port 1.", folder.id, [], {"mode": "full"})
    writing.create(connection, bank, [page], folders=[folder], author=writing.Author.PERSON)
    admin = as_role("admin")

    def post(name, /, *args, **data):
        admin.post(reverse(name, args=args), data)
        return logged(admin)[-1]["detail"]

    base = admin.get(reverse("editing:edit", args=[bank, page.id])).context["base"]
    assert post("editing:edit", bank, page.id, base=base, text="a-secret").startswith("page: Runbooks/Ports — Saved")
    assert post("banks:memory_validity", bank, fact, reason="a-secret").startswith(f"fact: {fact} — ")
    opened_on = admin.get(reverse("banks:settings", args=[bank])).context["form"]["opened_on"].value()
    changes = {"retain_chunk_size": 2500, "retain_mission": "a-secret"}
    detail = post("banks:settings", bank, opened_on=opened_on, **changes)
    assert detail.startswith("retain_mission changed, retain_chunk_size: 2500 — ")
    assert post("banks:add_directive", bank, name="Brief", text="a-secret", priority=0).startswith("name: Brief — ")
    assert post("banks:spend", bank, usd="2.5", tokens="").startswith("usd: 2.5 — ")
    assert post("banks:spend", bank, usd="a-secret") == "invalid: usd"
    detail = post("explorer:start", repo="https://me:a-secret@git.invalid/shop.git?key=a-secret", max_usd=-1)
    assert detail.startswith("repo: https://git.invalid/shop.git, ")
    assert "a-secret" not in str(logged(admin))


def test_a_secret_in_the_title_of_a_job_is_masked(as_role, monkeypatch):
    monkeypatch.setitem(registry.job_types, "example", registry.JobType(lambda run: {}, "short", False, None))
    admin = as_role("admin")
    admin.post(URL, {"job": ["Why does mysql://app:hunter2-x9@db/shop refuse me?"] * 2})
    assert [entry["detail"] for entry in logged(admin)] == ["Why does mysql://app:[masked]@db/shop refuse me?"] * 2
