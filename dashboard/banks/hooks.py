"""What the bank screens learn from the apps that they cannot import. See `dashboard.hooks`."""

from dataclasses import dataclass
from datetime import datetime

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
