"""The best passage with its files and decisions, names, and the jump list."""

import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard import markdown
from dashboard.repos.models import RepoStatus
from dashboard.repos.reports import report_store
from dashboard.repos.reports.report_store import RepoLink
from pages.search import bank_names
from pages.search.answer import best_passage, excerpts
from pages.search.query.passages import Needle
from pages.search.results import Result
from pages.standard_pages import DECISIONS

GUIDE = """## `shop/pay/client.py:1`

- Defines **`PaymentClient`** and **`send`**.
- Frequent words: acquirer, voucher.
- Commits include “Retry a refused payment” `abc1234`; “Tidy” `abc1239`. Earlier ones mention: walrus.

## `shop/basket.py:1`

- Defines **`Basket`**.
- Commits include “Keep amounts in cents” `abc1237`. Earlier ones mention: baskets, empty, expire, idle.
"""
REASONS = """## shop

**“Keep amounts in cents”** (2024-01-02, `abc1237`)

> Floats lost a cent on large totals, whoever the pay client is that we send them to.

**“Pool connections”** (2023-01-02, `abc1111`) **Superseded** on 2024-02-02: `abc2222` reverted it, “Undo”.

> Each `PaymentClient` opened its own.

**“Retry a refused payment”** (2024-03-04, `abc1234`)

> The bank refuses one payment in ten.

**“Expire idle baskets”** (2022-03-04, `abc3333`)

**“Expire idle sessions”** (2022-03-05, `abc4444`)

## Choices defended in comments

- “Never log the card” `shop/pay/client.py:40`
"""
OTTER = [Needle("otter", ("otter",), 1.0)]


def answer(client, query, **more):
    return client.get("/search/", {"q": query, **more}).context["answer"]


@pytest.fixture
def shop(library):
    bank = library.bank({"Files of shop": GUIDE})
    library.write(bank, {"Key decisions": REASONS}, tags=[DECISIONS.tag])
    return bank


def test_a_file_comes_with_the_decisions_that_share_its_commit_or_cite_or_name_it(shop, library, client):
    other = library.bank()
    library.write(other, {"Theirs": "**“Elsewhere”** (2024-03-04, `abc1234`)"}, tags=[DECISIONS.tag])
    found = answer(client, "client.py")
    assert {each.title for each in found.decisions[:2]} == {
        "Retry a refused payment",
        "“Never log the card” shop/pay/client.py:40",
    }
    assert [(each.title, each.superseded) for each in found.decisions[2:]] == [("Pool connections", True)]
    assert [each.certain for each in found.decisions] == [True, True, False]
    for url in (found.files[0].url, *(each.url for each in found.decisions)):
        assert f'id="{url.partition("#")[2]}"' in client.get(url).text
    assert "<code>PaymentClient</code>" in found.html
    assert not re.search("voucher|walrus|Basket", found.html)


def test_a_decision_comes_alone_with_the_files_that_its_commit_changed(shop, client):
    found = answer(client, "Why did floats lose a cent?")
    assert "<blockquote>" in found.html
    assert "Pool connections" not in found.html
    assert [file.path for file in found.files] == ["shop/basket.py"]
    assert [each.title for each in found.decisions] == ["Expire idle baskets"]


def test_the_answer_is_drawn_from_our_copy_while_the_server_is_down(shop, library, client):
    answer(client, "client.py")
    library.proxy.down()
    assert len(answer(client, "client.py").decisions) == 3


def test_the_passage_is_rendered_once_and_its_links_lead_into_its_page(library, client):
    bank = library.bank({"Zoo": "Intro.\n\n## Pool\n\nThe **otter** swims; see [food](#food).\n\n## Food\n\nFish."})
    screen = client.get("/search/", {"q": "otter"}).text
    assert "<strong><mark>otter</mark></strong> swims" in screen
    assert screen.count("swims") == 1
    assert f'href="/banks/{bank}/pages/{library.id(bank, "Zoo")}/#s-food"' in screen
    assert "words and meaning" not in screen


@pytest.mark.parametrize(
    ("query", "paths", "best"),
    [
        ("send a file", ["test/send.js", "src/SendTest.java", "a/send_test.go", "lib/latest.js"], 3),
        ("tests for sending", ["test/send.js", "lib/response.js"], 0),
        ("send a file", [*["tests/test_send.py"] * 5, "send.py"], 0),
    ],
)
def test_the_code_is_a_better_answer_than_its_tests(query, paths, best):
    hits = [Result("page", "bank", str(at), [], [], True, False, files=[path]) for at, path in enumerate(paths)]
    assert best_passage.pick(hits, query) is hits[best]


def test_a_guess_by_meaning_is_no_answer(library, client):
    library.bank({"Pets": "Our puppy barks."})
    screen = client.get("/search/", {"q": "dog"})
    assert (screen.context["answer"], "meaning only" in screen.text) == (None, True)


def test_results_and_jumps_name_the_repo_and_json_keeps_the_id(library, client, search):
    bank = library.bank({"Page": "The otter swims."})
    scan = report_store.scan_of(library.connection)
    RepoStatus.objects.create(scan=scan, key="7", rank=0, name="aquarium", banks=[bank, "cursor"], report={})
    assert search("otter")["results"][0]["bank"] == bank
    for url in ("/search/", "/search/suggestions/"):
        assert '<span class="search-place">aquarium</span>' in client.get(url, {"q": "otter"}).text

    for typed, others in (("otters in the Aquarium?", "otters+in+the"), ("aquarium's otter tag:a", "otter+tag%3Aa")):
        screen = client.get("/search/", {"q": typed}).text
        assert "Search only aquarium" in screen
        assert f'"?q={others}&amp;bank={bank}"' in screen
    assert "Search only" not in client.get("/search/", {"q": "aquarium"}).text

    def jump(typed, **more):
        return re.search(r'href="([^"]+)"', client.get("/search/suggestions/", {"q": typed, **more}).text)[1]

    assert jump("aquar") == jump("wiki", bank=bank) == f"/banks/{bank}/"
    assert jump("aquarium health") == jump("heal", bank=bank) == "/repos/7/"
    assert jump("aquarium recall") == f"/banks/{bank}/console/"
    assert jump("add a repo") == jump("explore") == "/explore/"
    assert jump("connection") == jump("server") == "/server/"
    assert (jump("connect agent"), jump("health")) == ("/repos/connect/", "/repos/")
    assert (jump("all banks"), jump("home")) == ("/banks/", "/")


def test_a_question_that_names_a_repo_can_be_narrowed_to_it():
    names = bank_names.BankNames({"one": RepoLink("Cobra", "k", "healthy"), "two": RepoLink("click", "l", "healthy")})
    assert names.named_in("where are completions made in cobra?") == [("one", "Cobra", "where are completions made in")]
    assert names.named_in("cobra") == names.named_in("cobras and clicks") == []


def test_a_bank_keeps_its_id_where_a_repo_would_not_tell_it_apart():
    one, two = RepoLink("one", "", ""), RepoLink("two", "", "")
    names = bank_names.BankNames({"a": one, "b": one, "c": two})
    assert [names[bank] for bank in ("a", "c", "other")] == ["one (a)", "two", "other"]


def cut(section):
    return excerpts.around(section, Result("page", "bank", "id", [], [], True, False), OTTER)


def test_a_row_keeps_its_header_and_loses_the_rows_that_do_not_match():
    head = "| Name | Does |\n| --- | --- |\n"
    assert cut(f"Intro.\n\n{head}| seal | naps |\n| otter | swims |\n| cod | hides |") == f"{head}| otter | swims |"


@pytest.mark.parametrize(("mark", "shown"), [("-", 1), ("1.", 3)])
def test_steps_read_on_but_the_items_of_a_cited_list_stand_alone(library, client, mark, shown):
    library.bank({"Zoo": "\n".join(f"{mark} The {name} is at `zoo/a.py:1`." for name in ("seal", "otter", "cod"))})
    assert answer(client, "otter").html.count("<li>") == shown


def test_a_long_section_is_cut_at_blocks_and_never_inside_code():
    filler, code = "Filler. " * 200, "```\nfirst\n\notter\n```"
    assert cut(f"{filler}\n\n{code}\n\n{filler}") == code
    assert cut("An otter.\n\n```mermaid\nA --> B\n```") == "An otter."
    assert cut("otter " * 1000) == cut("") == ""


MARKDOWN = st.lists(
    st.sampled_from(
        [*"\n\n\n |`*>&\"'<", "otter", "amp", "- ", "1. ", "```", "| a |\n| - |\n", '[otter](/otter "a>otter")', "&lt;"]
    ),
    max_size=30,
).map("".join)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(MARKDOWN)
def test_an_excerpt_is_made_of_whole_lines_of_its_section(section):
    assert set(cut(section).splitlines()) <= set(section.splitlines())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(MARKDOWN)
def test_marking_changes_neither_text_nor_tags(text):
    html = markdown.render(text).html
    marked = excerpts.marked(html, [*OTTER, Needle("amp", ("amp",), 1.0)])
    bare = re.sub("</?mark>", "", marked)
    assert (unescape(bare), bare.count("<")) == (unescape(html), html.count("<"))
    assert not re.search(r'&<mark>|="[^"]*<mark>', marked)
