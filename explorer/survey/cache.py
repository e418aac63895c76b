"""The cache of parsed files and mined history. Losing it costs only time, so no fault here fails a survey."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any

from dashboard import text
from dashboard.git import snapshot


@cache
def _version() -> str:
    """Changes with the code that fills the cache, so that a better parser or mask never meets an older one's work."""
    digest = hashlib.sha256()
    here = Path(__file__).parent
    for path in sorted(
        [*here.rglob("*.py"), *here.rglob("*.scm"), *Path(snapshot.__file__).parent.rglob("*.py"), Path(text.__file__)]
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class SurveyCache:
    """JSON values by key, in a file for each repo or folder of one. Saving keeps only what this survey used."""

    def __init__(self, folder: Path | None, name: str) -> None:
        self._path = folder / f"{name}.sqlite3" if folder else None
        self._cached = self._load()
        self._used: set[str] = set()
        self._new: dict[str, str] = {}

    def get(self, key: str) -> Any:
        self._used.add(key)
        cached = self._cached.get(key)
        return json.loads(cached) if cached else None

    def put(self, key: str, value: object) -> None:
        if self._path:
            self._new[key] = json.dumps(value, separators=(",", ":"))

    def remembered(self, key: str, work: Callable[[], object]) -> Any:
        """The value as JSON gives it back, whether or not it had to be worked out."""
        self._used.add(key)
        if key not in self._cached and key not in self._new:
            self._new[key] = json.dumps(work(), separators=(",", ":"))
        return json.loads(self._cached.get(key) or self._new[key])

    def save(self, *, prune: bool) -> None:
        if self._path is None:
            return
        unused = self._cached.keys() - self._used if prune else ()
        with suppress(OSError, sqlite3.Error), closing(self._connect(self._path)) as database, database:
            database.execute("DELETE FROM entries WHERE version != ?", [_version()])
            database.executemany("DELETE FROM entries WHERE key = ?", [(key,) for key in unused])
            rows = [(key, _version(), value) for key, value in self._new.items()]
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def _load(self) -> dict[str, str]:
        if self._path is None:
            return {}
        try:
            with closing(self._connect(self._path)) as database:
                return dict(database.execute("SELECT key, value FROM entries WHERE version = ?", [_version()]))
        except (OSError, sqlite3.OperationalError):
            return {}
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._path.unlink()
            return {}

    @staticmethod
    def _connect(path: Path) -> sqlite3.Connection:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        database = sqlite3.connect(path, timeout=2)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, version TEXT, value TEXT)")
        except sqlite3.Error:
            database.close()
            raise
        return database
