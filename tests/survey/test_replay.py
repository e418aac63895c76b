"""Commit after commit, a survey with a cache equals one without."""

import os
import random
import subprocess

import pytest

from dashboard.git.snapshot import Snapshot
from explorer.survey import survey
from explorer.survey.history import commits
from tests.explorer.repos import SHOP


def dated(repo, time, *arguments):
    who = ["-c", "user.name=T", "-c", "user.email=t@example.com"]
    env = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": f"{time} +0000", "GIT_AUTHOR_DATE": f"{time} +0000"}
    subprocess.run(["git", *who, *arguments], cwd=repo.path, env=env, check=True, capture_output=True)


def surveyed_with(repo, folder="", cache=None):
    with Snapshot(str(repo), folder=folder, cache_dir=cache) as snapshot:
        return survey(snapshot, cache_dir=cache)


@pytest.mark.parametrize(("seed", "folder"), [(1, ""), (2, "shop")])
def test_merges_wrong_clocks_and_rewrites_leave_no_trace_of_the_cache(make_repo, tmp_path, monkeypatch, seed, folder):
    monkeypatch.setattr(commits, "RECENT", 6)
    monkeypatch.setattr(commits, "MAX_CHANGES", 7)
    monkeypatch.setattr(commits, "MAX_EXPLAINED", 4)
    repo, dice = make_repo(SHOP), random.Random(seed)

    def commit(name):
        (repo.path / f"shop/{name}.py").write_text(f"class Part{name}: ...\n")
        repo.git("add", "--all")
        message = f"Add part {name}\n\nBecause a lookup is slow, we chose a table instead of a search."
        dated(repo, 1_700_000_000 + dice.randrange(3), "commit", "--message", message)

    for name in "abc":
        commit(name)
    for step, action in enumerate(dice.sample(["commit", "merge", "merge", "rewrite"] * 2, 8)):
        if action == "merge":
            repo.git("checkout", "-B", "side", "HEAD~2")
            commit(f"s{step}")
            commit(f"t{step}")
            repo.git("checkout", "main")
            dated(repo, 1_700_000_002, "merge", "side", "--message", "Merge branch side")
        else:
            repo.git("reset", "--hard", "HEAD~1" if action == "rewrite" else "HEAD")
            commit(f"m{step}")
        assert surveyed_with(repo, folder, tmp_path / "cache") == surveyed_with(repo, folder)


def test_a_new_release_takes_the_place_of_the_cached_one(make_repo, tmp_path):
    old = "## 1.0.0\n\n- Baskets have prices\n"
    repo = make_repo(SHOP | {"CHANGELOG.md": old})
    assert "“1.0.0”" in surveyed_with(repo, cache=tmp_path / "cache").pages[4].markdown
    repo.commit({"CHANGELOG.md": f"## 1.1.0\n\n- Baskets can be shared\n\n{old}"}, "Release 1.1.0")
    page = surveyed_with(repo, cache=tmp_path / "cache").pages[4].markdown
    assert "## Latest release\n\n“1.1.0” `CHANGELOG.md:1`" in page
    assert "1.0.0" not in page
