"""/search/ and the box's rows, against a real server."""

import re

import pytest

from dashboard import hooks
from pages.search.query import semantic
from tests.search.conftest import by_words

GUIDE = "# Shipping\n\nIntro.\n\n## Steps\n\nBuild it.\n\n## Rolling `back`\n\nRun the zeppelin script <b>twice</b>."


def test_a_hit_says_where_it_is_and_opens_at_its_section(library, search, client):
    bank = library.bank({"How to/Ops/Shipping": GUIDE})
    [hit] = search("zepelin")["results"]
    page_id = library.id(bank, "How to/Ops/Shipping")
    assert hit == {
        "kind": "page",
        "bank": bank,
        "id": page_id,
        "title": "Shipping",
        "snippet": "Run the zeppelin script <b>twice</b>.",
        "files": [],
        "match": ["words", "meaning"],
        "folder": "How to/Ops",
        "section": "Rolling back",
        "url": f"/banks/{bank}/pages/{page_id}/#s-rolling-back",
    }
    assert 'id="s-rolling-back"' in client.get(hit["url"]).text
    screen = client.get("/search/", {"q": "zeppelin"}).text
    assert "<mark>zeppelin</mark> script &lt;b&gt;twice" in screen
    assert "1 page in 1 bank indexed" in screen


def test_a_link_to_a_page_reads_as_its_name(library, search):
    bank = library.bank({"Limits": "Five."})
    library.write(bank, {"Index": f"Otters are in [[page:{library.id(bank, 'Limits')}]] and [[page:kp-0|the rest]]."})
    assert search("otters")["results"][0]["snippet"] == "Otters are in Limits and the rest."


def test_a_word_inside_cjk_text_is_found(library, search):
    library.bank({"Money": "外币汇率换算", "Other": "Nothing here."})
    assert by_words(search("汇率")) == ["Money"]


def test_meaning_finds_what_words_cannot_and_nonsense_says_so(library, search):
    library.bank(
        {"Pets": "Our puppy barks at the postman.", "Tax": "Invoices are due in April.", "Git": "Rebase first."}
    )
    answer = search("dog")
    assert (answer["results"][0]["title"], answer["results"][0]["match"]) == ("Pets", ["meaning"])
    nonsense = search("xqzvw")
    assert nonsense["notices"] == ["No page has these words."]
    assert by_words(nonsense) == []
    assert search('"xqzvw"')["results"] == []


def test_filters_bind_the_hits_by_meaning_too(library, search):
    first = library.bank({"How to/Ship/One": "The otter swims.", "Two": "The otter sleeps."}, "my café")
    library.write(first, {"Three": "The otter eats."}, tags=["type:Runbook"])
    library.bank({"Four": "The otter dives."})

    def titles(query, **more):
        return sorted(hit["title"] for hit in search(query, **more)["results"])

    assert titles("otter") == ["Four", "One", "Three", "Two"]
    assert titles(f'otter bank:"{first}"') == titles("bank:CAFE otter") == titles("otter", bank=first)
    assert titles("otter", bank=first) == ["One", "Three", "Two"]
    assert titles("otter tag:type:runbook") == titles("tag:type:runbook") == ["Three"]
    assert titles("otter in:ship") == titles('otter in:"how to"') == titles('otter in:"How to/Ship"') == ["One"]
    assert search("otter bank:nowhere")["notices"] == ["No bank is called “nowhere”."]


@pytest.mark.parametrize("prefix", ["a::b", "cursor::my%20app", "x#1?"])
def test_any_bank_id_can_be_searched(library, search, client, prefix):
    bank = library.bank({"Page": "The otter swims."}, prefix)
    [hit] = search("otter", bank=bank)["results"]
    assert client.get(hit["url"]).status_code == 200


def test_an_unknown_bank_is_an_error_and_is_not_created(library, client, bank):
    assert client.get("/search/", {"q": "otter", "bank": bank}).status_code == 404
    assert client.get("/search/", {"q": "otter", "bank": "a/b"}).status_code == 400
    assert not library.client.banks.exists(bank)


@pytest.mark.parametrize("known_before", [False, True])
def test_one_failing_bank_of_three_is_named_and_the_others_answer(library, search, known_before):
    banks = [library.bank({f"Page {n}": "The otter swims."}) for n in range(3)]
    if known_before:
        search("otter")
    library.proxy.status(500, path=f"/banks/{banks[2]}/")
    answer = search("otter")
    assert {hit["bank"] for hit in answer["results"]} == set(banks if known_before else banks[:2])
    assert [*answer["banks"]["failed"]] == [banks[2]]
    assert [banks[2] in notice for notice in answer["notices"]] == [True]


def test_only_a_few_banks_are_asked_and_the_rest_are_named(library, search, client, monkeypatch):
    monkeypatch.setattr(semantic, "MAX_BANKS", 1)
    other, best = library.bank({"Tax": "Invoices."}), library.bank({"Otter": "The otter swims."})
    assert search("otter")["banks"] == {"asked": [best], "not_asked": [other], "failed": {}}
    assert len(library.proxy.seen("/knowledge-base/search")) == 1
    assert "Searched by meaning in 1 of 2 banks" in client.get("/search/", {"q": "otter"}).text


def test_a_server_that_hangs_or_is_down_still_leaves_our_own_hits(library, search, settings):
    library.bank({"Page": "The otter swims."})
    search("otter")
    settings.SEARCH_SECONDS = 1
    library.proxy.slow(600, path="/search")
    late = search("otter")
    library.proxy.down()
    down = search("otter")
    assert by_words(late) == by_words(down) == ["Page"]
    assert re.search(r"our own copy.*\b1 s", late["notices"][0])
    assert "our own copy" in down["notices"][0]


def test_a_dead_server_with_nothing_indexed_is_an_error_not_an_empty_list(library, client):
    library.proxy.down()
    assert client.get("/search/", {"q": "otter"}).status_code == 502
    assert library.proxy.url in _rows(client, "otter")


def test_bad_queries_get_a_message_or_hits(library, search, client):
    library.bank({"Page": "The otter swims."})
    assert search("")["notices"] == ["Type a word to search for."]
    for typed in ["?!…", "\0", '""', "___"]:
        assert search(typed)["results"] == []
        assert search(typed)["notices"]
    for typed in ['"otter', "(otter", "otter\0", "otter AND OR *", "otter " * 10_000, "<script>otter</script>"]:
        assert by_words(search(typed)) == ["Page"], typed
        assert "<script>otter" not in client.get("/search/", {"q": typed, "page": "x"}).text + _rows(client, typed)
    assert "Only the first" in search("x" * 60_000)["notices"][0]


def test_results_come_in_pages(library, search, monkeypatch):
    monkeypatch.setattr("pages.search.views.PAGE_SIZE", 2)
    library.bank({f"Page {n}": "The otter swims." + " On and on." * n for n in range(5)})
    pages = [by_words(search("otter", page=number)) for number in (1, 2, 3, 4)]
    assert [*map(len, pages)] == [2, 2, 1, 0]
    assert len({title for page in pages for title in page}) == 5


def test_within_a_bank_memories_come_too_each_with_its_document(library, search, client):
    bank = library.bank({"Page": "The otter swims."})
    library.server.retain(bank, "The otter is called Zed.", document_id="notes/a b")
    page, memory = search("otter", bank=bank)["results"]
    assert (page["kind"], memory["kind"], memory["document"]) == ("page", "memory", "notes/a b")
    assert "called Zed" in memory["snippet"]
    assert search("ottre", bank=bank)["results"][1] == memory
    assert "called Zed" in client.get(memory["url"]).text
    assert [hit["kind"] for hit in search("otter")["results"]] == ["page"]
    library.proxy.status(500, path="/recall")
    assert "Memories could not be recalled" in search("otter", bank=bank)["notices"][0]


def test_pages_and_memories_give_the_files_that_they_cite(library, search, client):
    bank = library.bank({"Page": "## Swimming\n\nThe otter swims at `zoo/otter.py:12`."})
    library.server.retain(bank, "The otter is fed in `zoo/feeding.py:3`.", document_id="notes")
    assert [hit["files"] for hit in search("otter", bank=bank)["results"]] == [["zoo/otter.py"], ["zoo/feeding.py"]]
    assert "<code>zoo/otter.py</code>" in client.get("/search/", {"q": "otter", "bank": bank}).text


def test_a_keystroke_asks_hindsight_nothing_and_offers_banks_and_repos(library, search, client, monkeypatch):
    here, other = library.bank({"Here": "The otter swims."}), library.bank({"There": "An otter."}, "otters")
    monkeypatch.setattr(hooks, "destinations", hooks.Hook())
    hooks.destinations.register(lambda _: [hooks.Destination("repo", "otter-app", "~/otter-app", "/repos/7/")])
    search("otter")
    library.proxy.requests.clear()
    links = re.findall(r'href="([^"]+)"', _rows(client, "otte", bank=here))
    assert not library.proxy.requests
    assert links == [
        "/repos/7/",
        f"/banks/{other}/",
        f"/banks/{here}/pages/{library.id(here, 'Here')}/",
        f"/search/?q=otte&amp;bank={here}",
        f"/banks/{other}/pages/{library.id(other, 'There')}/",
        "/search/?q=otte",
    ]


def _rows(client, typed, **more):
    response = client.get("/search/suggestions/", {"q": typed, **more})
    assert response.status_code == 200
    return response.text
