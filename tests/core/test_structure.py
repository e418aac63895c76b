from django.core.management import call_command
from importlinter.cli import lint_imports


def test_imports_keep_to_the_contracts_in_pyproject(monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)
    assert lint_imports(no_cache=True) == 0


def test_every_change_to_a_model_has_its_migration(db, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out
