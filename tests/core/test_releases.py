"""Each file in releases/ is the database that a release left after some use. They are never edited."""

import contextlib
import re
import sqlite3
from pathlib import Path

import httpx
import pytest

from tests.program import Program

DUMPS = sorted((Path(__file__).parent / "releases").glob("*.sql"))
BANK = "/banks/release-fixture"


def row_counts(file):
    with contextlib.closing(sqlite3.connect(file)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()]
        return {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables}


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_database_migrates_and_opens_whole(dump, tmp_path, proxy):
    # With the server failing, whatever the screens show comes from the old database.
    proxy.status(500)
    with Program(tmp_path) as program:
        file = program.data / "dashboard.sqlite3"
        with contextlib.closing(sqlite3.connect(file)) as db:
            db.executescript(dump.read_text().replace("http://hindsight.invalid", proxy.url))
        before = row_counts(file)
        assert "admin" in program.use(proxy).run("user", "list").stdout
        after = row_counts(file)
        assert {name: count for name, count in before.items() if after.get(name, 0) < count} == {}

        # A broker without workers, which would prune these rows for their age.
        site = program.serve(CELERY_BROKER_URL="memory://nobody/").url
        with httpx.Client(base_url=site, trust_env=False, timeout=120) as http:
            page = re.search(r'href="([^"]+)"[^>]*><span>Deploy<', http.get(f"{BANK}/").text)[1]
            assert "port 9090" in http.get(page).text
            versions = set(re.findall(r'href="([^"]+/history/\d+/)"', http.get(f"{page}history/").text))
            assert any("8080" in http.get(version).text for version in versions)
            assert "Words in the trash." in http.get(f"{BANK}/trash/1/").text
            assert "Key decisions and rationale" in http.get("/explore/runs/1/").text
            if dump.stem != "0.1.0":
                assert "Shop pages" in http.get("/templates/").text
                assert "Ops" in http.get("/alerts/").text
                assert "The server rejected the token." in http.get("/team/machines/2/").text
                assert "5000000" in http.get(f"{BANK}/spend/").text
