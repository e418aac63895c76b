"""The one state of each page, as the reader, its tree and the table of pages show it."""

from dataclasses import dataclass
from typing import Self

from dashboard import hooks
from dashboard.hindsight.knowledge import Node
from dashboard.hooks import State
from dashboard.server.connection import Connection

FAILED, EMPTY = State("bad", "Refresh failed", word="failed"), State("off", "Empty")
STALE, CURRENT = State("warn", "Stale", word="stale"), State("ok", "Current")


@dataclass(frozen=True)
class PageStates:
    #: By page id. An explored page is judged by its repo, and not by the memories that it has yet to read.
    known: dict[str, State]

    @classmethod
    def load(cls, connection: Connection, bank: str) -> Self:
        return cls(hooks.worst(hooks.page_states.collect(connection, bank)))

    def of(self, node: Node, *, empty: bool = False) -> State:
        if node.failed_at:
            return FAILED
        return EMPTY if empty else self.known.get(node.id) or (STALE if node.is_stale else CURRENT)
