"""Sums of calls."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet, Sum

from dashboard.banks.models import LlmCall
from dashboard.text import dollars

_SUMS = {
    "tokens": Sum(F("input_tokens") + F("output_tokens"), default=0),
    "cost": Sum("usd", default=0.0),
    "unpriced": Sum(F("input_tokens") + F("output_tokens"), filter=Q(usd=None), default=0),
}


@dataclass(frozen=True)
class Total:
    tokens: int = 0
    cost: float = 0.0
    unpriced: int = 0  # Tokens of models whose price is unknown; `cost` leaves them out.

    def __add__(self, other: "Total") -> "Total":
        return Total(self.tokens + other.tokens, self.cost + other.cost, self.unpriced + other.unpriced)

    @property
    def dollars(self) -> str:
        if self.unpriced and not self.cost:
            return "price unknown"
        return ("at least " if self.unpriced else "") + dollars(self.cost)

    def __str__(self) -> str:
        return f"{self.tokens:,} tokens ({self.dollars})"


def of(calls: QuerySet[LlmCall]) -> Total:
    return Total(**calls.aggregate(**_SUMS))


def by(calls: QuerySet[LlmCall], *fields: str) -> defaultdict[Any, Total]:
    """Keyed by the value of the one field, or by a tuple for several."""
    found: defaultdict[Any, Total] = defaultdict(Total)
    for *key, tokens, cost, unpriced in calls.values_list(*fields).annotate(**_SUMS):
        found[key[0] if len(fields) == 1 else tuple(key)] = Total(tokens, cost, unpriced)
    return found
