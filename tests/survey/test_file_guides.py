"""The guides to a repo's source files, and the page of its documents."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.survey.code import vocabulary
from explorer.survey.pages import documents, files, guides
from tests.explorer.repos import SHOP

OTHERS = {
    "shop/empty.py": "",
    "shop/blank.css": "\ufeff",
    "shop/packed.html": b"<p>\0\1\2",
    "shop/templates/basket.html": "<h1>Voucher</h1>\n<p>Enter a voucher</p>\n",
    "shop/schema.sql": "CREATE TABLE refunds (id integer);\n",
    "tests/test_money.py": "def test_a_ledger_adds_up():\n    assert True\n",
    "vendor/six.py": "class Moved:\n    pass\n",
}


def entry(page, path):
    return re.search(rf"## `{re.escape(path)}:1`\n\n(.*?)(?:\n\n|\n\Z)", page, re.DOTALL)[1]


def guides_in(pages):
    return {key: text for key, text in pages.items() if key.startswith("files/")}


def modules(folder, count):
    return {f"{folder}/part{n}.py": f"def {folder.rpartition('/')[2]}_{n}():\n    return {n}\n" for n in range(count)}


def test_a_file_has_its_doc_line_definitions_commits_and_tests(make_repo, pages_of):
    repo = make_repo(SHOP | OTHERS, "Round to whole cents")
    lines = entry(pages_of(repo)["files"], "shop/money.py").split("\n")
    assert lines[:2] == ["- “Amounts of money.”", "- Defines **`Ledger`** (`total`)."]
    assert lines[2].startswith("- Frequent words: amount, amounts,")
    assert re.fullmatch(r"- Commits include “Round to whole cents” `[0-9a-f]+`\.", lines[3])
    assert lines[4:] == ["- Tests: `tests/test_money.py`."]


def test_files_that_are_not_parsed_are_there_too_but_vendored_ones_are_not(make_repo, pages_of):
    page = pages_of(make_repo(SHOP | OTHERS))["files"]
    assert "Frequent words: enter, voucher." in entry(page, "shop/templates/basket.html")
    assert "`refunds`" in entry(page, "shop/schema.sql")
    assert "Names in it include `test_a_ledger_adds_up`." in entry(page, "tests/test_money.py")
    assert "## Empty or binary files\n\n- `shop/`: `blank.css`, `empty.py` and `packed.html`" in page
    assert "six.py" not in page


def test_a_translation_is_only_named(make_repo, pages_of):
    words = {f"lang/{locale}/basket.php": "<?php\nreturn ['voucher' => 'x'];\n" for locale in ("en", "de", "fr", "it")}
    page = pages_of(make_repo(SHOP | words))["files"]
    assert "## Translations\n\n- `lang/de/`: `basket.php`\n" in page
    assert "voucher" in entry(page, "lang/en/basket.php")


def test_large_components_and_folders_have_guides_and_small_ones_share_one(make_repo, surveyed):
    sources = modules("shop/billing", 12) | modules("shop/stock", 13) | modules("shop/mail", 2) | modules("tests", 12)
    pages = {page.name: page.markdown for page in surveyed(make_repo(sources)).pages if page.key.startswith("files")}
    contents = pages.pop("File guide")
    assert {name: text.count("\n## ") for name, text in pages.items()} == {
        "Files of billing": 12,
        "Files of stock": 13,
        "Files of tests": 12,
        "Other files": 2,
    }
    assert all(f"*“{name}”*" in contents for name in pages)


def test_a_commit_changes_only_the_guide_of_its_file(make_repo, pages_of):
    repo = make_repo(modules("shop/billing", 12) | modules("shop/stock", 12))
    before = guides_in(pages_of(repo))
    repo.commit({"shop/stock/shelf.py": "class Shelf:\n    pass\n"}, "Add shelves")
    after = guides_in(pages_of(repo))
    assert after.keys() == before.keys()
    assert [key for key in after if after[key] != before[key]] == ["files/stock"]


def test_a_busy_file_has_its_history_brought_up_to_date_in_steps(make_repo, pages_of):
    repo = make_repo(SHOP)
    texts = []
    for n, topic in enumerate(["taxes", "refunds", "coupons", "tips", "fees", "rounding", "euros", "yen", "francs"]):
        repo.commit({"shop/rates.py": f"RATE = {n}\n"}, f"Handle {topic}")
        texts += [entry(pages_of(repo)["files"], "shop/rates.py")] if n >= 7 else []
    assert texts[0] == texts[1]
    assert re.findall("“Handle (.*?)”", texts[0]) == ["yen", "euros", "rounding", "fees"]
    assert texts[0].endswith("Earlier ones mention: coupons, handle, refunds, taxes, tips.")


def test_past_the_limits_entries_are_short_and_the_page_says_what_it_lacks(make_repo, pages_of, monkeypatch):
    monkeypatch.setattr(files, "MAX_IN_FULL", 10)
    monkeypatch.setattr(files, "MAX_FILES", 14)
    pages = pages_of(make_repo(modules("shop", 14) | modules("tests/unit", 3)))
    assert "the entries are short" in pages["files"]
    assert "The guides stop at 14 files, and lack 3 files: `tests/unit`." in pages["files"]
    assert not any("Frequent words" in text for key, text in pages.items() if key.startswith("files"))


PATHS = st.lists(st.sampled_from(["a", "A", "b", "test", "a b"]), max_size=5).map(lambda names: "/".join([*names, "f"]))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(PATHS, unique=True), st.integers(1, 4))
def test_each_file_is_in_one_guide_and_no_two_guides_share_a_name(paths, least):
    divided = guides.divide("", [], paths, least)
    assert sorted(path for guide in divided for path in guide.paths) == sorted(paths)
    assert len({guide.key for guide in divided}) == len({guide.title.casefold() for guide in divided}) == len(divided)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("describe('a basket', () => {\n  it(\"is empty\", () => {})\n})", ["a basket", "is empty"]),
        ("class CartTest {\n  public void addsUp() {}\n}", ["CartTest", "addsUp"]),
        ("func TestTotal(t *testing.T) {}", ["TestTotal"]),
        ("<p>\nthe function of this page is unclear\n</p>", []),
    ],
)
def test_names_are_read_from_a_file_in_any_language(source, names):
    assert vocabulary.declared_names(source) == names


def test_frequent_words_are_the_parts_of_identifiers_that_say_something():
    text = "return parseHTTPReply(reply_body) if self.reply else parse(cart)"
    assert vocabulary.frequent_words(text, 3, known="cart.py") == ["http", "parse", "reply"]


MANUAL = {
    "docs/deploy.md": "---\ntitle: Going live\n---\n\nA release goes out in two waves of servers.\n\n## Rolling back\n",
    "docs/usage.rst": "Usage\n=====\n\nBaskets are priced when booked.\n\nVouchers\n--------\n\nThey expire.\n",
    "CHANGELOG.md": "# Changelog\n\n## 1.2.0\n\nThis release brings vouchers to every basket.\n\n### Fixed\n",
    "LICENSE.md": "# Licence\n",
    "requirements.txt": "requests is not a sentence of a document\n",
}


def test_each_document_has_its_title_opening_and_headings(make_repo, pages_of):
    page = pages_of(make_repo(SHOP | MANUAL))["docs"]
    assert re.findall("## `(.*):1`", page) == ["CHANGELOG.md", "README.md", "docs/deploy.md", "docs/usage.rst"]
    assert entry(page, "docs/deploy.md").split("\n") == [
        "- **“Going live”**",
        "- “A release goes out in two waves of servers.” `docs/deploy.md:5`",
        "- Headings include “Rolling back”.",
    ]
    assert entry(page, "docs/usage.rst").endswith("“Vouchers”.\n- Frequent words: expire.")
    assert entry(page, "CHANGELOG.md") == "- **“Changelog”**"


def test_a_short_readme_alone_needs_no_page_of_documents(make_repo, pages_of):
    assert "docs" not in pages_of(make_repo(SHOP))


def test_the_page_of_documents_says_where_it_stops(make_repo, pages_of, monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 3)
    assert "The list stops at 3, and lacks 1 document in `docs/`." in pages_of(make_repo(SHOP | MANUAL))["docs"]
