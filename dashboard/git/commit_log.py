"""A repo's latest commit messages as one text, which grows at its end."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from dashboard.git.snapshot import Commit, Snapshot

_SEPARATOR = "\n\n---\n\n"
#: How many commits are looked at for each one that is wanted, since merges and excluded ones do not count.
_SEARCH_FACTOR = 10


def read(folder: Path, commit: str, limit: int, exclude: Sequence[str] = (), earlier: str = "") -> str:
    """At most `limit` messages, oldest first, with secrets masked. No merges, or commits of excluded paths alone.

    The text starts as the `earlier` one did for as long as it can, since a server embeds it again from the first
    difference on. So a history that is too long is cut to five sixths of the limit, which leaves room to grow.
    """
    with (
        Snapshot(folder, commit=commit, exclude=exclude) as snapshot,
        closing(snapshot.log(limit=limit * _SEARCH_FACTOR)) as commits,
    ):
        entries = [_entry(each) for each in islice((each for each in commits if not each.is_merge), limit + 1)]
    shortest = len(entries) if len(entries) <= limit else limit - limit // 6
    for length in range(shortest, min(len(entries), limit) + 1):
        if length and earlier.startswith(entries[length - 1]):
            # A merge brings commits that are older than the last ones, and they too go at the end.
            oldest_first = entries[:length][::-1]
            return _SEPARATOR.join(sorted(oldest_first, key=lambda entry: _position(entry, earlier)))
    return _SEPARATOR.join(entries[:shortest][::-1])


def _position(entry: str, text: str) -> int:
    return found if (found := text.find(entry)) >= 0 else len(text)


def _entry(commit: Commit) -> str:
    day = datetime.fromtimestamp(commit.time, UTC).date()
    return f"{commit.short} {day} {commit.author}\n{commit.subject}\n\n{commit.body}".strip()
