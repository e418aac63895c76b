"""Clashes and rebuilt pages: what waits, what a decision does, and where citations lead meanwhile."""

import pytest

from dashboard.mirror import page_cache
from tests.explorer.following import MONEY, NEW_TYPE, alarms, edit, states
from tests.explorer.repos import SHOP
from tests.explorer.test_screens import links_in

RECENT = "Initiatives and enhancements"


@pytest.fixture
def clash(explore, shop, published, connection, bank, rounds):
    """Core concepts, where a person and a commit have reworded the same line. Returns the page's URL."""
    explore(shop, max_facts=0)
    page = published()["Core concepts"]
    edit(connection, bank, page, page.body.replace("whole cents", "whole pennies"))
    shop.commit(NEW_TYPE | {MONEY: "\n" + SHOP[MONEY].replace("whole cents", "whole mills")})
    assert [job.error for job in rounds(connection)] == [""]
    return f"/banks/{bank}/pages/{page.id}/"


def decide(client, url, action, **more):
    seen = client.get(f"{url}offer/").context["seen"]
    return client.post(f"{url}offer/", {"action": action, "seen": seen, **more})


def test_a_clash_waits_alone_until_the_surveyed_text_is_taken(clash, published, connection, client):
    assert "pennies" in published()["Core concepts"].body and "mills" not in published()["Core concepts"].body
    assert "shop/tax.py" in published()[RECENT].body
    screen = client.get(clash).text
    assert states(connection) == ["Waiting for a decision"] and "“Core concepts” waits" in alarms(connection)
    assert "Waiting for a decision" in screen and ">Current<" not in screen
    assert "<del>pennies</del><ins>mills</ins>" in client.get(f"{clash}offer/").text

    decide(client, clash, "take", section=0)

    assert "mills" in published()["Core concepts"].body and "pennies" not in published()["Core concepts"].body
    assert (states(connection), alarms(connection)) == (["Current"], "")


def test_a_decision_that_does_not_fit_is_refused_and_none_at_all_keeps_the_text(clash, published, connection, client):
    for action, section in [("tkae", 0), ("restore", ""), ("take", 1), ("take", "first")]:
        assert decide(client, clash, action, section=section).status_code == 400
    assert states(connection) == ["Waiting for a decision"]

    client.post(f"{clash}offer/", {"seen": client.get(f"{clash}offer/").context["seen"]})
    assert "pennies" in published()["Core concepts"].body and states(connection) == ["Current"]


def test_a_section_that_is_kept_asks_no_more(clash, shop, published, connection, client, rounds):
    decide(client, clash, "keep")
    shop.commit({MONEY: SHOP[MONEY].replace("whole cents", "whole grains")})
    rounds(connection)
    assert "pennies" in published()["Core concepts"].body and states(connection) == ["Current"]
    screen = client.get(clash).text
    assert "1 section not followed" in screen and ">Current<" not in screen


def test_an_old_copy_that_is_put_back_is_renewed_and_keeps_its_edit(explore, shop, published, connection, bank, rounds):
    explore(shop, max_facts=0)
    copy = published()["Core concepts"]
    shop.commit(NEW_TYPE | {MONEY: SHOP[MONEY].replace("whole cents", "whole mills")})
    rounds(connection)
    renewed = published()["Core concepts"].body

    edit(connection, bank, copy, f"{copy.body}\n## Owners\n\nAsk billing.\n")

    assert states(connection) == ["Checking"]
    rounds(connection)
    assert published()["Core concepts"].body == f"{renewed}\n## Owners\n\nAsk billing.\n"
    assert (rounds(connection), states(connection)) == ([], ["Current"])


def test_undoing_the_edit_ends_the_clash(clash, published, connection, bank, rounds):
    page = published()["Core concepts"]
    page_cache.get(connection, bank, page.id, max_age=0)
    edit(connection, bank, page, page.body.replace("pennies", "cents"))
    rounds(connection)
    assert "mills" in published()["Core concepts"].body and states(connection) == ["Current"]


def test_one_click_brings_the_sections_back_beside_a_rebuilt_text(
    explore, shop, published, connection, bank, client, rounds
):
    explore(shop, max_facts=0)
    page = published()["Core concepts"]
    url = f"/banks/{bank}/pages/{page.id}/"
    client.get(url)
    edit(connection, bank, page, "## Ledger\n\nIt holds the money.\n")
    assert "Bring the surveyed sections back" in client.get(url).text
    assert decide(client, url, "take").status_code == 400
    assert states(connection) == ["Waiting for a decision"]

    decide(client, url, "restore")
    assert published()["Core concepts"].body == f"{page.body}\n## Ledger\n\nIt holds the money.\n"

    shop.commit(NEW_TYPE)
    rounds(connection)
    body = published()["Core concepts"].body
    assert "TaxRate" in body and body.endswith("## Ledger\n\nIt holds the money.\n")
    assert states(connection) == ["Current"]


def test_a_citation_leads_to_the_commit_of_its_section_and_to_the_forge_only_once_pushed(
    explore, shop, published, connection, bank, client, rounds
):
    shop.git("remote", "add", "origin", "git@github.com:team/shop.git")
    shop.git("update-ref", "refs/remotes/origin/main", first := shop.head)
    explore(shop, max_facts=0)
    second = shop.commit({"shop/fees.py": '"""Fees for delivery."""\n\nFEE = 1\n'}, "Add fees")
    rounds(connection)

    def links(name):
        return links_in(client.get(f"/banks/{bank}/pages/{published()[name].id}/").text)

    assert links("Core concepts")[f"{MONEY}:4"] == f"https://github.com/team/shop/blob/{first}/{MONEY}#L4"
    viewer = client.get(links(RECENT)[second[:8]]).text
    assert "Add fees" in viewer and "github.com" not in viewer

    shop.git("update-ref", "refs/remotes/origin/main", second)

    assert links(RECENT)[second[:8]] == f"https://github.com/team/shop/commit/{second[:8]}"
