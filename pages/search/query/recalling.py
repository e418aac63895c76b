"""Memories from several banks. A recall is heavy work for the server, so this is done only on request."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from django.conf import settings

from dashboard.hindsight import errors
from dashboard.hindsight.types import Memory
from dashboard.server.connection import Connection
from pages.search.query import semantic
from pages.search.query.parsing import Query

MAX_BANKS = 12
AT_ONCE = 3
#: The time for all banks together, as a factor on that of a search.
TIME_FACTOR = 4
GRACE_SECONDS = 1
PER_BANK, MAX_MEMORIES = 8, 20

# Shared by all requests, and apart from the pool of the box, which it would hold up.
_pool = ThreadPoolExecutor(AT_ONCE, thread_name_prefix="recall")


@dataclass
class Recalled:
    #: Of each bank, best first.
    memories: dict[str, list[Memory]] = field(default_factory=dict)
    asked: list[str] = field(default_factory=list)
    #: Past the limit, or still waiting when time ran out.
    left_out: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)


def time_limit() -> float:
    return float(settings.SEARCH_SECONDS * TIME_FACTOR)


def across(connection: Connection, query: Query, banks: Sequence[str]) -> Recalled:
    seconds = time_limit()
    deadline = time.monotonic() + seconds

    def ask(bank: str) -> list[Memory]:
        # A little past the deadline: a call that gave up just before it would let another start in vain.
        return semantic.recall(connection.client.within(deadline - time.monotonic() + GRACE_SECONDS), bank, query)

    recalls = {bank: _pool.submit(ask, bank) for bank in banks[:MAX_BANKS]}
    wait(recalls.values(), seconds)
    # All are cancelled before any is read, so that none starts meanwhile.
    never_sent = [bank for bank, recall in recalls.items() if recall.cancel()]
    found = Recalled(left_out=[*never_sent, *banks[MAX_BANKS:]])
    found.asked = [bank for bank in recalls if bank not in never_sent]
    for bank in found.asked:
        try:
            found.memories[bank] = semantic.result(recalls[bank], seconds)[:PER_BANK]
        except errors.HindsightError as error:
            found.failed[bank] = str(error)
    return found
