"""The caps on an exploration, and the meter that holds an agent to them."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from dashboard.banks.spend import prices
from explorer.runs.stored import StoredAsJson

# Each response re-reads a longer conversation than the one before it.
GROWTH = 1.25
#: The shortest reply that is worth a call.
LEAST_OUTPUT = 1000
#: What one read tends to cost with the conversation so far.
USD_A_READ, TOKENS_A_READ = 0.02, 25_000


class CapReached(Exception):
    """The work was stopped at a cap. `cap` is "usd", "tokens" or "seconds", and `needed` what one more call takes."""

    def __init__(self, cap: str, needed: float = 0) -> None:
        super().__init__({"usd": "dollar", "tokens": "token", "seconds": "time"}[cap] + " cap")
        self.cap, self.needed = cap, needed


@dataclass(frozen=True)
class Caps:
    usd: float = 2.0
    tokens: int = 2_000_000
    seconds: float = 1800


@dataclass(frozen=True)
class Usage:
    """One response. The cached counts are part of `input`."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    @property
    def tokens(self) -> int:
        return self.input + self.output

    def price(self, model: str) -> float | None:
        return prices.cost(model, self.input, self.output, self.cache_read, self.cache_write)


@dataclass
class Spend(StoredAsJson):
    usd: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    responses: int = 0
    model: str = ""
    priced: bool = True  # false when `usd` leaves out responses whose price is unknown
    cut_off: bool = False  # a response may have been under way at the stop, and its usage was never reported

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Meter:
    """Adds up what is spent and raises `CapReached`. `on_change` lets the caller store each charge at once."""

    def __init__(self, caps: Caps, on_change: Callable[[Spend], None] = lambda spend: None) -> None:
        self.caps = caps
        self.spend = Spend()
        self._on_change = on_change
        self._started = time.monotonic()
        self._largest_usd = 0.0
        self._largest_tokens = 0

    @property
    def usd_left(self) -> float:
        return self.caps.usd - self.spend.usd

    @property
    def tokens_left(self) -> int:
        return self.caps.tokens - self.spend.tokens

    @property
    def seconds_left(self) -> float:
        return self.caps.seconds - (time.monotonic() - self._started)

    def charge(self, model: str, usage: Usage, usd: float | None = None) -> None:
        """Count one response, at the cost that the agent states or else at the list price."""
        usd = usd or usage.price(model)
        self.spend.usd += usd or 0
        self.spend.priced &= usd is not None
        self.spend.input_tokens += usage.input
        self.spend.output_tokens += usage.output
        self.spend.responses += 1
        self.spend.model = model or self.spend.model
        self._largest_usd = max(self._largest_usd, usd or 0)
        self._largest_tokens = max(self._largest_tokens, usage.tokens)
        self._on_change(self.spend)

    def settle(self, usd: float, *, priced: bool) -> None:
        """Replace the running total in dollars with the agent's own account of it."""
        self.spend.usd, self.spend.priced = usd, priced
        self._on_change(self.spend)

    def note_cut_off(self) -> None:
        self.spend.cut_off = True
        self._on_change(self.spend)

    def check_time(self) -> None:
        if self.seconds_left <= 0:
            raise CapReached("seconds")

    def check_room(self) -> None:
        """Stop while one more response still fits, for agents whose next call cannot be held back."""
        self.check_time()
        if self.usd_left <= self._largest_usd * GROWTH:
            raise CapReached("usd", self._largest_usd * GROWTH if self.spend.responses else USD_A_READ)
        if self.tokens_left <= self._largest_tokens * GROWTH:
            raise CapReached("tokens", self._largest_tokens * GROWTH if self.spend.responses else TOKENS_A_READ)

    def reserve(self, model: str, input_tokens: int, least_output: int, most_output: int) -> int:
        """The longest reply that fits under every cap even in the worst case."""
        self.check_time()
        output = min(most_output, self.tokens_left - input_tokens)
        if output < least_output:
            raise CapReached("tokens", input_tokens + least_output)
        while (price := worst_price(model, input_tokens, output)) > self.usd_left:
            if output == least_output:
                raise CapReached("usd", price)
            output = max(least_output, output * 3 // 4)
        return output


def worst_price(model: str, input_tokens: int, output_tokens: int) -> float:
    # Some providers charge extra for input that they put in their cache.
    cases = Usage(input_tokens, output_tokens), Usage(input_tokens, output_tokens, cache_write=input_tokens)
    return max(usage.price(model) or 0 for usage in cases)
