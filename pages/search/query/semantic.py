"""Hindsight's side of a search: pages by meaning in a few banks, and a bank's memories, all under one deadline."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TypeVar

from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Hit, Memory
from dashboard.mirror.backoff import SERVER_ERRORS
from dashboard.server.connection import Connection
from pages.search.query.parsing import Query

MAX_BANKS = 8
HITS_PER_BANK = 20
MEMORY_TOKENS = 1500

T = TypeVar("T")
# Shared by all requests, so that many people typing cannot add up to a flood.
_pool = ThreadPoolExecutor(MAX_BANKS + 2, thread_name_prefix="ask")


@dataclass
class SemanticHits:
    hits: dict[str, list[Hit]] = field(default_factory=dict)
    failed: dict[str, errors.HindsightError] = field(default_factory=dict)
    memories: list[Memory] = field(default_factory=list)
    recall_failed: errors.HindsightError | None = None

    @property
    def outage(self) -> errors.HindsightError | None:
        """The error, if the whole server failed rather than some of its banks."""
        whole = (*SERVER_ERRORS, errors.Timeout, errors.NotHindsight)
        if self.hits or not all(isinstance(failure, whole) for failure in self.failed.values()):
            return None
        return next(iter(self.failed.values()), None)


def ask(connection: Connection, query: Query, banks: Sequence[str], recall_in: str, seconds: float) -> SemanticHits:
    try:
        client = connection.client.within(seconds)
    except errors.HindsightError as error:
        return SemanticHits(failed=dict.fromkeys(banks, error))
    searches = {bank: _pool.submit(client.knowledge.search, bank, query.text, HITS_PER_BANK) for bank in banks}
    recalls = [_pool.submit(recall, client, recall_in, query)] if recall_in else []
    everything: list[Future] = [*searches.values(), *recalls]
    wait(everything, seconds)
    answers = SemanticHits()
    for bank, search in searches.items():
        try:
            answers.hits[bank] = result(search, seconds)
        except errors.HindsightError as error:
            answers.failed[bank] = error
    for memories in recalls:
        try:
            answers.memories = result(memories, seconds)
        except errors.HindsightError as error:
            answers.recall_failed = error
    return answers


def recall(client: Client, bank: str, query: Query) -> list[Memory]:
    match = "all_strict" if query.tags else "any"
    return client.memories.recall(
        bank, query.text, budget="low", max_tokens=MEMORY_TOKENS, tags=query.tags, tags_match=match
    )


def result(future: Future[T], seconds: float) -> T:
    if not future.done():
        future.cancel()
        raise errors.Timeout(f"Hindsight did not answer within {seconds:g} s.")
    return future.result()
