"""A bank's daily budget: once it is spent, automatic refreshes are paused until the next day in UTC."""

import contextlib
import time
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from dashboard.banks.models import Budget, LlmCall, RefreshOverride
from dashboard.banks.spend import refresh_overrides, totals
from dashboard.hindsight import Client, errors
from dashboard.mirror import bank_list, poller
from dashboard.mirror.models import BankState, Feed
from dashboard.models import BudgetedBank, UsualBudget
from dashboard.server.connection import Connection
from dashboard.text import dollars


def spent_today(state: BankState) -> totals.Total:
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    return totals.of(LlmCall.objects.filter(state=state, at__gte=midnight))


def describe(budget: Budget) -> str:
    limits = [budget.usd and dollars(budget.usd), budget.tokens and f"{budget.tokens:,} tokens"]
    return " or ".join(limit for limit in limits if limit)


def usual(connection: Connection) -> Mapping[str, Any]:
    """The dollars and tokens that each of this server's banks starts with. Empty if there is no such budget."""
    return UsualBudget.objects.on(connection).values("usd", "tokens").first() or {}


@transaction.atomic
def set_usual(connection: Connection, usd: float | None, tokens: int | None) -> None:
    """For the banks that there are and those to come. A bank that was given other figures keeps them."""
    before = usual(connection)
    states = bank_list.banks(connection)
    following = Budget.objects.filter(state__server=connection.key, **before) if before else Budget.objects.none()
    # The next poll applies the new figures.
    poller.polls(connection, Feed.OPERATIONS).filter(bank__in=following.values("state__bank")).mark_changed()
    if not (usd or tokens):
        following.delete()
        UsualBudget.objects.on(connection).delete()
        return
    following.update(usd=usd, tokens=tokens)
    UsualBudget.objects.update_or_create(server=connection.key, defaults={"usd": usd, "tokens": tokens})
    for state in states:
        _apply_default(state)


def _apply_default(state: BankState) -> None:
    if (start := UsualBudget.objects.filter(server=state.server).first()) is None:
        return
    if not BudgetedBank.objects.filter(usual=start, bank=state.bank, created_at=state.created_at).exists():
        Budget.objects.get_or_create(state=state, defaults={"usd": start.usd, "tokens": start.tokens})
        BudgetedBank.objects.update_or_create(usual=start, bank=state.bank, defaults={"created_at": state.created_at})


def enforce(client: Client, state: BankState, deadline: float) -> bool:
    """Pauses or resumes as the budget demands, and returns whether it did. The next poll does what is left."""
    _apply_default(state)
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
    automatic = [
        model for model in client.models.list(state.bank, content=True) if refresh_overrides.is_automatic(model.trigger)
    ]
    for model in automatic:
        if time.monotonic() > deadline:
            return False
        with contextlib.suppress(errors.NotFound):
            refresh_overrides.apply(client, state, model, RefreshOverride.Reason.BUDGET)
    if automatic:
        refresh_overrides.cancel_refreshes(client, state.bank, _paused_models(state))
    return True


def _paused_models(state: BankState) -> list[str]:
    overrides = RefreshOverride.objects.filter(state=state, reason=RefreshOverride.Reason.BUDGET)
    return list(overrides.values_list("model_id", flat=True))


def _resume(client: Client, state: BankState, deadline: float) -> bool:
    paused = _paused_models(state)
    for model_id in paused:
        if time.monotonic() <= deadline:
            refresh_overrides.undo(client, state, model_id, budget_only=True)
    return bool(paused)
