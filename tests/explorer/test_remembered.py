"""A repo keeps its options from run to run, on every way in."""

import json

import pytest
from playwright.sync_api import expect

from dashboard.jobs import queue
from dashboard.problems import Problem
from explorer.git import sources
from explorer.models import AllowlistEntry, Exploration, Placement
from explorer.runs import remembered
from explorer.runs.options import Options
from tests.explorer.repos import SHOP, Repo
from tests.support.browser import assert_accessible

PRIVATE = {"private/payroll.py": '"""Salaries."""\n\n\nclass Payroll:\n    """Pays the staff in secret."""\n'}
PACKAGES = {
    f"{top}/{name}/pyproject.toml": f'[project]\nname = "{top}-{name}"\n'
    for top, name in [("apps", "api"), ("apps", "web"), ("libs", "api")]
}


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def shop(shop):
    shop.commit(PRIVATE | PACKAGES)
    shop.git("branch", "stable")
    return shop


@pytest.fixture
def ask(client, connection):
    """Posts the form and cancels the run, which leaves its options to look at."""

    def ask(repo, url="/explore/", **fields):
        before = Exploration.objects.count()
        answer = client.post(url, {"repo": repo, **fields})
        assert answer.status_code == 302, answer.context and answer.context["form"].errors
        runs = list(Exploration.objects.select_related("job").order_by("pk")[before:])
        for run in runs:
            queue.cancel(run.job)
        return runs if len(runs) > 1 else runs[0]

    return ask


def again(ask, run):
    return ask("", f"/explore/runs/{run.pk}/again/")


def test_the_command_remembers_says_so_and_forgets_only_when_told(program, hindsight, shop, bank, published, tmp_path):
    program.use(hindsight)
    flags = ("--exclude", "private/", "--max-facts", 0, "--ref", "stable", "--no-follow")
    assert "not followed (--no-follow)" in program.run("explore", shop, "--bank", bank, *flags).stderr

    done = program.run("explore", shop, "--exclude", "*.md", "--follow", "--json")

    result = json.loads(done.stdout)
    assert [result[name] for name in ("bank", "ref", "path", "follow")] == [bank, "stable", "", True]
    assert f"Remembered for shop: --bank {bank} --exclude private/ --ref stable --max-facts 0\n" in done.stderr
    assert "The branch stable is followed while the dashboard runs" in done.stderr
    assert not any("Payroll" in page.body for page in published().values())
    assert "Payroll" in program.run("explore", shop, "--clear-excludes", "--dry-run").stdout
    written = program.run("explore", shop, "--write", tmp_path / "wiki")
    assert "--exclude private/ --exclude '*.md'" in written.stderr
    assert not any("Payroll" in file.read_text() for file in (tmp_path / "wiki").iterdir())

    shop.git("checkout", "--quiet", "--detach")
    assert "HEAD is detached" in program.run("explore", shop, "--clear-excludes", "--ref", "HEAD").stderr
    assert any("Payroll" in page.body for page in published().values())


def test_write_calls_no_server_and_flags_that_make_no_sense_together_are_refused(program, proxy, shop, tmp_path):
    wiki = tmp_path / "wiki"
    program.env["DASHBOARD_PROBE_URLS"] = proxy.url
    for arguments, cause in [
        (("--check",), "needs --write"),
        ((shop, "--write", wiki), "one repo"),
        (("--write", wiki, "--runner", "api"), "uses no model"),
        (("--write", wiki, "--publish", 1, "--no-follow"), "--publish or --no-follow"),
    ]:
        done = program.run("explore", shop, *arguments)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    codes = [program.run("explore", shop, "--write", wiki, *more).returncode for more in (["--check"], [], ["--check"])]
    assert (codes, proxy.seen()) == ([1, 0, 0], [])


def test_only_what_cannot_spend_is_remembered_even_from_a_run_that_never_started(ask, shop):
    kept = {"max_usd": 0.5, "max_files": 40, "ref": "stable", "path": "apps/api", "follow_facts": 7}
    paid = {"runner": "api", "model": "big", "focus": "tax", "language": "Dutch", "fresh": "on"}
    ask(shop, bank="team", exclude="private/", follow="false", **kept, **paid)
    ask(shop, exclude="docs/", max_files=5, dry_run="on")

    run = ask(shop)

    assert (run.bank, run.path) == ("team", "apps/api")
    assert run.chosen == Options(exclude=("private/",), follow=False, **kept)
    inherited = Options(exclude=("private/",), follow=False, max_usd=0.5, max_files=40)
    assert ask(shop, path=".", dry_run="on").chosen.dump() == inherited.dump() | {"dry_run": True}
    assert ask(shop, bank="other").chosen.dump() == inherited.dump() | {"path": "apps/api"}


def test_the_released_form_with_its_prefilled_caps_wipes_nothing(ask, shop):
    ask(shop, exclude="private/", max_facts=3, max_usd=1)
    prefilled = {name: int(getattr(Options, name)) for name in remembered.CAPS}
    run = ask(shop, bank="", exclude="", **prefilled | {"max_files": 9})
    assert run.chosen == Options(exclude=("private/",), max_facts=3, max_usd=1, max_files=9)
    assert ask(shop, max_facts=500).chosen.max_facts == 500


def test_a_mistyped_ref_or_path_starts_nothing(client, ask, shop, tmp_path):
    for fields, cause in [
        ({"ref": "stabel"}, "no branch, tag or commit “stabel”"),
        ({"ref": "--all"}, "not the name of a branch"),
        ({"path": "aps"}, "no committed folder “aps”"),
        ({"path": "README.md"}, "is a file"),
        ({"path": "apps/../.."}, "cannot hold “..”"),
        ({"path": tmp_path}, "is not a folder in shop"),
        ({"follow": "maybe"}, "true or false"),
    ]:
        answer = client.post("/explore/", {"repo": shop, **fields}, headers={"Accept": "application/json"})
        assert (answer.status_code, cause in answer.json()["error"]) == (400, True), answer.text
    assert not Exploration.objects.exists()

    ask(shop, ref="stable")
    shop.git("branch", "-D", "stable")
    assert "remembered from an earlier run" in client.post("/explore/", {"repo": shop}).text
    assert ask(shop, ref="HEAD").chosen.ref == ""


def test_a_urls_ref_and_path_are_not_remembered_before_they_are_found(ask):
    AllowlistEntry.objects.create(kind="host", value="git.example")
    ask("https://git.example/team/shop", ref="stabel", path="aps", exclude="private/")
    assert ask("git@git.example:team/shop.git").chosen == Options(exclude=("private/",))


def test_a_folder_is_spelled_one_way(db, shop):
    source = sources.resolve(str(shop))
    spellings = ["./apps//api/", "/apps/api", "apps\\api", f"{shop}/apps/api", "~/code/shop/apps/api"]
    assert {source.subfolder(text) for text in spellings} == {"apps/api"}
    assert {source.subfolder(text) for text in (".", "./", str(shop))} == {""}
    with pytest.raises(Problem, match=r"\.git"):
        source.subfolder(".git/hooks")


def test_it_is_one_repo_from_a_worktree_a_clone_its_url_and_after_a_move(explore, shop, connection, bank, tmp_path):
    shop.git("remote", "add", "origin", "git@git.example:team/shop.git")
    explore(shop, exclude=("private/",), max_facts=0)
    shop.git("worktree", "add", "--quiet", "--detach", tmp_path / "feature")
    shop.git("clone", "--quiet", ".", tmp_path / "copy")
    url = "https://git.example/team/shop"

    def recalled(source, server=connection.key):
        memory = remembered.recall(
            server, source if isinstance(source, sources.RepoSource) else sources.resolve(source)
        )
        return memory.bank, memory.options.exclude

    ours = (bank, ("private/",))
    assert recalled(str(tmp_path / "feature")) == recalled(str(tmp_path / "copy")) == ours
    assert recalled(sources.RepoSource(url, "git.example/team/shop", "shop", url)) == ours
    assert recalled(str(Repo(tmp_path / "other/shop", {"a.py": ""}))) == ("", ())
    shop.git("remote", "remove", "origin")
    moved = str(shop.path.rename(tmp_path / "store"))
    assert recalled(moved) == recalled(moved, "another server") == ours
    Placement.objects.all().delete()
    assert recalled(moved) == ours


def test_packages_sit_side_by_side_each_with_its_own_options(explore, ask, shop, published, bank):
    explore(shop, path="apps/api", ref="stable", exclude=("a",), max_facts=0)
    explore(shop, path="libs/api", exclude=("b",), max_facts=0)
    explore(shop, path="apps/api", ref="stable", exclude=("a",), max_facts=0)

    assert list(Placement.objects.order_by("pk").values_list("path", "label", "at_top")) == [
        ("apps/api", "shop-api", True),
        ("libs/api", "shop-libs-api", False),
    ]
    pages = published()
    assert len(pages) == 10 and "only `libs/api/`" in pages["shop-libs-api/Component map"].body
    Placement.objects.filter(path="libs/api").update(options=Options(exclude=("b",), follow=False).dump())
    chosen = [ask(shop, path=path, dry_run="on") for path in ("", "libs/api", "apps/web")]
    assert [(run.bank, run.path, run.chosen.ref, run.chosen.exclude, run.chosen.follow) for run in chosen] == [
        (bank, "apps/api", "stable", ("a",), True),
        (bank, "libs/api", "", ("b",), False),
        (bank, "apps/web", "", ("a",), True),
    ]


def test_a_batch_shares_the_smallest_caps_and_neither_that_nor_resuming_shrinks_a_repos_own(ask, shop, tmp_path):
    other = Repo(tmp_path / "other", SHOP)
    ask(shop, exclude="private/", max_usd=4, max_tokens=1000)
    ask(other, exclude="docs/", max_usd=1, max_tokens=9000)

    runs = ask([shop, other], runner="api")
    resumed = again(ask, runs[0])

    def caps(run):
        return run.chosen.exclude, run.chosen.max_usd, run.chosen.max_tokens

    assert [caps(run) for run in runs] == [(("private/",), 1, 1000), (("docs/",), 1, 1000)]
    assert caps(resumed) == (("private/",), 0.5, 500)
    assert [caps(ask(repo)) for repo in (shop, other)] == [(("private/",), 4, 1000), (("docs/",), 1, 9000)]


def test_trying_an_older_run_again_keeps_what_was_changed_since(ask, shop):
    old = ask(shop, exclude="a\nb", max_facts=3)
    dry = ask(shop, exclude="c", dry_run="on")
    ask(shop, exclude="private/", drop_exclude="b", max_facts=9)

    assert again(ask, dry).chosen.exclude == ("a", "private/", "c")
    assert again(ask, old).chosen == Options(exclude=("a", "private/"), max_facts=9)


def test_explore_again_on_a_dry_run_starts_from_its_options(client, ask, run_jobs, shop):
    ask(shop, exclude="a\nb", ref="stable")
    tried = {"exclude": "private/", "drop_exclude": "b", "ref": "HEAD", "max_facts": 2, "follow": "false"}
    url = client.post("/explore/", {"repo": shop, "dry_run": "on", **tried}).url
    (job,) = run_jobs()
    assert f"from={job.pk}" in client.get(url).text

    form = client.get("/explore/", {"from": job.pk}).context["form"]

    run = ask(**{field.name: field.value() for field in form if field.value()})
    assert run.chosen == Options(exclude=("a", "private/"), max_facts=2, follow=False)


@pytest.mark.parametrize("javascript", [True, False])
def test_the_form_shows_what_is_remembered_and_an_exclusion_can_be_dropped(
    live_server, ask, new_page, shop, javascript
):
    ask(shop, bank="team", exclude="private/\n*.md", max_facts=3)
    page = new_page(java_script_enabled=javascript, viewport={"width": 390, "height": 800})
    page.goto(f"{live_server.url}/explore/")

    page.get_by_label("Path or git URL").fill(str(shop))
    if not javascript:
        page.get_by_role("button", name="Show what is remembered").click()

    expect(page.locator("#remembered")).to_contain_text("private/")
    expect(page.locator("#bank-hint")).to_contain_text("Left empty: team")
    expect(page.get_by_label("Bank", exact=True)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    if javascript:
        assert_accessible(page)
    page.get_by_label("Drop *.md").check()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    run = Exploration.objects.latest("pk")
    assert (run.bank, run.chosen) == ("team", Options(exclude=("private/",), max_facts=3))
