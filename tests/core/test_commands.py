"""What every command gets from being a management command."""

import json
import sqlite3

import pytest
from django import db
from django.core.management import call_command, load_command_class

from dashboard import cli
from dashboard.problems import explain
from tests.support import processes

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


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_the_overview_and_the_version_need_no_settings_and_write_nothing(tmp_path, flag):
    env = processes.environment(tmp_path, DASHBOARD_THREADS="x", DASHBOARD_DATA_DIR=tmp_path / "new")
    done = processes.command(flag, env=env)
    assert (done.returncode, "hindsight-dashboard" in done.stdout) == (0, True), done.stderr
    assert not (tmp_path / "new").exists()


def test_djangos_flags_are_unknown_and_leave_abbreviations_alone(main, capsys):
    assert main("status", "--version") == 2
    assert "unrecognized arguments: --version" in capsys.readouterr().err
    parser = load_command_class("pages.seeding", "seed").create_parser("program", "seed")
    assert parser.parse_args(["bank", "service", "--p", "api"]).project == "api"


def test_the_server_may_be_named_before_a_command_that_has_actions(transactional_db, main):
    assert main("--api-url", "http://127.0.0.1:1", "user", "list") == 0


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
