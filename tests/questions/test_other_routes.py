"""What the rest of the dashboard must do for the Questions screen to be true."""

import io
import json

from django.urls import reverse

from dashboard.access import accounts
from pages.seeding.formats import reading
from pages.seeding.seeder import Seeder, SeedOptions
from tests.questions.conftest import JSON, logged_bank, url


def test_the_dashboards_own_calls_are_left_out(connect, hindsight_llm, bank, client, run_jobs):
    connect(hindsight_llm)
    agent = logged_bank(hindsight_llm, bank)
    asked = {"q": "Ours", "budget": "low", "max_tokens": 2000, "tags_match": "any"}
    client.get(reverse("search:console", args=[bank]), asked)
    client.post(reverse("search:reflect", args=[bank]), asked)
    run_jobs()
    client.get(reverse("search:results"), {"q": "Ours", "bank": bank}, headers=JSON)
    hindsight_llm.api("POST", bank, "/mental-models", json={"name": "Refreshed", "source_query": "The server's own"})
    hindsight_llm.settle(bank)
    agent.http("recall", "Theirs")
    agent.wait_for_entries(4)
    reply = client.get(url(bank), headers=JSON).json()
    assert ([each["question"] for each in reply["questions"]], reply["own"]) == (["Theirs"], 3)


def test_a_template_switches_the_log_only_while_there_are_no_accounts(connection, hindsight, bank, new_bank):
    source = reading.parse(json.dumps({"bank": {"audit_log_enabled": True, "retain_mission": "Ports"}}), "t.json")
    Seeder(connection, source).apply(own := new_bank(), SeedOptions())
    assert hindsight.client.audit.state(own).on
    accounts.create("lead", "admin")
    report = Seeder(connection, source).apply(bank, SeedOptions())
    assert hindsight.client.banks.config(bank).overrides == {"retain_mission": "Ports"}
    assert "cannot switch the audit log" in report["notes"][0]


def test_a_backup_does_not_switch_the_log(connection, hindsight, new_bank, people, run_jobs):
    logged_bank(hindsight, source := new_bank())
    hindsight.client.banks.update_config(source, {"retain_mission": "Ports"})
    hindsight.retain(source, "The gateway listens on port 8443.")
    hindsight.client.backups.save(source, archive := io.BytesIO())
    archive.seek(0)
    archive.name = "backup.zip"
    people["editor"].post(reverse("banks:restore"), {"archive": archive, "bank": (copy := new_bank())})
    assert [job.error for job in run_jobs() if job.kind == "banks.restore"] == [""]
    assert not hindsight.client.audit.state(copy).on
    if connection.client.abilities().whole_bank_transfer:
        assert hindsight.client.banks.config(copy).overrides == {"retain_mission": "Ports"}
