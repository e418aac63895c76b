"""Which pages a query finds, and what it shows of them. The index is real; there is no server and no database."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pages.search.index import analysis, entries
from pages.search.index.store import Store
from pages.search.query import matching, parsing, passages, ranking, spelling

PAGES = {
    "Releases": "We are deploying v1.2.3 with blue-green switches. It needs python3.11 and ticket ABC-123.",
    "Retries": "The backoff lives in `src/net/backoff.py` and calls api.example.com through parseHTTPResponse.",
    "Scattered": "The src of the net is a py file without backoff. Versions 1, 2, 3. Green is not blue.",
    "Limits": "`max_retry_count` is **five**. See `__init__` and the C++ client.",
    "Start-up": "Init runs first; init again. A client in C.",
    "Money": "外币汇率换算在每天早上进行。デプロイは金曜日。배포는 금요일에",
    "Rates": "汇总之后计算比率",
    "Menu": "Crème brûlée at the Straße café in Łódź. Ｗｉｄｅ letters. हिन्दी भाषा. Привет, мир.",
    "Kubernetes": "Nothing else.",
}


def searcher_of(folder, pages):
    store = Store(folder / "index")
    made = (
        entries.IndexedPage("bank", name, name, [], 0, [("", "", entries.plain(text)), ("", "", "")])
        for name, text in pages.items()
    )
    with store.locked():
        store.write([], (entries.document(entry, [], at) for at, entry in enumerate(made)), {})
    return store.snapshot().searcher


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    return searcher_of(tmp_path_factory.mktemp("search"), PAGES)


def find(searcher, typed):
    """The highlighted words of each hit, by its name."""
    parsed = parsing.parse(typed)
    plan = matching.plan(searcher, parsed, None)
    hits = ranking.vary(searcher, parsed, plan, ranking.by_words(searcher, plan, 20)[0])
    found = [entries.read(searcher, hit.address) for hit in hits]
    return {
        e.name: [text for text, marked in passages.PageText(e.sections).best(plan.needles).text if marked]
        for e in found
    }


@pytest.mark.parametrize(
    ("typed", "page", "marked"),
    [
        ("deployed", "Releases", "deploying"),
        ("deplo", "Releases", "deploying"),
        ("depolying", "Releases", "deploying"),
        ("edploying", "Releases", "deploying"),
        ("dploying", "Releases", "deploying"),
        ("deplayinng", "Releases", "deploying"),
        ("depolyi", "Releases", "deploying"),
        ("v1.2.3", "Releases", "v1.2.3"),
        ("1.2.3", "Releases", "1.2.3"),
        ("3.11", "Releases", "3.11"),
        ("abc-123", "Releases", "ABC-123"),
        ("blue-green", "Releases", "blue-green"),
        ('"blue green"', "Releases", "blue-green"),
        ("“Blue Green”", "Releases", "blue-green"),
        ("src/net/backoff.py", "Retries", "src/net/backoff.py"),
        ("net\\backoff.py", "Retries", "net/backoff.py"),
        ("src/net/b", "Retries", "src/net/backoff"),
        ("api.example.com", "Retries", "api.example.com"),
        ("parsehttpresponse", "Retries", "parseHTTPResponse"),
        ("parse_http_response", "Retries", "parseHTTPResponse"),
        ("response", "Retries", "Response"),
        ("HTTPResponse", "Retries", "HTTPResponse"),
        ("max_retry_count", "Limits", "max_retry_count"),
        ("maxRetryCount", "Limits", "max_retry_count"),
        ("max_rerty_count", "Limits", "max_retry_count"),
        ("retry_count", "Limits", "retry_count"),
        ("count", "Limits", "count"),
        ("c++", "Limits", "C++"),
        ("汇率", "Money", "汇率"),
        ("外币汇率", "Money", "外币汇率"),
        ("デプロイ", "Money", "デプロイ"),
        ("ﾃﾞﾌﾟﾛｲ", "Money", "デプロイ"),
        ("금요일", "Money", "금요일"),
        ("creme", "Menu", "Crème"),
        ("CAFE\u0301", "Menu", "café"),
        ("strasse", "Menu", "Straße"),
        ("lodz", "Menu", "Łódź"),
        ("wide", "Menu", "Ｗｉｄｅ"),
        ("हिन्दी", "Menu", "हिन्दी"),
        ("привет", "Menu", "Привет"),
    ],
)
def test_a_word_finds_its_page_alone_and_is_highlighted(searcher, typed, page, marked):
    assert find(searcher, typed) == {page: [marked]}


@pytest.mark.parametrize("typed", ["xqzvw", "the xqzvw", '"green blue"', "率汇", "v9.9.9", '"five see backoff"'])
def test_what_no_page_holds_finds_nothing(searcher, typed):
    assert find(searcher, typed) == {}


@pytest.mark.parametrize("typed", ["k", "kube", "Kuberentes"])
def test_a_name_is_found_from_its_first_letter(searcher, typed):
    assert [*find(searcher, typed)] == ["Kubernetes"]


def test_the_very_identifier_comes_before_its_word(searcher):
    assert [*find(searcher, "__init__")] == ["Limits", "Start-up"]


def test_keywords_must_all_match_unless_no_page_holds_them_all(searcher):
    assert [*find(searcher, "backoff calls")] == ["Retries"]
    assert {*find(searcher, "backoff café")} == {"Retries", "Scattered", "Menu"}
    assert matching.plan(searcher, parsing.parse("backoff café"), None).partial


def test_a_sentence_ranks_by_its_telling_words(searcher):
    assert (
        next(iter(find(searcher, "Why doesn't the ticket say which python the switches need when deployed?")))
        == "Releases"
    )


def test_a_common_word_does_not_bury_its_rare_completion(tmp_path):
    pages = {f"Page {n}": "the counter counts, counter by counter" for n in range(30)} | {"Rare": "a counterexample"}
    found = [*find(searcher_of(tmp_path, pages), "counter")]
    assert found.index("Rare") == 2


def test_the_passage_is_the_one_with_most_of_the_words():
    filler = "Filler words go here. " * 40
    sections = [("one", "One", f"A token. {filler}"), ("two", "Two", f"{filler} The token expires daily. {filler}")]
    needles = [passages.Needle(word, (word,), 1.0, stemmed=True) for word in ("tokens", "expire")]
    passage = passages.PageText(sections).best(needles)
    assert (passage.anchor, passage.heading) == ("two", "Two")
    assert [text for text, marked in passage.text if marked] == ["token", "expires"]
    assert len(passages.unmarked(passage.text)) <= passages.LENGTH + 2


def test_marks_are_dropped_from_text_but_not_from_code():
    markdown = "> - **Bold** and *slanted*, [a link](https://x.test)\n\n```py\nf(**kw) + 2**10 * 3**2\n```"
    assert entries.plain(markdown) == "Bold and slanted, a link (https://x.test) f(**kw) + 2**10 * 3**2"


def test_filters_are_told_from_words():
    parsed = parsing.parse('Bank:a::b bank:"my café" tag:type:runbook in:"How to/Ship" roll "it back" note:x "open')
    assert (parsed.banks, parsed.tags, parsed.folders) == (("a::b", "my café"), ("type:runbook",), ("How to/Ship",))
    assert parsed.phrases == (("it", "back"),)
    assert parsed.text == "roll it back note:x open"


AWKWARD = st.sampled_from(
    [*'"\\:_.-*()[]<>\0 \ud800', "bank:", "in:", "tag:", "汇", "ß", "İ", "\u0301", "ﷺ", "src", "Ab", "1"]
)
TEXT = st.lists(AWKWARD | st.text(max_size=5), max_size=12).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXT)
def test_any_query_can_be_searched(searcher, typed):
    assert find(searcher, typed).keys() <= PAGES.keys()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXT, TEXT)
def test_highlighting_never_changes_the_text(text, typed):
    needles = [passages.Needle(w, (w,), 1.0, stemmed=True, prefix=True) for w in analysis.words(typed + " " + text)]
    assert passages.unmarked(passages.highlight(text, needles)) == text


def test_one_slip_is_exactly_one_edit():
    words = ["".join(letters) for size in range(5) for letters in itertools.product("abc", repeat=size)]
    for word in words:
        cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        edits = {a + letter + rest for a, b in cuts for letter in ("", *"abc") for rest in (b, b[1:])}
        edits |= {a + b[1::-1] + b[2:] for a, b in cuts}
        assert {other for other in words if spelling.within(word, other, 1)} == edits & {*words}


def test_a_passage_stays_short_in_a_page_of_one_endless_word():
    passage = passages.PageText([("", "", "a_" * 100_000)]).best([passages.Needle("aa", ("a", "a"), 1.0, prefix=True)])
    assert passage.text[0][1]
    assert len(passages.unmarked(passage.text)) < 3 * passages.LENGTH
