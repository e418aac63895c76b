import json
import signal

from pages.standard_pages import STANDARD_PAGES
from tests.explorer import agents
from tests.explorer.repos import SHOP, Repo
from tests.explorer.scripted import Reply
from tests.support.waiting import eventually


def test_a_dry_run_needs_no_server_and_prints_only_json(program, shop):
    done = program.run("explore", shop, "--dry-run", "--json")

    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert (result["status"], result["bank"], result["spend"]["usd"]) == ("done", "coding-agent::shop", 0)
    assert [page["name"] for page in result["pages"]] == [*(topic.name for topic in STANDARD_PAGES), "File guide"]
    assert all(page["markdown"] for page in result["pages"])
    assert result["coverage"]["files_total"] == len(SHOP)
    assert not (program.data / "embedded").exists()


def test_a_reviewed_dry_run_is_published_to_the_bank_that_the_plugin_is_set_to(
    program, hindsight, shop, bank, published
):
    (program.home / ".hindsight").mkdir()
    (program.home / ".hindsight/coding-agent.json").write_text(json.dumps({"mapPathToBank": {str(shop): bank}}))
    reviewed = program.use(hindsight).run("explore", shop.path / "shop", "--dry-run", "--max-facts", 2)
    assert "# Core concepts" in reviewed.stdout and "explore --publish 1" in reviewed.stderr

    done = program.run("explore", "--publish", 1)

    assert done.returncode == 0, done.stderr
    assert done.stdout.count("created") == len(published()) == 6
    assert "] Publishing 6 pages\n" in done.stderr
    assert f"Read the wiki: http://localhost:8000/banks/{bank}/\nStart the dashboard" in done.stderr
    assert done.stderr.endswith(" connect claude-code\n")

    site = program.serve().url
    again = program.run("explore", shop, "--json")
    assert json.loads(again.stdout)["published"] and f"Read the wiki: {site}/banks/{bank}/\nThen" in again.stderr


def test_an_old_dry_run_is_not_published_over_newer_pages(program, hindsight, shop, bank):
    program.use(hindsight).run("explore", shop, "--bank", bank, "--dry-run")
    assert "--exclude would change nothing" in program.run("explore", "--publish", 1, "--exclude", "shop/").stderr
    head = shop.commit({"shop/tax.py": "RATE = 19\n"})
    program.run("explore", shop, "--bank", bank, "--max-facts", 0)

    done = program.run("explore", "--publish", 1)

    assert (done.returncode, done.stdout) == (1, "")
    assert f"since been written from commit {head[:8]}" in done.stderr


def test_bad_input_fails_with_its_cause(program, shop):
    for arguments, cause in [
        ((shop.path / "missing",), "does not exist"),
        ((shop, "--max-usd", "nan"), "--max-usd"),
        ((shop, "--bank", "a/b"), "unreachable"),
    ]:
        done = program.run("explore", *arguments, "--dry-run", "--json")
        assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "failed")
        assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_run_that_cannot_exist_is_not_published(program):
    done = program.run("explore", "--publish", 10**30)
    assert done.returncode == 1 and "no unpublished run" in done.stderr


def test_a_runner_that_is_not_installed_fails_the_run_and_the_static_pages_stand(program, shop):
    program.env["PATH"] = agents.without_agents(program.home / "bin")
    done = program.run("explore", shop, "--runner", "codex", "--dry-run", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], len(result["pages"])) == (1, "failed", 6)
    assert "“codex” is not on" in result["error"]


def test_several_repos_under_a_cap_on_files_name_what_was_not_read(program, shop, tmp_path):
    many = {f"pkg{n % 4}/module{n}.py": "x = 1\n" for n in range(200)}
    many |= {f"pkg{n}/pyproject.toml": f'[project]\nname = "package-{n}"\n' for n in range(4)}
    crowded = Repo(tmp_path / "crowded", many | {"data.py": "#" * 5_000_000})

    done = program.run("explore", shop, crowded, "--max-files", 20, "--dry-run", "--json")

    whole = json.loads(done.stdout)
    small, large = whole["explorations"]
    assert (done.returncode, whole["status"], small["status"], large["cap"]) == (0, "capped", "done", "files")
    assert sum(gap["files"] for gap in large["coverage"]["not_read"]) == 205 - 20
    assert all(f"package-{n}" in large["pages"][0]["markdown"] for n in range(4))


def test_one_repo_never_runs_twice_at_once_even_from_another_worktree(program, scripted, shop, tmp_path):
    shop.git("worktree", "add", "--quiet", tmp_path / "worktree")
    program.env |= agents.environment("api", scripted.url, program.home)
    scripted.play(Reply(hang=True))
    first = program.start("explore", shop, "--runner", "api", "--dry-run")
    eventually(lambda: scripted.requests)

    second = program.run("explore", tmp_path / "worktree", "--dry-run")

    assert second.returncode == 1 and "already running" in second.stderr
    first.send_signal(signal.SIGTERM)
    assert first.wait(60) == 130
    assert program.run("explore", tmp_path / "worktree", "--dry-run").returncode == 0
