"""What the bank screens learn from the apps that they cannot import. See `dashboard.hooks`."""

from dataclasses import dataclass
from datetime import datetime

from dashboard.hindsight.types import Node
from dashboard.hooks import Hook
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class ExplorationSpend:
    bank: str
    at: datetime
    model: str
    input_tokens: int
    output_tokens: int
    usd: float | None  # None where the price is unknown.
    url: str


#: Each exploration since a moment that used a model.
exploration_spend: Hook[[Connection, datetime], ExplorationSpend] = Hook()
#: The nodes of one bank's tree, from the shared copy. Unlike other hooks, it may wait for the server, or fail.
nodes: Hook[[Connection, str], Node] = Hook()
#: One bank's pages from the copy that is held, each with whether its text is known to be empty.
held_pages: Hook[[Connection, str], tuple[Node, bool]] = Hook()
