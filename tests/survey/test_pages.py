import re

import mmdr
from hypothesis import given
from hypothesis import strategies as st

from dashboard.git.snapshot import Limits, Reason
from explorer.citations import syntax
from explorer.survey.pages import diagram
from pages.standard_pages import STANDARD_PAGES
from tests.explorer.repos import SHOP


def workspace(packages, files):
    tree = {"package.json": '{"workspaces": ["packages/*"]}'}
    for package in range(packages):
        tree[f"packages/p{package}/package.json"] = f'{{"name": "@shop/p{package}"}}'
        for file in range(files):
            tree[f"packages/p{package}/src/f{file}.js"] = f"export class C{package}x{file} {{}}\n"
    return tree


def test_the_five_pages_have_the_plugins_names_and_every_fact_is_cited(make_repo, surveyed):
    result = surveyed(make_repo(SHOP))
    assert [(page.name, page.tag, page.folder) for page in result.pages[:5]] == [
        (one.name, one.tag, "") for one in STANDARD_PAGES
    ]
    facts = [fact for document in result.documents for fact in document.facts]
    assert len(facts) > 5
    assert [fact.text for fact in facts if not syntax.find_all(fact.text)] == []
    assert sum(len(document.facts) for document in result.capped(3)) == 3


def test_the_component_map_quotes_purposes_and_draws_what_uses_what(make_repo, pages_of):
    readme = "# Shop\n\n[![CI](https://ci.example/a.svg)](https://ci.example)\n\nPlease sponsor our work today.\n\n"
    manifest = SHOP["pyproject.toml"] + '[project.scripts]\nshop = "shop.orders:book"\n'
    files = {"README.md": f"{readme}**Shop** is a [till](https://a.example) for markets.\n", "pyproject.toml": manifest}
    page = pages_of(make_repo(SHOP | files))["components"]
    assert "> “Shop is a till for markets.” `README.md:7`" in page
    assert "### money\n\n“Amounts of money.” `shop/money.py:1`" in page
    assert "The command `shop` runs `shop.orders:book` (`pyproject.toml:5`)" in page
    assert "**Uses:** `money` (as in `shop/orders.py:3`)" in page
    assert "orders" in mmdr.render(re.search(r"(?s)```mermaid\n(.*?)```", page)[1]).svg()


def test_a_repo_with_nothing_to_go_on_says_so_in_each_section(make_repo, pages_of):
    pages = pages_of(make_repo({"notes.txt": "hello\n"}))
    assert "No README or manifest says what this repo is for" in pages["components"]
    assert "No type or function was found" in pages["concepts"]
    assert "keeps no changelog" in pages["initiatives"]
    for page in pages.values():
        assert not re.search(r"(?m)^## .*\n*(?:^## |\Z)", page)


def test_a_commit_without_files_and_empty_files_are_surveyed(make_repo, surveyed):
    repo = make_repo()
    repo.commit({})
    assert len(surveyed(repo).pages) == 5
    names = ["README.md", "a/go.mod", "CMakeLists.txt", "b/x.py", "tests/test_x.py", ".editorconfig", "CHANGELOG.md"]
    repo.commit(dict.fromkeys(names, ""))
    assert len(surveyed(repo).pages) == 5


def test_conventions_come_from_runners_guides_ci_code_and_commits(make_repo, pages_of):
    repo = make_repo(
        {
            **SHOP,
            "Makefile": "lint:\n\truff check .\n",
            "CONTRIBUTING.md": "# Working here\n\n```sh\n$ uv sync  # once\n```\n\n"
            "- Every fix must come with a test.\n",
            ".github/workflows/ci.yml": "steps:\n  - run: pytest -q\n",
            "ruff.toml": "line-length = 99\n",
            "tests/test_money.py": "import pytest\n\ndef test_total(): ...\n",
            "shop/errors.py": "class ShopError(Exception): ...\n\ndef fail_now():\n    raise ShopError\n",
        }
    )
    for number in range(5):
        repo.commit({}, f"fix(money): step {number}")
    page = pages_of(repo)["conventions"]
    for expected in (
        "`uv sync` `CONTRIBUTING.md:4`",
        "`pytest -q` (in CI) `.github/workflows/ci.yml:2`",
        "`make lint` runs `ruff check .` `Makefile:1`",
        "“Every fix must come with a test.” `CONTRIBUTING.md:7`",
        "`line-length = 99` `ruff.toml:1`",
        "Tests use pytest",
        "raises `ShopError` (1 time, as at `shop/errors.py:4`)",
        "5 of the last 6 subjects follow Conventional Commits",
    ):
        assert expected in page


def test_commits_that_leave_the_code_alone_change_no_page_of_a_long_history(make_repo, pages_of):
    repo = make_repo(SHOP)
    for number in range(55):
        subject = f"fix(money): round step {number} of the sum" if number % 5 else f"Round step {number}"
        repo.commit({"shop/steps.py": f"STEP = {number}\n"}, subject)
    before = pages_of(repo)
    assert "About 80% of the last 50 subjects follow Conventional Commits, `type" in before["conventions"]
    repo.commit({"notes.txt": "A note.\n"}, "docs: add a note")
    assert pages_of(repo) == before


def test_initiatives_give_the_unreleased_changelog_themes_and_new_code(make_repo, pages_of):
    log = "# Changes\n\n## [Unreleased]\n\n### Added\n\n- Gift cards at the till\n\n## 1.0.0\n\n- The first release\n"
    repo = make_repo({**SHOP, "CHANGELOG.md": log})
    for number, subject in enumerate(["Add gift cards", "Let gift cards expire", "Fix rounding of gift cards"]):
        repo.commit({"shop/gifts.py": f'class Card:\n    """Holds credit."""\n# {number}\n'}, subject)
    unreleased, _, rest = pages_of(repo)["initiatives"].partition("## Running themes")
    assert "Added: “Gift cards at the till” `CHANGELOG.md:7`" in unreleased
    assert "**“gift cards”**, in 3 commits" in rest
    assert "`Card` (`shop/gifts.py:1`): “Holds credit.”" in rest
    assert "“The first release”" in rest.partition("## Latest release")[2]


def test_a_large_repo_gets_a_linked_sub_page_for_each_major_component(make_repo, surveyed):
    pages = surveyed(make_repo(workspace(3, 50))).pages
    names = [page.name for page in pages if page.folder == "Components"]
    assert names == [f"shop p{n} component" for n in range(3)]
    assert all(f"*“{name}”*" in pages[0].markdown for name in names)
    assert len({page.key for page in pages}) == len(pages)


def test_under_a_small_cap_every_package_and_whatever_was_not_read_is_named(make_repo, surveyed):
    repo = make_repo({**workspace(50, 100), "huge.js": "let a\n" * 900_000})
    result = surveyed(repo, limits=Limits(max_files=80))
    page = result.pages[0].markdown
    assert all(re.search(rf"@shop/p{number}\b", page) for number in range(50))
    assert result.coverage.files_included == 80
    assert {gap.reason: gap.files for gap in result.coverage.not_read} == {Reason.TOO_LARGE: 1, Reason.FILE_CAP: 4971}
    assert "`huge.js`" in page
    assert "4,971 files" in page


def test_secrets_and_excluded_paths_reach_no_page_or_fact(make_repo, surveyed):
    key = "ghp_" + "a1B2" * 9
    files = {
        "shop/api.py": f'def call(token="{key}"):\n    """Uses {key} to log in."""\n',
        "merger/plan.py": "class Takeover: ...\n",
        ".env": "NAME=Takeover\n",
    }
    repo = make_repo(SHOP | files, f"Add the API\n\nWe use {key} because the old token expired last week.")
    repo.commit(
        {"merger/plan.py": "class Takeover: pass\n"}, "Plan the Takeover\n\nBecause we would rather buy than build it."
    )
    everything = repr(surveyed(repo, exclude=["merger"]).pages) + repr(surveyed(repo, exclude=["merger"]).documents)
    assert "[masked]" in everything
    assert [word for word in (key, "Takeover", "merger") if word in everything] == []


NAMES = st.sampled_from([*(f"part{number}" for number in range(20)), 'a"]-->x', "end"])


@given(st.dictionaries(st.tuples(NAMES, NAMES).filter(lambda pair: pair[0] != pair[1]), st.integers(1, 50), min_size=1))
def test_a_diagram_stays_small_and_shows_only_real_ties(arrows):
    source = diagram.flowchart(sorted({name for pair in arrows for name in pair}), arrows)
    labels = dict(re.findall(r'(?m)^    (n\d+)\["([^"]*)"\]$', source))
    drawn = [(labels[tail], labels[head]) for tail, head in re.findall(r"(?m)^    (n\d+) --> (n\d+)$", source)]
    assert len(labels) <= diagram.MAX_BOXES
    assert len(drawn) <= diagram.MAX_ARROWS
    assert all(pair in arrows for pair in drawn if not any(name.startswith("a ") for name in pair))


def test_an_application_is_mapped_without_its_migrations_or_ties_that_never_run(make_repo, pages_of):
    files = {
        "api/pyproject.toml": '[project]\nname = "app"\ndependencies = ["emails"]\n',
        "api/app/main.py": "import typing\n\nif typing.TYPE_CHECKING:\n    from worker.jobs import Job\n",
        "api/app/migrations/0001_start.py": "class Migration: ...\n",
        "emails/package.json": '{"name": "emails"}',
        "emails/welcome.js": "export function welcome(name) {}\n",
        "worker/jobs.py": "class Job(Model):\n    due = Date()\n",
        "requirements.txt": "# pinned\ncelery==5.5\n-e .\n",
    }
    pages = pages_of(make_repo(files))
    assert "A program starts at `api/app/main.py:1`" in pages["components"]
    assert "`class Job(Model)` (`worker/jobs.py:1`), with `due`" in pages["components"]
    assert "`celery` `requirements.txt:2`" in pages["components"]
    assert "**Uses:**" not in pages["components"]
    assert "Migration" not in pages["concepts"]
