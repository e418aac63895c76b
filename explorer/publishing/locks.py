"""The locks that keep explorations, following and people's decisions from undoing each other."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from dashboard.jobs import leases
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import writing
from pages.editing.writing import locking


def repo(connection: Connection, identity: str, *, wait: float = 0) -> AbstractContextManager[bool]:
    """Held from reading a repo until its facts are sent, so that an older commit never lands after a newer one."""
    return leases.hold(f"exploring {connection.key} {identity}", locking.LOCK_SECONDS, wait=wait, renew=True)


@contextmanager
def records(connection: Connection, bank: str) -> Iterator[None]:
    """Held while a bank's explored pages and our records of them change."""
    name = f"explored {connection.key} {bank}"
    with leases.hold(name, locking.LOCK_SECONDS, wait=locking.WAIT_SECONDS, renew=True) as acquired:
        if not acquired:
            raise Problem("Another exploration is still writing to this bank. Try again when it has finished.")
        # A command has no worker beside it to finish what a failed run left half written.
        writing.recover(connection)
        yield
