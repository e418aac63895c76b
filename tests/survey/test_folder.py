"""One package of a monorepo."""

import pytest

from dashboard.git.snapshot import Reason, Snapshot
from dashboard.problems import Problem
from explorer.citations import checks, syntax
from explorer.survey import languages, survey
from tests.explorer.repos import DECISION, SHOP

TOP = "examples/till"


@pytest.fixture
def mono(make_repo):
    repo = make_repo({"README.md": "Acme is a company of many packages.\n", "pnpm-lock.yaml": "", ".env": "A=1\n"})
    package = SHOP | {
        "CHANGELOG.md": "## 2.1.0\n\n- Baskets can be shared\n",
        "package.json": '{"scripts": {"test": "vitest"}}',
        "docs/conf.py": "project = 1\n",
        "secrets/live.py": "x = 1\n",
        "tests/test_money.py": "import pytest\n\n\ndef test_total(): ...\n",
    }
    repo.commit({f"{TOP}/{path}": text for path, text in package.items()}, DECISION)
    repo.commit({f"{TOP}-two/rival.py": "class Rival: ...\n"}, "Buy the rival\n\nBecause building is slower.")
    return repo


def test_only_the_folders_files_are_held_or_counted(mono):
    with Snapshot(str(mono), folder=TOP) as snapshot:
        assert f"{TOP}/shop/money.py" in snapshot.files
        assert snapshot.left_out == {f"{TOP}/secrets/live.py": Reason.SECRET}
        assert snapshot.coverage().files_total == 10


def test_history_holds_only_commits_that_touch_the_folder(mono):
    rival, empty = mono.head, mono.commit({}, "Sell the rival")
    mono.git("checkout", "-b", "side", "HEAD~2")
    mono.commit({"other.py": ""}, "Add another")
    mono.git("checkout", "main")
    mono.commit({f"{TOP}/a.py": "", "b.py": ""}, "Touch both")
    mono.git("merge", "side", "--message", "Take the other package's branch")
    with Snapshot(str(mono), folder=TOP) as snapshot:
        assert [commit.subject for commit in snapshot.log()] == ["Touch both", "Keep amounts in cents"]
        assert [commit.paths for commit in snapshot.log(limit=1)] == [(f"{TOP}/a.py",)]
        assert list(snapshot.log(path="other.py")) == []
        assert [snapshot.find_commit(name) for name in (rival, empty, mono.head)] == [None, None, None]


def test_the_package_is_described_as_a_repo_would_be(mono):
    with Snapshot(str(mono), folder=TOP) as snapshot:
        result = survey(snapshot)
        text = "".join(page.markdown for page in result.pages)
        assert [cited for cited in syntax.find_all(text) if checks.check(snapshot, cited)] == []
    assert result.repo == "shop"
    assert f"“Shop prices baskets and books their orders.” `{TOP}/README.md:3`" in text
    assert f"“2.1.0” `{TOP}/CHANGELOG.md:1`" in text
    assert f"`pnpm run test` runs `vitest` (in {TOP}/)" in text
    assert f"**Documentation:** 1 file in `{TOP}/docs/`" in text
    assert f"under `{TOP}/tests/`" in text
    assert "### Ledger" in text
    assert "rival" not in text.lower()
    assert "Acme" not in text


def test_two_packages_keep_their_own_caches(mono, tmp_path, monkeypatch):
    def both():
        for folder in (TOP, f"{TOP}-two"):
            with Snapshot(str(mono), folder=folder, cache_dir=tmp_path / "cache") as snapshot:
                yield survey(snapshot, cache_dir=tmp_path / "cache")

    first = list(both())
    monkeypatch.delattr(languages, "outline")
    monkeypatch.delattr(Snapshot, "log")
    assert list(both()) == first


@pytest.mark.parametrize("folder", ["nowhere", "README.md", "examples/ti", "../shop", "examples/*"])
def test_a_path_that_is_no_folder_is_named(mono, folder):
    with pytest.raises(Problem) as raised:
        Snapshot(str(mono), folder=folder)
    assert f"shop has no folder “{folder}” in commit {mono.head[:8]}." in str(raised.value)
