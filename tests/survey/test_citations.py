import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.git.snapshot import Snapshot
from explorer.citations import checks, drift, forges, syntax
from explorer.citations.drift import Drift
from explorer.citations.syntax import CommitRef, LineRange

TEN = "".join(f"# line {number}\n" for number in range(1, 11))


@given(st.from_regex(r"[a-zé][\w /.-]{0,30}", fullmatch=True), st.integers(1, 9999), st.integers(0, 99))
def test_a_citation_reads_back_as_written(path, start, more):
    assert syntax.parse(str(LineRange(path, start, start + more))) == LineRange(path, start, start + more)


def test_only_inline_code_is_a_citation():
    page = "See `a.py:1-2`, b.py:3, `run()`, `abc1234f` and `a.py:1-2`.\n\n```\n`c.py:4`\n```\n"
    assert syntax.find_all(page) == [LineRange("a.py", 1, 2), CommitRef("abc1234f")]


def test_checking_names_what_is_wrong(make_repo):
    repo = make_repo({"a.py": TEN, ".env": "A=1\n"}, "Keep ten lines")
    head = repo.head
    elsewhere = repo.git("commit-tree", "-m", "Never merged", "HEAD^{tree}")
    cases = [
        ("a.py:9-10", "line 9 line 10", None),
        (head[:8], "ten lines", None),
        ("b.py:1", "", "path"),
        (".env:1", "", "path"),
        ("../shop/a.py:1", "", "path"),
        ("a.py:900", "", "lines"),
        ("a.py:0", "", "lines"),
        ("a.py:5-2", "", "lines"),
        ("a.py:1", "line 2", "quotation"),
        (head[:8], "eleven lines", "quotation"),
        ("0123456789", "", "commit"),
        (elsewhere[:8], "", "commit"),
    ]
    with Snapshot(repo.path) as snapshot:
        problems = [checks.check(snapshot, syntax.parse(text), words) for text, words, _ in cases]
    assert [problem and problem.kind for problem in problems] == [kind for _, _, kind in cases]


def test_drift_tells_moved_from_changed_from_gone(make_repo):
    repo = make_repo({"a.py": TEN, "old.py": "x = 1\n", "gone.py": "y = 2\n"})
    first = repo.head
    edited = TEN.replace("# line 3\n", "# line three\n# and a half\n")
    repo.commit({"a.py": edited, "old.py": None, "new.py": "x = 1\n", "gone.py": None})
    cited = [
        LineRange("a.py", 1, 2),
        LineRange("a.py", 3, 3),
        LineRange("a.py", 5, 6),
        LineRange("old.py", 1, 1),
        LineRange("gone.py", 1, 1),
    ]
    with Snapshot(repo.path, commit=first) as then, Snapshot(repo.path) as now:
        assert drift.drifted([*cited, CommitRef(first[:8])], then, now) == [
            Drift(cited[1], "changed"),
            Drift(cited[2], "moved", LineRange("a.py", 6, 7)),
            Drift(cited[3], "moved", LineRange("new.py", 1, 1)),
            Drift(cited[4], "gone"),
        ]


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@github.com:team/shop.git", "https://github.com/team/shop/blob/abc/my%20app.py#L3-L5"),
        ("https://me:secret@github.com/team/shop", "https://github.com/team/shop/blob/abc/my%20app.py#L3-L5"),
        ("ssh://git@gitlab.example:2222/a/b.git", "https://gitlab.example/a/b/-/blob/abc/my%20app.py?plain=1#L3-5"),
        ("https://bitbucket.org/team/shop.git", "https://bitbucket.org/team/shop/src/abc/my%20app.py#lines-3:5"),
        ("https://codeberg.org/team/shop.git", "https://codeberg.org/team/shop/src/commit/abc/my%20app.py#L3-L5"),
        ("/srv/git/shop.git", None),
        ("javascript://x/alert(1)", None),
    ],
)
def test_a_citation_links_to_its_forge(remote, address):
    assert forges.link(remote, "abc", LineRange("my app.py", 3, 5)) == address
