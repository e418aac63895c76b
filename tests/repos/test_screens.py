"""The screens, their buttons, and what they add to other screens."""

import re

from django.core import serializers

from dashboard import hooks
from dashboard.repos import explorations
from dashboard.repos.models import HookEvent, RepoStatus, Scan
from dashboard.repos.reports import report_store
from dashboard.repos.scan import scanner
from dashboard.repos.views import plugin_files
from tests.repos.machines import SAMPLES, SECRETS, conversation, link, verdicts


def test_the_list_is_worst_first_and_a_warm_one_calls_no_server(client, computer, tenant, connection):
    computer.unified(tenant.url)
    for name in ("alpha", "zulu"):
        computer.session(name, computer.repo(f"src/{name}"), f"coding-agent::{name}")
    tenant.retain("coding-agent::alpha", conversation("alpha"))
    as_json = client.get("/repos/", headers={"accept": "application/json"}).json()
    assert verdicts(as_json) == [("zulu", "claude-code", "failing"), ("alpha", "claude-code", "healthy")]

    calls = len(tenant.proxy.requests)
    page = client.get("/repos/").text
    assert page.index(">zulu<") < page.index(">alpha<")
    assert "/explore/?repo=" in page
    assert "Breaks here" in client.get(link(connection, "zulu")).text
    assert ">zulu<" not in client.get("/repos/?q=ALPHA").text
    assert ">alpha<" not in client.get("/repos/?verdict=failing&page=99").text
    assert len(tenant.proxy.requests) == calls

    [attention] = [each for each in hooks.attention.collect(connection) if each.url.startswith("/repos/")]
    assert (attention.level, attention.bank, attention.url) == ("bad", "coding-agent::zulu", link(connection, "zulu"))
    assert {d.name for d in hooks.destinations.collect(connection) if d.kind == "repo"} == {"alpha", "zulu"}
    assert report_store.repos_by_bank(connection)["coding-agent::alpha"][0].verdict == "healthy"


def test_a_poll_gets_nothing_until_something_changes(client, computer, connection, time_machine):
    time_machine.move_to("2030-01-01 12:00:10")
    seen = re.search(r'name="seen" value="(\w+)"', client.get("/repos/").text)[1]
    assert client.get(f"/repos/?seen={seen}", headers={"HX-Request": "true"}).status_code == 204
    computer.unpack("cursor-401")
    scanner.clear_caches(connection)
    scanner.scan_if_due(connection)
    page = client.get(f"/repos/?seen={seen}", headers={"HX-Request": "true"}).text
    assert "Unattributed" in page
    assert "seen=" not in page


def test_nothing_is_healthy_while_the_server_is_down(client, computer, tenant, connection):
    tenant.fill(computer.unpack("opencode-success", tenant.url))
    assert scanner.scan(connection).repos[0].verdict == "healthy"
    tenant.proxy.status(500, {"detail": "secret words"}, path="banks$")
    assert scanner.scan(connection).repos[0].verdict == "unconfirmed"
    page = client.get("/repos/").text
    assert "The banks cannot be read" in page
    assert ">shop<" in page
    assert "secret words" not in page


def test_no_screen_and_no_row_holds_a_secret(client, computer, connection, settings):
    for index, sample in enumerate(sorted(SAMPLES.glob("*.json"))):
        machine = type(computer)(computer.folder / str(index))
        settings.AGENT_HOME, settings.AGENT_TMP = machine.home, machine.tmp
        machine.unpack(sample.stem)
        scanner.scan(connection, bank_seconds=0)
        keys = report_store.rows_of(connection).values_list("key", flat=True)
        for url in ["/repos/", "/repos/files/", *(f"/repos/{key}/{part}" for key in keys for part in ("", "files/"))]:
            response = client.get(url)
            assert response.status_code == 200, (sample.stem, url)
            assert [secret for secret in SECRETS if secret in response.text] == [], (sample.stem, url)
    stored = serializers.serialize("json", [*RepoStatus.objects.all(), *HookEvent.objects.all(), *Scan.objects.all()])
    assert "coding-agent::shop" in stored
    assert [secret for secret in (*SECRETS, "Invalid API key") if secret in stored] == []


def test_state_files_are_shown_by_their_allowed_fields(client, computer, connection):
    computer.unpack("cursor-401")
    page = client.get("/repos/files/").text
    assert "~/.hindsight/cursor-state/state/last_retain.json" in page
    assert "HTTP 401 from http://127.0.0.1:8899 (token)" in page
    assert "set, and never shown" in page
    assert re.search(r'class="bad">.*?The last retain failed: http://127.0.0.1:8899 rejected', page, re.DOTALL)


def test_every_file_gets_a_sentence_or_a_problem(computer):
    for sample in SAMPLES.glob("*.json"):
        machine = type(computer)(computer.folder / sample.stem)
        machine.unpack(sample.stem)
        files = [file for plugin in plugin_files.plugins_of(machine.machine) for file in plugin.files]
        assert [file.path for file in files if not (file.says or file.problem)] == []


def test_failed_events_and_waiting_turns_stand_out(client, computer, connection):
    computer.unpack("unified8-401-after-success")
    page = client.get("/repos/files/").text
    assert page.count("Failed: ") == 7
    assert page.count("last retain was not confirmed") == 2
    assert ".usage.json" not in page


def test_a_report_without_the_newer_fields_is_drawn(client, computer, connection):
    computer.unpack("unified-401")
    scanner.scan(connection, bank_seconds=0)
    row = RepoStatus.objects.get()
    for agent in row.report["agents"]:
        del agent["alias"], agent["injects"]
    row.save()
    assert "Last reflect" in client.get(link(connection, "shop")).text


def test_a_name_from_a_file_stays_text(client, computer, connection):
    computer.unified()
    computer.session("s", computer.home / "<img src=x>`<b>`", "<script>")
    for page in (client.get("/repos/").text, client.get(link(connection, "<img src=x>`<b>`")).text):
        assert "&lt;img src=x&gt;" in page
        assert not re.search("<img|<b>|<script>", page)


def test_a_folder_is_added_and_removed(client, computer, connection):
    folder = computer.repo("code/api")
    (folder / "lib").mkdir()
    assert "is not a folder" in client.post("/repos/add/", {"folder": "~/nowhere"}).text
    assert "full path" in client.post("/repos/add/", {"folder": "code/api"}).text
    page = client.post("/repos/add/", {"folder": ' "~/code/api/lib" '}, follow=True).text
    assert "No agent has used memory here" in page
    assert "bank=coding-agent%3A%3Aapi" in page
    client.post(link(connection, "api") + "remove/")
    assert not report_store.rows_of(connection).exists()


def test_an_explored_repo_is_listed(client, computer, connection, monkeypatch):
    explored = explorations.ExplorationSummary(
        "https://example.com/x/tool.git", "tools", "done", scanner.timezone.now(), "/x", has_pages=True
    )
    monkeypatch.setattr(explorations.hook, "_functions", [lambda connection: [explored]])
    page = client.get("/repos/").text
    assert ">tool<" in page
    assert "Explored" in page


def test_untagged_documents_are_warned_of_and_tagged(client, computer, tenant, connection, run_jobs):
    bank = "coding-agent::shop"
    computer.unified(tenant.url)
    computer.session("s", computer.repo("shop"), bank)
    tenant.retain(bank, conversation("s"), {"document_id": "notes/team"})
    scanner.scan(connection)
    url = link(connection, "shop")
    assert "1 untagged document (<code>notes/team</code>)" in client.get(url).text
    assert client.post(url + "tag/", {"bank": "another"}).status_code == 400

    outcome = client.post(url + "tag/", {"bank": bank}).url
    run_jobs()
    assert "1 document has been tagged" in client.get(outcome).text
    assert tenant.tags(bank)["notes/team"] == ("keep",)
    assert set(tenant.tags(bank)["conversation:s"]) == {"source:chat", "harness:claude-code"}
    assert "untagged document" not in client.get(url).text
