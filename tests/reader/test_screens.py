import html
import re
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.db.models import F

from dashboard.mirror.models import PageCopy, TreeCopy

HTMX = {"HX-Request": "true"}


def age_copies(seconds=60):
    TreeCopy.objects.update(fetched_at=F("fetched_at") - timedelta(seconds=seconds), failed_at=None)
    PageCopy.objects.update(checked_at=F("checked_at") - timedelta(seconds=seconds))


def poll_query(response):
    return html.unescape(re.search(r'id="poll" hx-get="([^"]+)"', response.text)[1])


def test_a_page_shows_its_text_outline_links_and_tree(client, connection, bank, write):
    other = write({"Glossary": "Words."})["Glossary"]
    ids = write({"Guides/Deploy": f"# Deploy\n\n## Steps\n\nSee [[page:{other}]].\n\n## Rollback\n\nUndo."})
    text = client.get(f"/banks/{bank}/pages/{ids['Guides/Deploy']}/").text
    assert f'See <a href="/banks/{bank}/pages/{other}/">Glossary</a>' in text
    assert '<a href="#s-rollback">Rollback</a>' in text
    assert f'data-node="{ids["Guides/Deploy"]}" data-kind="page" aria-current="page"' in text
    assert text.count("<h1") == 1


@pytest.mark.parametrize("prefix", ["a::b", "my café", "cursor::my%20app", "x#1?"])
def test_banks_with_odd_ids_open(client, connection, new_bank, write, prefix):
    bank = new_bank(prefix)
    write({"Notes": "Plain words."}, into=bank)
    listing = client.get(f"/banks/{quote(bank, safe='')}/pages/").text
    link = html.unescape(re.search(r'class="name" href="([^"]+)"', listing)[1])
    assert "Plain words." in client.get(link).text


def test_a_bank_with_a_slash_is_explained(client, connection):
    response = client.get("/banks/a%2Fb/")
    assert response.status_code == 404
    assert "unreachable" in response.text


def test_an_unknown_bank_is_an_error_and_is_not_created(client, connection, hindsight, bank):
    response = client.get(f"/banks/{bank}/")
    assert (response.status_code, "There is no bank" in response.text) == (404, True)
    assert not hindsight.client.banks.exists(bank)
    assert not TreeCopy.objects.exists()


def test_a_tree_that_answers_404_once_is_not_an_empty_bank(client, connect, proxy, bank, write):
    write({f"Page {n}": "Text." for n in range(5)})
    connect(proxy)
    proxy.status(404, {"detail": "Bank not found"}, path="/tree$", times=1)
    assert client.get(f"/banks/{bank}/pages/").text.count('class="name"') == 5


def test_a_warm_view_makes_no_call(client, connect, proxy, bank, write, still_clock):
    url = f"/banks/{bank}/pages/{write({'Notes': 'Text.'})['Notes']}/"
    connect(proxy)
    client.get(url)
    calls = len(proxy.requests)
    assert "Text." in client.get(url).text
    assert len(proxy.requests) == calls


def test_a_page_newer_than_our_tree_opens(client, connection, bank, write):
    write({"Old": "Text."})
    client.get(f"/banks/{bank}/")
    assert "Fresh words" in client.get(f"/banks/{bank}/pages/{write({'New': 'Fresh words'})['New']}/").text
    assert client.get(f"/banks/{bank}/pages/kp-none/").status_code == 404


def test_the_last_copy_shows_with_its_age_while_the_server_fails(client, connect, proxy, bank, write):
    url = f"/banks/{bank}/pages/{write({'Notes': 'Kept words.'})['Notes']}/"
    connect(proxy)
    client.get(url)
    age_copies(7200)
    proxy.status(500, times=1)
    during = client.get(url)
    assert all(words in during.text for words in ("Kept words.", "our last copy", "2 hours ago"))
    age_copies()
    after = client.get(url + poll_query(during), headers=HTMX)
    assert (after.status_code, "our last copy" in after.text) == (200, False)


def test_a_poll_carries_only_what_changed(client, connection, hindsight, bank, write):
    ids = write({"Notes": "Same words.", "Other": "Text."})
    url = f"/banks/{bank}/pages/{ids['Notes']}/"
    query = poll_query(client.get(url))
    age_copies()
    assert client.get(url + query, headers=HTMX).status_code == 204
    hindsight.client.knowledge.rename(bank, ids["Other"], "Renamed")
    age_copies()
    changes = client.get(url + query, headers=HTMX).text
    assert "Renamed" in changes
    assert "Same words." not in changes


def test_the_table_filters_by_name_tag_and_folder(client, connection, bank, write):
    folder = write({"Ops/Deploy": "A.", "Ops/Backup": "B."}, tags=["type:runbook"])["Ops"]
    write({"Deploy notes": "C."})

    def names(path="", **query):
        return re.findall(r'class="name"[^>]*>([^<]+)', client.get(f"/banks/{bank}/{path}", query).text)

    assert names(name="DEPLOY") == ["Deploy", "Deploy notes"]
    assert names(tag="type:runbook") == names(f"folders/{folder}/") == ["Backup", "Deploy"]
    assert names(state="failed") == []


def heading(response):
    return re.search(r"<h1[^>]*>([^<]*)", response.text)[1]


def test_a_bank_opens_on_its_overview_or_else_its_first_page(client, connection, bank, write):
    write({"Decisions/Other decisions": "Leftovers.", "Billing": "Invoices.", "Component map": "The pieces."})
    front = client.get(f"/banks/{bank}/")
    assert (front.status_code, heading(front), "The pieces." in front.text) == (200, "Component map", True)
    assert f'href="/banks/{bank}/pages/"' in front.text

    overview = write({"overview": "Start."})["overview"]
    age_copies()
    front = client.get(f"/banks/{bank}/")
    assert heading(front) == "overview"
    assert poll_query(front).startswith(f"/banks/{bank}/pages/{overview}/?seen=")
    assert client.get(poll_query(front), headers=HTMX).status_code == 204


@pytest.mark.parametrize("tail", ["pages/", "?name=", "?tag=ops", "?state=", "?page=1"])
def test_the_table_answers_at_its_own_address_and_to_its_filters_at_the_old_one(client, connection, bank, write, tail):
    write({"Notes": "Plain words."}, tags=["ops"])
    table = client.get(f"/banks/{bank}/{tail}")
    assert (heading(table), table.text.count('class="name"')) == ("All pages", 1)
    assert "What about Notes?" not in table.text


def test_an_empty_bank_offers_a_next_step_until_its_first_page_arrives(client, connection, hindsight, bank, write):
    hindsight.client.banks.create(bank)
    empty = client.get(f"/banks/{bank}/")
    assert "no pages yet" in empty.text and f"/explore/?bank={bank}" in empty.text
    write({"Notes": "Text."})
    age_copies()
    assert client.get(f"/banks/{bank}/{poll_query(empty)}", headers=HTMX)["HX-Refresh"] == "true"


def test_next_and_previous_lead_through_the_whole_wiki(client, connection, bank, write):
    order = ["Component map", "Core concepts", "Reference/API", "Notes", "Decisions/Web", "Decisions/Other decisions"]
    write(dict.fromkeys(sorted(order), "Text."))

    def follow(url, rel):
        screen = client.get(url)
        link = re.search(f'rel="{rel}" href="([^"]+)"', screen.text)
        return [(url, heading(screen)), *(follow(link[1], rel) if link else [])]

    forward = follow(f"/banks/{bank}/", "next")
    assert [name for _, name in forward] == [path.rpartition("/")[2] for path in order]
    assert [name for _, name in follow(forward[-1][0], "prev")] == [name for _, name in reversed(forward)]


def test_the_question_is_among_the_sources_and_the_text_is_offered_as_markdown(client, connection, bank, write):
    url = f"/banks/{bank}/pages/{write({'Notes': 'Café <b> **bold**'})['Notes']}/"
    reader, source = client.get(url).text, client.get(f"{url}markdown/")
    assert "What about Notes?" not in reader and "What about Notes?" in client.get(f"{url}sources/").text
    assert f'data-copy-url="{url}markdown/"' in reader and f'href="{url}markdown/"' in reader
    assert (source.text, source["Content-Type"]) == ("Café <b> **bold**", "text/plain; charset=utf-8")
    assert "Sources" not in client.get(f"{url}aside/").text


def test_a_click_gets_the_tree_only_if_the_one_shown_will_not_do(client, connection, bank, write):
    url = f"/banks/{bank}/pages/{write({'Notes': 'Plain words.'})['Notes']}/"
    shown = re.search(r'id="tree"[^>]* data-state="([^"]+)"', client.get(url).text)[1]
    same, other = (client.get(url, {"shown": state}, headers=HTMX) for state in (shown, "older"))
    assert "Plain words." in same.text and "<html" not in same.text
    assert ('id="tree"' in same.text, 'id="tree"' in other.text) == (False, True)
    assert client.get(url + poll_query(same), headers=HTMX).status_code == 204


@pytest.mark.parametrize(("changed", "calls"), [(False, 0), (True, 1)])
def test_a_click_asks_for_the_text_only_if_the_tree_has_a_newer_one(
    client, connect, proxy, bank, write, changed, calls
):
    url = f"/banks/{bank}/pages/{write({'Notes': 'Plain words.'})['Notes']}/"
    connect(proxy)
    client.get(url)
    age_copies()
    if changed:
        PageCopy.objects.update(stamp=F("stamp") - timedelta(hours=1), body="Older words.", digest="older")
    proxy.requests.clear()
    assert "Plain words." in client.get(url, {"shown": ""}, headers=HTMX).text
    assert len(proxy.seen("/pages/")) == calls
