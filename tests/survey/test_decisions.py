import time

import pytest

from explorer.survey.history.commits import ExplainedCommit
from explorer.survey.history.supersessions import supersessions
from tests.explorer.repos import SHOP

POOL = "Cap the pool\n\nPOOL_SIZE is 12 because the database allows 50 connections and we run four workers."


@pytest.fixture
def repo(make_repo):
    return make_repo(SHOP)


def change(repo, message, path="shop/money.py"):
    file = repo.path / path
    return repo.commit({path: f"{file.read_text() if file.exists() else ''}# more\n"}, message)[:8]


def entry(page, short):
    return next(line for line in page.split("\n") if line.startswith("**") and f", `{short}`)" in line)


def test_a_reason_is_quoted_exactly_dated_and_put_under_its_component(repo, surveyed):
    short = change(repo, f"{POOL}\n\nSigned-off-by: Test <test@example.com>\nFixes #12")
    result = surveyed(repo)
    date = repo.git("log", "-1", "--format=%as")
    quote = POOL.partition("\n\n")[2]
    assert f"### money\n\n**“Cap the pool”** ({date}, `{short}`)\n\n> {quote}\n\n##" in result.pages[3].markdown
    (fact,) = next(document for document in result.documents if document.tag == "knowledge:decision").facts
    assert (fact.date, quote in fact.text, fact.text.endswith(f"`{short}`")) == (date, True, True)


@pytest.mark.parametrize(
    "body",
    [
        "Fix: totals round half to even at 2 places, so that reports match the bank.",
        "Gold members get 15% off and silver members get 5%. Coupons apply after that discount and before any tax.",
        "Die Summe wird auf 2 Stellen gerundet, weil die Bank sonst jede dritte Buchung mit dem Fehler 4711 "
        "ablehnt und wir nachts nachbuchen.",
        "銀行が小数点以下3桁を受け付けないため、合計は2桁に丸めることにした。これを変更すると夜間の取り込みがすべて失敗する。",
    ],
    ids=["after a label", "no cue", "German", "Japanese"],
)
def test_a_reason_needs_no_particular_wording(repo, pages_of, body):
    change(repo, f"Round totals\n\n{body}")
    assert body in pages_of(repo)["decisions"]


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("cache for 47s because the token lives 50s", "47s"),
        ("Round half to even\n\nAudit of Q3: ROUND_MODE = HALF_EVEN, 4 places.", "HALF_EVEN"),
        ("Upgrade redis to 5.0\n\nWe chose 5.0 rather than 6 because our host has no 6.", "rather than 6"),
        ("Tune the queue\n\n* 9 workers because of memory\n* 3 retries because of cost", "3 retries"),
        ("Lock orders\n\n#42 showed that two tills can book one basket, so orders are locked.", "#42 showed"),
    ],
)
def test_a_terse_or_oddly_shaped_reason_is_kept(repo, pages_of, message, kept):
    change(repo, message)
    assert kept in pages_of(repo)["decisions"]


def test_a_table_of_values_is_kept_as_it_stands(repo, pages_of):
    change(
        repo, "Set tiers\n\nWe agreed on these with sales, instead of one flat rate:\n\n    gold    15\n    silver   5"
    )
    assert "> gold    15\n> silver   5" in pages_of(repo)["decisions"]


def test_routine_commits_are_not_decisions(repo, pages_of):
    change(repo, "Fix a typo")
    change(
        repo, "Bump left-pad from 1.0 to 1.1\n\nBumps left-pad from 1.0 to 1.1. See its release notes for 3 changes."
    )
    assert "No commit message gives a reason" in pages_of(repo)["decisions"]


@pytest.mark.parametrize(
    "message",
    [
        "Add an option to share baskets by default (#12)",
        "Drop the old till in favour of the new one",
        "Fix typos in the receipt\n\nThey are fixed because several customers have written to us about them.",
        "Use a queue (#12)\n\n* Use a queue\n\n* workaround to avoid running the tests in parallel\n\n* lint",
        "Add gifts\n\n- Added `Gift` and its 3 views\n- Updated the basket to hold them\n- Added tests for this",
        "Roll back on error",
    ],
)
def test_a_commit_that_gives_no_reason_of_its_own_is_no_decision(repo, pages_of, message):
    assert change(repo, message) not in pages_of(repo)["decisions"]


def test_a_squash_keeps_the_reason_for_the_whole_and_loses_the_rest(repo, pages_of):
    reason = "Tills froze while an order was booked, so orders now wait in a queue."
    change(repo, f"Use a queue (#12)\n\n* Use a queue\n\n{reason}\n\n* Fix CI\n\nIt failed because of the cache.")
    assert f"`)\n\n> {reason}\n\n##" in pages_of(repo)["decisions"]


def test_long_reasons_leave_the_main_page_whole_and_stay_with_their_subjects(repo, pages_of):
    for number in range(25):
        change(repo, f"Step {number}\n\n{'This is needed because large baskets were slow. ' * 20}")
    pages = {key: page for key, page in pages_of(repo).items() if key.startswith("decisions")}
    assert len(pages["decisions"]) <= 12_000
    assert "decisions--2" not in pages
    assert sum(page.count("`)\n\n> This is needed") for page in pages.values()) == 25


def test_thousands_of_changes_to_one_constant_are_judged_quickly():
    blank = ExplainedCommit("", 0, "", ["a.py"], 1, [], 1, False, [], [], False, [])
    commits = [
        blank._replace(short=f"{size:07x}0", subject=f"Set POOL_SIZE to {size}", settings=[("POOL_SIZE", str(size))])
        for size in range(10_000, 0, -1)
    ]
    start = time.process_time()
    found = supersessions(commits)
    assert time.process_time() - start < 3
    assert [change.value for change in found.values()] == ["10000"] * 9_999


def test_a_reverted_decision_is_superseded_until_the_revert_is_reverted(repo, pages_of):
    short = change(repo, POOL)
    repo.git("revert", "--no-edit", "HEAD")
    page = pages_of(repo)["decisions"]
    assert f"`{repo.head[:8]}` reverted it" in entry(page, short)
    assert f"undoing `{short}`" in page
    repo.git("revert", "--no-edit", "HEAD")
    assert "Superseded" not in pages_of(repo)["decisions"]


@pytest.mark.parametrize(
    ("message", "how"),
    [
        ("Raise POOL_SIZE to 20", "set `POOL_SIZE` to `20`"),
        ("Grow the pool\n\nThe database was upgraded, so POOL_SIZE is now 20.", "set `POOL_SIZE` to `20`"),
        ("Share one pool\n\nSupersedes {short}.", "amended it"),
        ("Share one pool\n\nThis amends the earlier rule: workers share the database connections.", "amended it"),
        ('Revert "Cap the pool"', "reverted it"),
    ],
)
def test_a_changed_decision_is_superseded(repo, pages_of, message, how):
    short = change(repo, POOL)
    later = change(repo, message.format(short=short))
    assert f"`{later}` {how}" in entry(pages_of(repo)["decisions"], short)


def test_repeating_a_value_or_setting_a_namesake_elsewhere_supersedes_nothing(repo, pages_of):
    change(repo, POOL)
    change(repo, "Explain why POOL_SIZE is 12")
    change(repo, "Raise POOL_SIZE to 99", "shop/orders.py")
    change(repo, "Add overflow\n\nA setting for workers supersedes the database connections of the pool.")
    change(repo, "Tidy up\n\nMIRROR_REVID=1")
    change(repo, "Tidy up again\n\nMIRROR_REVID=2")
    assert "Superseded" not in pages_of(repo)["decisions"]


def test_an_old_decision_is_found_under_many_newer_ones_and_the_rest_go_to_sub_pages(repo, surveyed):
    short = change(repo, f"{POOL} We chose this instead of a proxy, and it must never grow.")
    for number in range(40):
        change(
            repo, f"Step {number}\n\nThis is needed because step {number} was slow on large baskets.", "shop/orders.py"
        )
    pages = surveyed(repo).pages
    assert entry(pages[3].markdown, short)
    assert [(page.key, page.name) for page in pages if page.folder == "Decisions"] == [
        ("decisions/orders", "orders decisions")
    ]
    assert "*“orders decisions”*" in pages[3].markdown
    assert sum(page.markdown.count("This is needed") for page in pages) == 40


def test_decision_records_are_quoted_and_a_replaced_one_is_marked(repo, pages_of):
    old = "# 1. Use files\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n\n## Decision\n\nOrders are kept in files.\n"
    new = (
        "---\nstatus: accepted\n---\n# 2. Use SQLite\n\nSupersedes [1. Use files](0001-files.md)\n\n"
        "## Context\n\nFiles were lost.\n\n## Decision Outcome\n\nOrders are kept\nin SQLite.\n"
    )
    repo.commit({"docs/adr/0001-files.md": old, "docs/adr/0002-sqlite.md": new, "docs/adr/template.md": "# Title\n"})
    page = pages_of(repo)["decisions"]
    assert "**“1. Use files”** (2020-01-02, **Superseded** by “2. Use SQLite”" in page
    assert "**“2. Use SQLite”** (accepted, `docs/adr/0002-sqlite.md:4`)" in page
    assert "Decided: “Orders are kept in SQLite.” `docs/adr/0002-sqlite.md:14-15`" in page
    assert "Why: “Files were lost.”" in page
    assert "template" not in page


def test_a_shallow_clone_says_that_history_is_missing(repo, surveyed, tmp_path):
    change(repo, POOL)
    repo.git("clone", "--depth=1", f"file://{repo}", tmp_path / "shallow")
    result = surveyed(tmp_path / "shallow")
    assert "shallow clone" in result.pages[3].markdown
    assert "shallow clone" in result.coverage.notes[0]
    assert result.coverage.commits_read == 1
