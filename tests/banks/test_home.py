import re
from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from dashboard.banks import polling
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, ArchivePage, Note
from dashboard.mirror import backoff, page_cache, poller, tree_cache
from dashboard.repos.models import RepoStatus
from dashboard.repos.reports.report_store import scan_of
from tests.banks.conftest import Screen
from tests.polling import run_round


def later(**delta):
    return time_machine.travel(timezone.now() + timedelta(**delta))


@pytest.fixture
def three(hindsight, proxy, connect, new_bank, only_banks):
    """An empty bank, one with memories and one with a page, alone on the server as far as the dashboard sees."""
    empty, facts, paged = new_bank("zebra café"), new_bank("payments"), new_bank("atlas")
    api = hindsight.client
    api.banks.create(empty, "Stripes")
    api.archive.write(paged, pages=[ArchivePage(new_id("kp"), new_id("mm"), "Ports", "Which?", "8080.")])
    api.archive.write(facts, documents=[ArchiveDocument("notes", "Text.", [ArchiveFact("One."), ArchiveFact("Two.")])])
    only_banks(proxy, empty, facts, paged)
    return connect(proxy), empty, facts, paged


def test_banks_are_listed_filtered_and_sorted(screens, three):
    connection, empty, facts, paged = three
    tree_cache.get(connection, paged)
    run_round(connection)

    def listed(**query):
        return [row.bank for row in screens.banks(**query).context["rows"]]

    assert listed()[0] == listed(sort="memories")[0] == facts
    assert listed(sort="pages")[0] == paged
    assert listed(sort="name") == [paged, facts, empty]
    assert listed(q="STRIPES CAFÉ") == [empty]
    assert "No bank matches" in screens.banks(q="\0%")
    home = screens.banks()
    assert [(row.memories, row.recent) for row in home.context["rows"] if row.bank == facts] == [(2, 2)]
    assert home.links_to(reverse("pages:bank", args=[empty]))
    assert "Nothing needs attention" in screens.home()
    assert [row.bank for row in screens.home(sort="name").context["rows"]] == [paged, facts, empty]


def test_a_bank_shows_its_repo_and_is_found_by_it(screens, three):
    connection, _, facts, _ = three
    RepoStatus.objects.create(scan=scan_of(connection), key="k", rank=0, name="ledger-api", banks=[facts], report={})
    home = screens.banks(q="ledger")
    assert [row.bank for row in home.context["rows"]] == [facts]
    assert home.links_to(reverse("repos:wiki", args=["k"]))


def test_the_home_page_makes_one_call_and_then_none(screens, proxy, three, still_clock):
    assert "3 banks have yet to be checked" in screens.home()
    screens.home()
    assert [request.path for request in proxy.requests] == ["/v1/default/banks"]


def test_a_quiet_round_reads_no_operations_and_a_write_brings_a_read(hindsight, proxy, three, monkeypatch):
    monkeypatch.setattr(backoff, "FACTOR", 0)
    connection, _, facts, _ = three
    for after in (0, poller.BUSY_SECONDS):
        run_round(connection, after=after)
    proxy.requests.clear()
    run_round(connection)
    assert {request.path.rpartition("/")[2] for request in proxy.requests} == {"banks", "tree"}

    hindsight.retain(facts, "A third fact.")
    run_round(connection)
    assert {request.path.split("/")[4] for request in proxy.seen("/operations")} == {facts}


def test_one_failing_bank_does_not_stop_the_round(screens, proxy, three):
    connection, _, facts, _ = three
    proxy.status(500, path=f"{facts}/operations")
    run_round(connection)
    assert polling.not_yet_read(connection) == 0
    assert f"{facts} Its operations and spend could not be read" in screens.home()


def test_with_the_server_down_the_last_list_shows_with_its_age(screens, proxy, three):
    proxy.down()
    assert "No banks yet" not in screens.banks(expect=502)
    assert "Add a repo" not in screens.home(expect=502)
    proxy.heal()
    screens.home(q=three[1])
    proxy.down()
    with later(minutes=5):
        shown = screens.home(q=three[1]), screens.banks(q=three[1])
    for screen in shown:
        assert "as it was 5 minutes ago" in screen
        assert "Nothing answers" in screen
        assert [bank for bank in three[1:] if bank in screen] == [three[1]]


def test_every_bank_is_reached_by_paging_and_a_slash_is_explained(screens, proxy, connect):
    banks = [{"bank_id": f"bank-{number:03}"} for number in range(120)] + [{"bank_id": "team/app"}]
    proxy.status(200, {"banks": banks, "total": len(banks)}, path="/banks$")
    connect(proxy)
    for screen in (screens.home, screens.banks):
        pages = [screen(page=number) for number in (1, 2, 99)]
        listed = re.findall(r"bank-\d+|team/app", " ".join(page.text for page in pages))
        assert [*dict.fromkeys(listed)] == [bank["bank_id"] for bank in banks]
        assert "101–121 of 121" in pages[2]
        assert "is unreachable" in pages[2]


def test_a_bank_is_created_and_shows_at_once(client, screens, hindsight, connection, new_bank):
    bank = new_bank("<b>x#1?")
    screens.home()
    created = client.post(reverse("banks:create"), {"id": bank, "name": "Mine"})
    assert created.url == reverse("pages:bank", args=[bank])
    home = screens.banks(q=bank)
    assert [(row.bank, row.name) for row in home.context["rows"]] == [(bank, "Mine")]
    assert "<b>x" not in home.html + screens.home(q=bank).html

    for bad, why in [(bank, "exists already"), ("a/b", "unreachable"), ("_x", "cannot start"), ("x" * 193, "192")]:
        refusal = Screen(client.post(reverse("banks:create"), {"id": bad, "name": "Kept"}), 400)
        assert why in refusal
        assert 'value="Kept"' in refusal.html


def test_failed_empty_and_long_stale_pages_lead_to_their_pages(screens, hindsight_llm, llm, model, bank, poll_bank):
    api = llm.client
    hindsight_llm.retain(bank, "We deploy with Argo.")
    hindsight_llm.settle(bank)
    model.on(status=401)
    manual = {"refresh_after_consolidation": False}
    failed = api.knowledge.create_page(bank, "Broken", f"What is {model.marker}?", trigger=manual)
    empty = api.knowledge.create_page(bank, "Hollow", "What?", tags=["nobody"], trigger=manual)
    stale = api.knowledge.create_page(bank, "Behind", "How do we deploy?", trigger=manual)
    hindsight_llm.settle(bank)
    api.memories.retain_now(bank, [Note("We also deploy with Flux.")])
    hindsight_llm.settle(bank)
    tree_cache.get(llm, bank)
    page_cache.get(llm, bank, empty.id)

    poll_bank(llm, bank)
    assert "“Broken” failed to refresh" in screens.home()
    assert "Hollow" not in screens.home()
    with later(days=8):
        poll_bank(llm, bank)
        home = screens.home()
    assert "“Hollow” came out empty" in home
    assert "“Behind” fell behind" in home
    assert all(home.links_to(reverse("pages:page", args=[bank, page.id])) for page in (failed, empty, stale))
