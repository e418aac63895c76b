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
    listing = client.get(f"/banks/{quote(bank, safe='')}/").text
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
    assert client.get(f"/banks/{bank}/").text.count('class="name"') == 5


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
