import pytest

from tests.explorer.repos import SHOP


@pytest.fixture
def page_of(make_repo, pages_of):
    return lambda files: pages_of(make_repo(SHOP | files))["conventions"]


@pytest.mark.parametrize(
    ("path", "source", "tool"),
    [
        ("pyproject.toml", "[project]\nname = 'shop'\n[tool.ruff.lint]\nselect = ['E']\n", "ruff"),
        ("pyproject.toml", "[project]\nname = 'shop'\n[[tool.mypy.overrides]]  # stubs\nmodule = 'a'\n", "mypy"),
        ("package.json", '{\n  "name": "shop",\n  "prettier": {"semi": false}\n}', "prettier"),
        ("Cargo.toml", "[workspace.lints.clippy]\nall = 'deny'\n", "clippy"),
        ("build.gradle.kts", 'plugins {\n  id("org.jlleitschuh.gradle.ktlint")\n}\n', "ktlint"),
        ("config/detekt/detekt.yml", "style: {}\n", "detekt"),
        ("phpstan.neon.dist", "parameters:\n", "PHPStan"),
        (".swiftlint.yml", "line_length: 99\n", "SwiftLint"),
    ],
)
def test_a_linter_is_found_wherever_it_is_set_up(page_of, path, source, tool):
    assert f"- **{tool}**" in page_of({path: source})


def test_the_page_opens_with_the_commands(page_of):
    assert "Test: `make test`." in page_of({"Makefile": "test:\n\tpytest\n"})[:280]


def test_a_command_in_ci_may_be_quoted_and_commented(page_of):
    assert "`pytest -q` (in CI)" in page_of({".github/workflows/ci.yml": 'steps:\n  - run: "pytest -q"  # all\n'})


def test_only_a_case_that_is_unusual_for_the_language_is_a_habit(page_of):
    source = "".join(f"class Box{name}: ...\ndef pack{name}(): ...\n" for name in ("Big", "Small", "Flat", "Tall"))
    page = page_of({"shop/boxes.py": source})
    assert "functions are camelCase" in page
    assert "PascalCase" not in page


def test_code_that_is_not_parsed_is_named_and_nothing_is_denied(make_repo, pages_of):
    page = pages_of(make_repo({"lib/shop.ex": "defmodule Shop do\nend\n"}))["conventions"]
    assert "Code in Elixir is not parsed" in page
    assert "No " not in page
