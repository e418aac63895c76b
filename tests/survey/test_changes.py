"""What history knows: companions, owners, recipes, and the page that shows them."""

import string
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.survey import languages
from explorer.survey.code.roles import Role, RoleClassifier
from explorer.survey.history import recipes
from explorer.survey.history.commits import History, RecentCommit
from explorer.survey.history.companions import Companions
from explorer.survey.history.files import FileHistory
from explorer.survey.history.owners import CodeOwners, authors
from explorer.survey.history.recipes import Spot
from tests.explorer.repos import Repo


def commit(number, paths=(), subject="Work", author="Ada"):
    return RecentCommit(f"{number:08x}", number, author, subject, paths, False, False, False, len(paths))


def inventory_of(paths, text=""):
    roles = {path: RoleClassifier(paths).of(path) for path in paths}
    spoken = {path: found for path in paths if (found := languages.language_of(path))}
    sources = [path for path in spoken if roles[path] is Role.PRODUCT]
    return SimpleNamespace(roles=roles, languages=spoken, sources=sources, top="", from_top=str, text=lambda path: text)


def history_of(commits, paths=()):
    inventory = inventory_of(sorted({*paths, *(path for one in commits for path in one.paths)}))
    return inventory, FileHistory(History(changes=commits), inventory.roles)


def companions(*changes, paths=()):
    return Companions(*history_of([commit(at, touched) for at, touched in enumerate(changes)], paths))


def test_a_companion_is_in_half_of_a_files_commits_and_at_least_three():
    found = companions(*[["a.py", "b.py"]] * 3, *[["a.py", "c.py"]] * 2, *[["b.py"]] * 4, *[["z.py"]] * 30)
    assert (found.files("a.py"), found.files("b.py"), found.files("c.py")) == (["b.py"], [], [])


def test_a_file_that_changes_with_everything_is_no_companion():
    assert companions(*[["a.py", "NEWS"]] * 3, *[["b.py", "NEWS"]] * 20).files("a.py") == []


@pytest.mark.parametrize(
    ("source", "test"),
    [
        ("shop/_cart.py", "tests/test_cart.py"),
        ("src/cart.service.ts", "src/cart.service.spec.ts"),
        ("src/cart/index.ts", "test/cart.test.ts"),
        ("store/cart.go", "store/cart_test.go"),
        ("src/main/java/shop/Cart.java", "src/test/java/shop/CartTests.java"),
        ("app/models/cart.rb", "spec/models/cart_spec.rb"),
    ],
)
def test_a_test_goes_with_the_file_that_it_is_named_after(source, test):
    assert companions(paths=[source, test]).tests(source) == [test]


def test_of_two_files_with_a_tests_name_the_nearer_gets_it_and_in_a_tie_neither():
    found = companions(paths=["api/cart.py", "db/cart.py", "tests/api/test_cart.py", "tests/test_cart.py"])
    assert (found.tests("api/cart.py"), found.tests("db/cart.py")) == (["tests/api/test_cart.py"], [])


def test_a_test_that_changes_with_a_file_goes_with_it_but_a_fixture_does_not():
    assert companions(*[["a.py", "tests/test_b.py", "tests/conftest.py"]] * 3).tests("a.py") == ["tests/test_b.py"]


def owners_of(text, path, place=".github/CODEOWNERS"):
    return [owner for rule in CodeOwners(inventory_of([place], text)).of(path) for owner in rule.owners]


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("* @all\n*.py @py # snakes", "a/b.py", ["@py"]),
        ("*.py @py\n* @all", "a/b.py", ["@all"]),
        ("* @all\n/a/", "a/b.py", []),
        ("* @all\n/a/ ada@example.com", "a/b.py", []),
        ("a/ ada@example.com @org/team", "x/a/b.py", ["@org/team"]),
        ("docs/* @docs", "docs/a.md", ["@docs"]),
        ("docs/* @docs", "docs/deep/a.md", []),
        ("a/b.py @ada", "x/a/b.py", []),
        ("/A/ @ada", "a/b.py", []),
        ("my\\ files/ @ada", "my files/b.py", ["@ada"]),
        ("* @all\n!*.py @ada", "b.py", ["@all"]),
    ],
)
def test_on_github_the_last_line_that_matches_wins(text, path, expected):
    assert owners_of(text, path) == expected


def test_on_gitlab_each_section_has_a_winner_with_defaults_and_exclusions():
    text = "* @all\n^[Back end][2] @back\na/b.py\n[Docs]\n* @docs\n!*.py\n"
    assert owners_of(text, "x/a/b.py", ".gitlab/CODEOWNERS") == ["@all", "@back"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*string.punctuation, " ", "\n", "* ", "a", "@ada", "ada@example.com"])).map("".join))
def test_whatever_codeowners_holds_no_owner_is_an_address(text):
    for place in ("CODEOWNERS", ".gitlab/CODEOWNERS"):
        assert all(owner[0] == "@" and "@" not in owner.lstrip("@") for owner in owners_of(text, "a/a.py", place))


def test_authors_are_neither_addresses_nor_machines_nor_passers_by():
    names = ["Zoe", "Ada Abbot", "ada@example.com", "Weblate", "release_bot"] * 3 + ["Eve"]
    assert [one.author for one in authors(commit(at, author=name) for at, name in enumerate(names))] == [
        "Ada Abbot",
        "Zoe",
    ]


def recipes_of(commits, routes=()):
    inventory, history = history_of(commits)
    declaring = {recipes.ROUTE: routes, recipes.SETTING: (), recipes.COMMAND: (), recipes.JOB: ()}
    return {recipe.thing: recipe.spots for recipe in recipes.recipes(history.changes, inventory, declaring)}


def test_adding_a_route_takes_both_the_subject_and_a_file_with_routes():
    commits = [commit(at, ["urls.py", f"views/v{at}.py"], f"feat(api): add an endpoint for v{at}") for at in range(3)]
    assert recipes_of(commits, ["urls.py"]) == {"a route": [Spot("urls.py", True), Spot("views/", True)]}
    assert recipes_of(commits) == {}


def test_a_commit_that_brings_a_migration_counts_whatever_its_subject():
    commits = [commit(at, ["models.py", f"migrations/000{at}_more.py"], f"Work {at}") for at in range(3)]
    assert recipes_of(commits) == {"a column or migration": [Spot("migrations/", True), Spot("models.py", True)]}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("changes") / "shop", {"CODEOWNERS": "* @shop/core ada@example.com\n"})
    for at in range(20):
        files = {"shop/cart.py": f"A = {at}\n", "tests/test_cart.py": f"A = {at}\n"}
        if at % 5 == 0:
            files = {f"shop/middleware/m{at}.py": "A = 1\n", "shop/chain.py": f"A = {at}\n"}
        repo.commit(files, "Change the cart" if at % 5 else f"Add m{at} middleware")
    return repo


def test_the_page_shows_a_kind_of_change_that_the_subjects_name(shop, pages_of):
    page = pages_of(shop)["changes"]
    assert page.startswith("Where to change things in shop, going by its commits: how to add a middleware;")
    assert "- Most such commits change `shop/chain.py` and a file under `shop/middleware/`." in page
    assert "- One to copy from: “Add m15 middleware”" in page
    assert "| `tests/test_cart.py` |" in page
    assert "| `@shop/core` for `*` `CODEOWNERS:1` | Test `" in page
    assert "example.com" not in page


def test_without_people_the_page_names_no_author_or_team(shop, pages_of):
    page = pages_of(shop, people=False)["changes"]
    assert "@" not in page
    assert "| Test `" not in page
    assert "knows" not in page


def test_a_short_history_gives_no_page(make_repo, pages_of):
    assert "changes" not in pages_of(make_repo({"shop/cart.py": "A = 1\n", "tests/test_cart.py": "A = 1\n"}))
