"""What every command gets from being a management command."""

import json
import sqlite3

import pytest
from django import db
from django.core.management import call_command

from dashboard import cli
from dashboard.problems import explain

RELEASED = {"serve", "explore", "seed", "page", "export", "import", "sync", "search", "status", "worker", "user"}


@pytest.fixture
def main(monkeypatch):
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    return lambda *argv: cli.main(list(argv))


def test_the_overview_lists_our_commands_and_none_of_djangos(main, capsys):
    assert main("--help") == 0
    assert RELEASED <= set(cli.commands()) <= set(capsys.readouterr().out.split())
    assert main("flush") == 2
    assert "invalid choice: 'flush'" in capsys.readouterr().err


@pytest.mark.parametrize("name", cli.commands())
def test_a_commands_help_names_the_program_and_hides_djangos_flags(main, capsys, name):
    assert main(name, "--help") == 0
    shown = capsys.readouterr().out
    assert shown.startswith(f"usage: hindsight-dashboard {name} ")
    assert "--api-url" in shown
    assert "--pythonpath" not in shown


def test_a_flag_may_stand_anywhere_and_an_error_is_a_sentence_and_json(transactional_db, main, capsys):
    assert main("--api-url", "http://127.0.0.1:1", "search", "two", "--limit", "0", "words", "--json") == 1
    out, err = capsys.readouterr()
    assert json.loads(out) == {"status": "failed", "error": "--limit must be between 1 and 1000, not 0."}
    assert err == "hindsight-dashboard: --limit must be between 1 and 1000, not 0.\n"


def test_django_can_call_a_command_too(transactional_db, django_user_model, capsys):
    django_user_model.objects.create_superuser("lead")
    call_command("user", "list")
    assert "lead" in capsys.readouterr().out


def test_a_full_disk_is_told_by_the_drivers_code(tmp_path):
    database = sqlite3.connect(tmp_path / "small.sqlite3")
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.OperationalError) as full:
        database.execute("CREATE TABLE rows (text)")
    database.close()
    error = db.OperationalError("in any language")
    error.__cause__ = full.value
    assert "is full" in explain(error)
