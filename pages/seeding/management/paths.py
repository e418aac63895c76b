"""Paths that the user names on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dashboard.problems import Problem


@contextmanager
def using(name: str, verb: str) -> Iterator[Path]:
    """The path, with the system's refusals turned into sentences."""
    if not name:
        raise Problem(f"The path to {verb} is empty.")
    try:
        yield Path(name).expanduser()
    except OSError as error:
        raise Problem(f"Cannot {verb} {error.filename or name}: {error.strerror or error}.") from None
