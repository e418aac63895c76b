"""A bank's daily budget: once it is spent, automatic refreshes are paused until the next day in UTC."""

import contextlib
import time

from django.utils import timezone

from dashboard.banks.models import BankState, Budget, Call, Hold
from dashboard.banks.spend import holds, totals
from dashboard.hindsight import Client, errors


def spent_today(state: BankState) -> totals.Total:
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    return totals.of(Call.objects.filter(state=state, at__gte=midnight))


def describe(budget: Budget) -> str:
    limits = [budget.usd and totals.dollars(budget.usd), budget.tokens and f"{budget.tokens:,} tokens"]
    return " or ".join(limit for limit in limits if limit)


def enforce(client: Client, state: BankState, deadline: float) -> bool:
    """Pauses or resumes as the budget demands, and returns whether it did. What time cuts short is done next visit."""
    if (budget := Budget.objects.filter(state=state).first()) is None:
        return _resume(client, state, deadline)
    row = Budget.objects.filter(pk=budget.pk)
    spent, today = spent_today(state), timezone.now().date()
    if not ((budget.usd and spent.cost >= budget.usd) or (budget.tokens and spent.tokens >= budget.tokens)):
        if budget.reached_on:
            row.update(reached_on=None, enforced_at_tokens=None)
        return _resume(client, state, deadline) or bool(budget.reached_on)
    # More spend may mean a new page, or that a plugin has put a trigger back.
    if (budget.reached_on, budget.enforced_at_tokens) == (today, spent.tokens):
        return False
    row.update(reached_on=today)
    if _pause(client, state, deadline):
        row.update(enforced_at_tokens=spent.tokens)
    return True


def _pause(client: Client, state: BankState, deadline: float) -> bool:
    automatic = [model for model in client.models.list(state.bank, content=True) if holds.timing(model.trigger)]
    for model in automatic:
        if time.monotonic() > deadline:
            return False
        with contextlib.suppress(errors.NotFound):
            holds.impose(client, state, model, Hold.Reason.BUDGET)
    if automatic:
        paused = Hold.objects.filter(state=state, reason=Hold.Reason.BUDGET).values_list("model_id", flat=True)
        holds.cancel_refreshes(client, state.bank, set(paused))
    return True


def _resume(client: Client, state: BankState, deadline: float) -> bool:
    paused = list(Hold.objects.filter(state=state, reason=Hold.Reason.BUDGET).values_list("model_id", flat=True))
    for model_id in paused:
        if time.monotonic() <= deadline:
            holds.lift(client, state, model_id, budget_only=True)
    return bool(paused)
