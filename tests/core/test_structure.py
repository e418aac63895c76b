import ast
from pathlib import Path

from django.core.management import call_command

CHECKOUT = Path(__file__).parents[2]


def importers(package, of):
    """The files of a package that import the top-level module `of`."""

    def names(node):
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names]
        return [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []

    return {
        str(file.relative_to(CHECKOUT))
        for file in (CHECKOUT / package).rglob("*.py")
        if any(name.partition(".")[0] == of for node in ast.walk(ast.parse(file.read_text())) for name in names(node))
    }


def test_imports_run_from_explorer_to_pages_to_dashboard():
    assert (
        importers("dashboard", "pages") | importers("dashboard", "explorer") | importers("pages", "explorer") == set()
    )


def test_only_the_client_imports_httpx_and_it_knows_no_django():
    everywhere = importers("dashboard", "httpx") | importers("pages", "httpx") | importers("explorer", "httpx")
    assert everywhere == importers("dashboard/hindsight", "httpx")
    assert importers("dashboard/hindsight", "django") == set()


def test_every_change_to_a_model_has_its_migration(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out
