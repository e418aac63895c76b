"""Which files a search leads to. The index is real; there is no server and no database."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.markdown import sections
from dashboard.mirror.tree import Tree
from explorer.survey.pages import markup
from pages.search.index import citations, entries, indexing, statements
from pages.search.index.store import Store
from pages.search.query.lookup import Lookup
from pages.search.query.matching import one_of
from pages.search.query.parsing import parse
from pages.search.results import Coverage
from pages.standard_pages import DECISIONS
from tests.search.damage import overwrite

PAGES = {
    "Files of shop": """The files of shop: `shop/api.py:1`.

## `shop/api.py:1`

- Defines **`checkout`**.

## `shop/client.py:1`

- Defines **`Client`** (`send`).
- Commits include “Retry a refused payment” `abc1234`; “Time out slow payments” `abc1235`.
- Usually changes with: `shop/api.py`.

## `shop/session.py:1`

- Defines **`client`** and **`ClientSession`** (`client`, `new_client`).
- Commits include “Retry a refused login” `abc1236`.
""",
    "Files of styles": "## `styles/basket.css:1`\n\n- Frequent words: overflow, voucher.",
    "Key decisions": """## shop

**“Keep amounts in cents”** (`abc1237`)

> Floats lost a cent on large baskets.

**“Retry a refused payment”** (`abc1234`)

> The bank refuses one payment in ten for no reason, so each gets a retry.
""",
    "Configuration": """The settings.

| Name | Read at |
| --- | --- |
| `SHOP_HOST` | `shop/hosts.py:3`, after `SHOP_PORT` |
| `SHOP_PORT` | `shop/ports.py:7-9` |
| `shop/api.py` | `shop/hosts.py:9` |

```mermaid
flowchart LR
  zebra --> quagga
```
""",
    "Runbook": "When the otter hangs, run `ops/restart.sh` on `db.example.com:5432`.",
}


def documents(pages):
    page = {"kind": "page", "parent_id": None, "question": "", "tags": [DECISIONS.tag], "updated_at": None}
    nodes = [SimpleNamespace(id=name, name=name, **page) for name in pages]
    for node in nodes:
        text = pages[node.name]
        yield from indexing.page_documents(Tree("bank", nodes), node, text, entries.number(node.name, text))


def store_of(folder):
    store = Store(folder / "index")
    with store.locked():
        store.write([], documents(PAGES), {})
    return store


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return store_of(tmp_path_factory.mktemp("locating"))


def find(store, typed):
    found = Lookup(store.snapshot(), parse(typed), None, 50).results(0, 20, Coverage())
    return [result.as_json() for result in found.pages]


@pytest.mark.parametrize(
    ("typed", "page", "section", "path"),
    [
        ("shop/api.py", "Files of shop", "shop/api.py", "shop/api.py"),
        ("api.py", "Files of shop", "shop/api.py", "shop/api.py"),
        ("Client", "Files of shop", "shop/client.py", "shop/client.py"),
        ("clientsession", "Files of shop", "shop/session.py", "shop/session.py"),
        ("checkout()", "Files of shop", "shop/api.py", "shop/api.py"),
        ("SHOP_PORT", "Configuration", "", "shop/ports.py"),
        ("Files of styles", "Files of styles", "styles/basket.css", "styles/basket.css"),
    ],
)
def test_a_name_or_path_opens_what_is_about_it_and_not_a_mention(store, typed, page, section, path):
    first = find(store, typed)[0]
    assert (first["title"], first["section"], first["files"][0]) == (page, section, path)


def test_a_commit_subject_leads_to_files_with_the_best_first(store):
    first = find(store, "Log each retry of a refused payment too")
    assert [path for result in first for path in result["files"]] == ["shop/client.py", "shop/session.py"]


def test_a_file_is_found_by_some_of_the_keywords_though_another_page_has_them_all(store):
    assert ["styles/basket.css"] in [result["files"] for result in find(store, "large baskets")]


def test_a_question_gets_the_reason_before_the_file(store):
    first, second, *_ = find(store, "Why retry a refused payment?")
    assert (first["title"], first["files"], second["files"][0]) == ("Key decisions", [], "shop/client.py")
    assert "cents" not in first["snippet"]


def test_a_page_that_cites_nothing_gives_the_paths_in_its_passage(store):
    assert [result["files"] for result in find(store, "otter")] == [["ops/restart.sh"]]


def test_of_statements_too_the_very_word_comes_before_its_other_forms(store):
    assert "slow payments" in find(store, "payments")[0]["snippet"]


def test_talk_that_names_a_commit_is_searched_as_any_page():
    page = entries.IndexedPage("bank", "id", "Chat", [], 0, [])
    assert [*statements.documents(page, sections("I looked at `abc1234` today."), [], 1, str)] == []


def test_filters_bind_the_files_too(store):
    assert find(store, "in:Elsewhere retry payment") == find(store, "tag:none retry payment") == []


def test_a_removed_page_takes_its_files_along(tmp_path):
    store = store_of(tmp_path)
    with store.locked():
        store.write([one_of("key", [entries.number("bank", "Files of styles")])], iter([]), {})
    assert find(store, "voucher overflow") == []


def test_damage_to_the_statements_empties_the_index_for_a_rebuild(tmp_path):
    store = store_of(tmp_path)
    overwrite(tmp_path / "index.statements", "*.term", lambda content: b"")
    assert (store.snapshot().searcher.num_docs, store.snapshot().statements.num_docs) == (0, 0)


def test_a_diagram_is_neither_found_nor_shown(store):
    assert find(store, "quagga") == []
    assert entries.plain("Before\n\n~~~ mermaid\nA --> B\n~~~\n\nafter") == "Before after"


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (r"\_\_init\_\_.py:3 and \*not slanted\*", "__init__.py:3 and *not slanted*"),
        (r"1\. \# \`tick\` \\", "1. # `tick` \\"),
        (r"`\d+\.\w` in code", r"\d+\.\w in code"),
        (r"| `int \| None` | a \| b |", "int | None · a | b"),
    ],
)
def test_escapes_never_show_but_a_backslash_in_code_does(markdown, shown):
    assert entries.plain(markdown) == shown


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("At `src/app.py:12-30`, `Makefile:3` and `src/app.py:1`; see docs/a.md", ["src/app.py", "Makefile"]),
        ("It moved to ./src/net/backoff.py, I think (lib/a.rb).", ["src/net/backoff.py", "lib/a.rb"]),
        ("`postgres:16` `10.0.0.1:80` `example.com:443` https://x.org/a/b.html x.org/a.html /etc/a.conf a/*.py", []),
    ],
)
def test_paths_are_told_from_hosts_and_versions(text, paths):
    assert citations.named_files(text) == paths


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.from_regex(r"[\w\[(][\w \[\]().$+-]{0,12}/[\w.\[\]-]{1,12}", fullmatch=True), st.integers(1, 9999))
def test_whatever_a_survey_cites_is_read_back(path, line):
    assert citations.cited_files(f"At {markup.cite(path, line)}.") == [path]
