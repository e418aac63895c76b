"""Rows that an earlier version stored under the embedded server's address come to its key."""

import contextlib
import json
import socket
import sqlite3

import pytest

from dashboard.server.embedded import ports
from dashboard.server.embedded.state import ServerFolder
from tests.core.test_releases import DUMPS, row_counts
from tests.program import Program

OLD = "http://hindsight.invalid"
COPIES = {"pages_treecopy", "pages_pagecopy", "search_banksync", "banks_roster"}


class Upgrade:
    """The first release's database, beside an embedded server that has run."""

    def __init__(self, program):
        self.program, self.file = program, program.data / "dashboard.sqlite3"
        self.folder = ServerFolder(program.data / "hindsight")
        self.folder.create()
        self.port = ports.claim(self.folder, lambda: None)
        self.db = sqlite3.connect(self.file, isolation_level=None)

    def load(self, url, token):
        self.db.executescript(DUMPS[0].read_text().replace(OLD, url))
        (self.program.home / ".hindsight").mkdir()
        config = {"hindsightApiUrl": url, "hindsightApiToken": token}
        (self.program.home / ".hindsight/cursor.json").write_text(json.dumps(config))

    def copy(self, table, where="1", **changes):
        names = [row[1] for row in self.db.execute(f"PRAGMA table_info({table})") if row[1] != "id"]
        values = ", ".join(changes.get(name, f'"{name}"') for name in names)
        columns = ", ".join(f'"{name}"' for name in names)
        assert self.db.execute(f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table} WHERE {where}").rowcount

    def run(self):
        done = self.program.run("user", "list")
        assert done.returncode == 0, done.stderr

    def column(self, table, name):
        return [value for (value,) in self.db.execute(f"SELECT {name} FROM {table}")]

    def keys(self):
        tables = [name for name in row_counts(self.file) if name in self.with_server()]
        return {key for name in tables for key in self.column(name, "server") if key}

    def with_server(self):
        return [
            name for (name,) in self.db.execute("""SELECT name FROM sqlite_master WHERE sql LIKE '%"server" text%'""")
        ]


@pytest.fixture
def upgrade(tmp_path):
    with Program(tmp_path) as program, contextlib.closing((it := Upgrade(program)).db):
        yield it


@pytest.mark.parametrize("address", ["127.0.0.1:{}", "localhost:1"], ids=["its port", "a former port"])
def test_everything_but_copies_of_the_servers_pages_is_kept(upgrade, address):
    upgrade.load(f"http://{address.format(upgrade.port)}", upgrade.folder.secret("token"))
    before = row_counts(upgrade.file)
    upgrade.run()
    after = row_counts(upgrade.file)
    assert upgrade.keys() == {"embedded"}
    assert {name for name, count in before.items() if after[name] < count} <= COPIES


def test_what_is_under_both_keys_is_merged(upgrade):
    upgrade.load(f"http://127.0.0.1:{upgrade.port}", upgrade.folder.secret("token"))
    before = row_counts(upgrade.file)
    written = sorted(upgrade.column("explorer_exploredpage", "digest"))
    for table in ("editing_revision", "editing_trashed", "banks_bankstate", "repos_watch", "explorer_placement"):
        upgrade.copy(table, server="'embedded'")
    later = "(SELECT max(id) FROM explorer_placement)"
    upgrade.copy("explorer_exploredpage", placement_id=later, digest="''", conflict="1")
    upgrade.db.execute("DELETE FROM banks_budget")
    upgrade.db.execute(
        "INSERT INTO banks_budget (state_id, usd) SELECT id, 2 + (server <> 'embedded') FROM banks_bankstate "
        "WHERE bank = 'release-fixture' ORDER BY id DESC"
    )
    upgrade.run()
    after = row_counts(upgrade.file)
    assert upgrade.keys() == {"embedded"}
    assert all(after[name] == 2 * before[name] for name in ("editing_revision", "editing_trashed"))
    assert all(after[name] == before[name] for name in ("banks_bankstate", "banks_call", "explorer_placement"))
    assert sorted(upgrade.column("explorer_exploredpage", "digest")) == written
    assert upgrade.column("banks_budget", "usd") == [3]
    assert upgrade.db.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_stranger_on_its_port_keeps_its_rows(upgrade):
    upgrade.folder.secret("token")
    upgrade.load(url := f"http://127.0.0.1:{upgrade.port}", "theirs")
    with socket.create_server(("127.0.0.1", upgrade.port)):
        upgrade.run()
    assert upgrade.keys() == {url}
