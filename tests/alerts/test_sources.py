"""Real failures, from the real server to the webhook."""

import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import httpx
from django.urls import reverse

from dashboard import hooks
from dashboard.alerts import tasks
from dashboard.alerts.models import Incident
from dashboard.banks.spend import waste
from dashboard.hindsight import transport
from dashboard.hindsight.types import Note
from dashboard.jobs import scheduler
from dashboard.mirror import bank_list, poller
from dashboard.mirror.models import Feed
from dashboard.server import connection as connections
from dashboard.server import discovery
from dashboard.server.embedded import Status
from explorer.following import watching
from explorer.git import sources
from explorer.models import Following
from explorer.runs import starting
from explorer.runs.options import Options
from pages.editing import trash
from tests.alerts.conftest import failure
from tests.alerts.webhook import SECRET
from tests.editing.test_history import rebuild
from tests.editing.wiki import LONG, Wiki
from tests.explorer.repos import Repo
from tests.support.waiting import eventually


def test_an_outage_is_one_alert_and_silences_all_that_relies_on_the_server(
    connect, proxy, webhook, rounds, monkeypatch
):
    listed, server = [failure("Before")], connect(proxy)
    monkeypatch.setattr(hooks.failures, "_functions", [lambda connection: listed])
    monkeypatch.setattr(transport, "RETRY_PAUSES", ())
    rounds(15)

    bank_list.refresh(server)
    proxy.status(401)
    listed[:] = [failure("Meanwhile")]
    rounds(5, 10, 15)
    assert "rejected the token (401).\nFix: Set HINDSIGHT_API_TOKEN" in webhook.messages[1]["message"]
    proxy.down()
    rounds(600, 600)
    assert webhook.titles == ["Failing: Before", f"Failing: Hindsight at {server.label}"]

    proxy.heal()
    rounds(20)
    listed.clear()
    rounds(40, 60)
    assert webhook.titles[2:] == [f"Recovered: Hindsight at {server.label}", "Recovered: Before"]

    bank_list.refresh(server)
    proxy.requests.clear()
    rounds(5)
    assert proxy.requests == []


def test_failed_operations_are_one_alert_however_many(hindsight_llm, connect, model, bank, webhook, rounds):
    server = connect(hindsight_llm)
    server.client.banks.create(bank)

    def read():
        hindsight_llm.settle(bank)
        bank_list.state(server, bank)
        poller.poll(server, Feed.OPERATIONS, [bank], poller.Pass())

    model.on(status=401)
    for number in range(2):
        server.client.memories.retain(bank, [Note(f"Fact {number} of {model.marker}.", f"chat-{number}")])
        read()
        rounds(15)
    [message] = webhook.messages
    assert message["title"] == f"Failing: Operations in {bank}"
    assert "provider rejected the server's key" in message["message"]
    assert message["message"].endswith(f"http://testserver/banks/{bank}/operations/?status=failed")

    model.reset()
    for each in server.client.operations.all(bank, status="failed", exclude_parents=True):
        server.client.operations.retry(bank, each.id)
    read()
    rounds(60)
    assert webhook.titles[1:] == [f"Recovered: Operations in {bank}"]


def test_lost_facts_a_consolidation_that_gave_up_and_a_stuck_operation(
    hindsight_llm, proxy_for, connect, model, bank, webhook, rounds
):
    server = connect(proxy := proxy_for(hindsight_llm))
    server.client.banks.create(bank)

    def titles():
        bank_list.state(server, bank)
        poller.poll(server, Feed.OPERATIONS, [bank], poller.Pass())
        rounds(15)
        return {title.removesuffix(f" in {bank}") for title in webhook.titles}

    model.on(kind="consolidate", status=503)
    hindsight_llm.retain(bank, f"We deploy {model.marker} with Argo.")
    hindsight_llm.settle(bank)
    assert titles() == {"Failing: Consolidation"}

    model.reset()
    proxy.rewrite(lambda reply: reply["result_metadata"].update(extraction_errors_count=2), path="/operations/.")
    server.client.memories.retain(bank, [Note("We run Postgres.")])
    hindsight_llm.settle(bank)
    assert "Failing: Retain" in titles()

    model.on(delay=60)
    server.client.memories.retain(bank, [Note(f"Slow {model.marker}.")])
    eventually(model.calls)
    rounds(3600)
    assert "Failing: Progress of operations" in titles()
    assert len(webhook.messages) == 3

    server.client.banks.delete(bank)
    bank_list.refresh(server)
    rounds(60)
    assert [title.partition(":")[0] for title in webhook.titles[3:]] == ["Closed"] * 3
    assert "The bank was deleted." in webhook.messages[-1]["message"]


def test_a_gutted_page_a_refresh_loop_and_a_spent_budget(
    hindsight_llm, connect, model, bank, client, webhook, rounds, monkeypatch
):
    monkeypatch.setattr(waste, "LOOP_PER_HOUR", 2)
    server = connect(hindsight_llm)
    eventually(lambda: -time.time() % 86400 > 120, 130, "midnight, when a budget starts anew")
    with Wiki(server, hindsight_llm, bank, client) as wiki:
        page = wiki.add("Deploys", "", question=f"How do deploys work? {model.marker}")
        wiki.retain("Deploys run on Fridays.", document_id="notes/deploys.md")
        for text in (LONG, "Nothing is known."):
            rebuild(wiki, model, page, text)
            poller.poll(server, Feed.PAGES, [bank], poller.Pass())
        hindsight_llm.flush_traces()
        client.post(f"/banks/{bank}/spend/", {"tokens": "10"})
        poller.poll(server, Feed.OPERATIONS, [bank], poller.Pass())
        rounds(15)
        assert "removed most of “Deploys”" in webhook.wait_for(f"Failing: The page “Deploys” in {bank}", 0)["message"]
        assert "Refresh loop: “Deploys”" in webhook.wait_for(f"Failing: Page refreshes in {bank}", 0)["message"]
        assert "10 tokens is spent" in webhook.wait_for(f"Failing: The daily budget in {bank}", 0)["message"]

        wiki.submit(wiki.get("pages:page", page.id), "Restore the last good text")
        rounds(60)
        assert webhook.titles[3:] == [f"Recovered: The page “Deploys” in {bank}"]
        trash.delete(server, bank, page.id, 1, "")
        poller.poll(server, Feed.PAGES, [bank], poller.Pass())
        assert hooks.gone.collect(server, f"gutted:{page.id}/{bank}") == ["The page was deleted."]


def test_a_stalled_follow(connection, bank, tmp_path, run_jobs, webhook, rounds, monkeypatch):
    def follow():
        watching.watch(connection)
        run_jobs()

    for wait in ("REST", "FIRST_RETRY"):
        monkeypatch.setattr(watching, wait, timedelta(0))
    shop = Repo(tmp_path / "shop", {"README.md": "# Shop\n\nIt sells things.\n"})
    [order] = starting.args_for([sources.resolve(str(shop))], bank, Options(max_facts=0))
    starting.run_now(connection, order, lambda step: None)
    shop.git("branch", "-m", "trunk")
    follow()
    rounds(15)
    assert "no branch" in webhook.messages[0]["message"]
    shop.git("branch", "-m", "main")
    follow()
    rounds(60)
    assert webhook.titles == [f"{kind}: Following shop in {bank}" for kind in ("Failing", "Recovered")]
    shop.git("branch", "-m", "trunk")
    follow()
    rounds(15)
    Following.objects.all().delete()
    rounds(600)
    assert webhook.titles[2:] == [f"{kind}: Following shop in {bank}" for kind in ("Failing", "Closed")]


def test_installing_and_starting_are_no_outage_and_alerts_run_meanwhile(webhook, rounds, monkeypatch):
    stand_in = SimpleNamespace(start=lambda: None, status=lambda: status)
    monkeypatch.setattr(connections, "embedded", lambda: stand_in)
    monkeypatch.setattr(discovery, "EMBEDDED", discovery.Candidate("embedded", "it is the default", ""))
    connections.reset()
    for status in (Status("installing", "Installing"), Status("starting", "Starting")):  # noqa: B007
        rounds(600)
        assert list(scheduler.due_periodic_tasks()) == [f"{tasks.__name__}.watch"]
    assert webhook.messages == [] and not Incident.objects.exists()


def test_an_embedded_server_that_cannot_start_is_announced_once_across_a_restart(program, new_webhook):
    def stored(query):
        with closing(sqlite3.connect(program.data / "dashboard.sqlite3")) as database:
            return database.execute(query).fetchone()[0]

    (program.data / "hindsight").write_text("a file in the way")
    hook, first = new_webhook(), program.serve(DASHBOARD_DEBUG="true")
    hook.status = 503
    with httpx.Client(base_url=first.url, timeout=120) as browser:
        token = browser.get("/alerts/").cookies["hindsight_dashboard_csrf"]
        assert browser.post("/alerts/add/", data={"address": hook.url, "csrfmiddlewaretoken": token}).is_redirect
    eventually(lambda: hook.requests)
    first.kill()
    first.wait()

    hook.status = 200
    second = program.serve()
    message = hook.wait_for("Failing: The embedded server")["message"]
    assert "Check DASHBOARD_DATA_DIR" in message and message.endswith(f"{first.url}{reverse('server:connection')}")
    checked = stored("SELECT checked_at FROM alerts_watch")
    eventually(lambda: stored("SELECT checked_at FROM alerts_watch") > checked)
    assert len(hook.messages) == stored("SELECT count(*) FROM alerts_notice") == 1
    assert SECRET not in first.log.read_text() + second.log.read_text()
