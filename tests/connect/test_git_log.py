"""The git log that the dashboard stores under the unified plugin's id."""

import pytest

from dashboard.repos.connect import git_log
from tests.connect.unified import Unified
from tests.explorer.repos import Repo

CONFIG = "home/.hindsight/coding-agent.json"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {"a.py": ""}, "Begin")


@pytest.fixture
def store(computer, connection, hindsight, bank, repo):
    """Returns the document afterwards, if there is one."""
    hindsight.api("PUT", bank, json={})

    def store(exclude=(), folder=repo.path, **options):
        git_log.store(connection, bank, folder, repo.head, exclude, **options)
        ids = [each.id for each in hindsight.client.documents.all(bank)]
        assert ids in ([], ["gitlog:shop"])
        return hindsight.client.documents.get(bank, ids[0]) if ids else None

    return store


def subjects(document):
    return [entry.splitlines()[1] for entry in document.text.split("\n\n---\n\n")]


def test_a_commit_costs_a_chunk_and_a_force_push_leaves_no_old_message(store, repo, hindsight, bank):
    def chunks():
        return {memory.id: memory for memory in hindsight.client.memories.all(bank)}

    for number in range(24):
        repo.commit({}, f"Step {number}\n\n" + f"It moves helper {number} into its module. " * 14)
    store()
    before = chunks()
    repo.commit({}, "Leak the plan")

    document = store()

    tags = {"source:git", "source:git-log", f"gitlog-head:{repo.head}"}
    assert len(before) >= 5 and len(chunks().keys() - before.keys()) == 1
    assert set(document.tags) == tags == {tag for memory in chunks().values() for tag in memory.tags}
    assert store().updated_at == document.updated_at

    repo.git("reset", "--hard", "HEAD~9")
    repo.commit({}, "Start over")
    assert subjects(store())[-2:] == ["Step 15", "Start over"]
    assert not [each for each in chunks().values() if "Leak" in each.text or "helper 16" in each.text]


def test_the_window_keeps_its_start_until_it_reaches_the_seed_limit(store, repo, computer):
    computer.write(CONFIG, {"seedLimit": 6})
    windows = []
    for number in range(1, 9):
        repo.commit({}, str(number))
        if number >= 5:
            windows.append(" ".join(subjects(store())))
    assert windows == ["Begin 1 2 3 4 5", "2 3 4 5 6", "2 3 4 5 6 7", "4 5 6 7 8"]


def test_merged_commits_go_at_the_end(store, repo):
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"b.py": ""}, "Aside")
    repo.git("checkout", "-q", "main")
    repo.commit({"c.py": ""}, "Ahead")
    store()
    repo.git("merge", "--no-edit", "side")
    assert subjects(store()) == ["Begin", "Ahead", "Aside"]


def test_new_exclusions_take_messages_out(store, repo):
    repo.commit({"private/plan.md": "x"}, "Plan the takeover")
    assert subjects(store()) == ["Begin", "Plan the takeover"]
    assert subjects(store(["private/"], force=True)) == ["Begin"]
    assert store(["private/", "a.py"], force=True) is None


def test_a_bare_clone_is_stored_under_the_repos_name(store, repo):
    repo.git("clone", "--quiet", "--bare", ".", bare := repo.path / "clones/0123/shop.git")
    assert subjects(store(folder=bare)) == ["Begin"]


def test_git_ingest_none_switches_it_off(store, computer):
    computer.write(CONFIG, {"gitIngest": "none"})
    assert store(force=True) is None


def test_a_server_with_a_model_gets_none(computer, connect, hindsight_llm, bank, repo):
    hindsight_llm.api("PUT", bank, json={})
    git_log.store(connect(hindsight_llm), bank, repo.path, repo.head, (), force=True)
    assert list(hindsight_llm.client.documents.all(bank)) == []


def test_a_later_plugin_keeps_the_log_once_it_has_written_it(store, repo, computer, hindsight, bank):
    Unified(computer, "0.8.5")
    computer.write(CONFIG, {"retainExtractionMode": "chunks"})
    assert subjects(store()) == ["Begin"]
    hindsight.retain(bank, "The plugin's own.", document_id="gitlog:shop", tags=["source:git-log"])
    hindsight.settle(bank)
    repo.commit({}, "Go on")

    assert store().text == "The plugin's own."
    computer.write(CONFIG, {"retainExtractionMode": "chunks", "autoSeed": False})
    assert subjects(store()) == ["Begin", "Go on"]
