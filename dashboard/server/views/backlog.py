"""How many stored facts a model would be given to consolidate. The server starts on them by itself once it has one."""

import contextlib
import time
from dataclasses import dataclass

from dashboard.hindsight import Client, errors
from dashboard.mirror import bank_list
from dashboard.server.connection import Connection

COUNT_SECONDS = 5
_SWITCHES = ("enable_observations", "enable_auto_consolidation")


@dataclass
class Backlog:
    facts: int = 0
    banks: int = 0
    #: False if time ran out, and every memory of the remaining banks was counted.
    exact: bool = True


def count(connection: Connection) -> Backlog:
    client = connection.client.within(COUNT_SECONDS)
    backlog, deadline = Backlog(), time.monotonic() + COUNT_SECONDS
    bank_list.refresh(connection, COUNT_SECONDS)
    for bank in bank_list.banks(connection).order_by("-fact_count"):
        waiting = None if bank.fact_count else 0
        if waiting is None and time.monotonic() < deadline:
            with contextlib.suppress(errors.NotFound, errors.Rejected, errors.Unsupported, errors.Timeout):
                waiting = _waiting(client, bank.bank)
        if waiting is None:
            waiting, backlog.exact = bank.fact_count, False
        backlog.facts += waiting
        backlog.banks += bool(waiting)
    return backlog


def _waiting(client: Client, bank: str) -> int:
    waiting = client.banks.stats(bank, fresh=True).pending_consolidation
    # Only the bank's own settings count: without a model, the server's default for observations is off.
    own = client.banks.config(bank).overrides if waiting else {}
    return 0 if any(own.get(switch) is False for switch in _SWITCHES) else waiting
