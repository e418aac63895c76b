"""The cache, the cap on time and cancelling."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from dashboard.git.snapshot import Reason, Snapshot
from explorer.survey import languages
from tests.explorer.repos import DECISION, SHOP


@pytest.fixture
def repo(make_repo):
    return make_repo(SHOP, DECISION)


@pytest.fixture
def work(monkeypatch):
    """The files that are parsed and the commits that are read."""
    done, outline, log = [], languages.outline, Snapshot.log

    def logged(snapshot, **options):
        for commit in log(snapshot, **options):
            done.append(commit.subject)
            yield commit

    monkeypatch.setattr(languages, "outline", lambda path, *rest: done.append(path) or outline(path, *rest))
    monkeypatch.setattr(Snapshot, "log", logged)
    return done


def test_a_second_survey_reads_only_what_changed_and_writes_the_same_pages(repo, surveyed, work, tmp_path):
    first = surveyed(repo, cache_dir=tmp_path / "cache")
    work.clear()
    assert surveyed(repo, cache_dir=tmp_path / "cache") == first
    assert work == []
    repo.commit({"shop/orders.py": "def cancel(order): ...\n"}, 'Revert "Keep amounts in cents"')
    second = surveyed(repo, cache_dir=tmp_path / "cache")
    assert sorted(work) == ['Revert "Keep amounts in cents"', "shop/orders.py"]
    assert second == surveyed(repo)
    assert "Superseded" in second.pages[3].markdown


def test_rewritten_history_and_new_exclusions_are_not_served_from_the_cache(repo, surveyed, tmp_path):
    repo.commit({"legal/a.py": "x = 1\n"}, "Buy them\n\nBecause we would rather buy the firm than build it.")
    surveyed(repo, cache_dir=tmp_path / "cache")
    assert "Buy them" not in repr(surveyed(repo, exclude=["legal"], cache_dir=tmp_path / "cache").pages)
    surveyed(repo, cache_dir=tmp_path / "cache")
    repo.git("commit", "--amend", "--message", "Add a file")
    assert surveyed(repo, cache_dir=tmp_path / "cache") == surveyed(repo)


def test_a_damaged_or_unwritable_cache_costs_only_time(repo, surveyed, work, tmp_path):
    expected = surveyed(repo, cache_dir=tmp_path / "cache")
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(b"not a database" * 100)
    assert surveyed(repo, cache_dir=file) == expected
    assert surveyed(repo, cache_dir=tmp_path / "cache") == expected
    work.clear()
    surveyed(repo, cache_dir=tmp_path / "cache")
    assert work == []


def test_out_of_time_the_pages_say_what_was_not_parsed_and_the_next_survey_finishes(repo, surveyed, tmp_path):
    result = surveyed(repo, max_seconds=0, cache_dir=tmp_path / "cache")
    assert [(gap.reason, gap.files) for gap in result.coverage.not_read] == [(Reason.TIME_CAP, 3)]
    assert "for lack of time: 3 files" in result.pages[0].markdown
    assert "Time ran out" in result.pages[1].markdown
    assert surveyed(repo, cache_dir=tmp_path / "cache") == surveyed(repo)


def test_a_cancelled_survey_stops_and_keeps_what_it_had_parsed(repo, surveyed, work, tmp_path):
    steps = []

    def check():
        if "Parsing code" in steps and set(work) >= {path for path in SHOP if path.endswith(".py")}:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        surveyed(repo, check=check, progress=lambda step, *_: steps.append(step), cache_dir=tmp_path / "cache")
    assert "Writing pages" not in steps
    work.clear()
    surveyed(repo, cache_dir=tmp_path / "cache")
    assert [path for path in work if path in SHOP] == []


PATHS = [
    *("a.py", "a/b.py", "a-b.py", "é*.py", ":x", ".env", "logs/x.log", "lib/build/x.js", "lib/package.json"),
    *("out/x.py", "out/__init__.py", ".gitignore", "lib/.gitignore", "link", "odd\tname"),
]


@pytest.mark.slow
def test_a_listing_that_was_brought_up_to_date_equals_a_new_one(make_repo, tmp_path):
    repo, dice = make_repo({"README.md": "Shop.\n", ".gitignore": "*.log\n"}), random.Random(5)
    root = Path(str(repo))
    for step in range(80):
        path = root / dice.choice(PATHS)
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path) and dice.random() < 0.5:
            path.unlink()
        elif path.name == "link" and not os.path.lexists(path):
            path.symlink_to("README.md")
        else:
            path.unlink(missing_ok=True)
            path.write_text(f"{dice.choice(['*.log', '*.js', 'a*'])}\n# {step}\n")
        for command in (["add", "--all", "--force"], ["commit", "--quiet", "--message", "Change"]):
            subprocess.run(
                ["git", "-c", "user.name=T", "-c", "user.email=t@example.com", *command], cwd=root, check=True
            )
        with Snapshot(root, cache_dir=tmp_path / "cache") as kept, Snapshot(root) as new:
            assert list(kept.files.items()) == list(new.files.items())
            assert list(kept.left_out.items()) == list(new.left_out.items())
