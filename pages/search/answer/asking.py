"""Ask: a reflection on what is in the search box."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone

from dashboard.banks.models import Budget
from dashboard.hindsight import errors
from dashboard.jobs.models import Job
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.console import reflect
from pages.console.forms import QuestionForm
from pages.search import bank_names
from pages.search.query.parsing import Query
from pages.search.results import SearchResults


@dataclass(frozen=True)
class Offer:
    bank: str
    name: str
    over_budget: bool


def offer(connection: Connection, found: SearchResults, searched: Sequence[str] | None) -> Offer | None:
    """To ask the one bank that was searched, or else that of the best hit."""
    candidates = searched if searched and len(searched) == 1 else [hit.bank for hit in found.pages + found.memories]
    if not (candidates and found.query.has_words) or candidates[0] in found.failed:
        return None
    try:
        if connection.client.within(settings.SEARCH_SECONDS).abilities().llm is False:
            return None
    except errors.HindsightError:
        return None
    bank = candidates[0]
    return Offer(bank, bank_names.of(connection)[bank], _is_over_budget(connection, bank))


def start(connection: Connection, bank: str, query: Query, user: str) -> Job:
    tags = {"tags": ", ".join(query.tags), "tags_match": "all_strict"} if query.tags else {}
    form = QuestionForm(reflect.DEFAULTS | tags | {"q": query.text})
    if not query.has_words:
        raise Problem("A question needs at least one word.")
    if not form.is_valid():
        raise Problem(" ".join(str(error) for field in form.errors.values() for error in field))
    if _is_over_budget(connection, bank):
        raise Problem(f"{bank_names.of(connection)[bank]} has spent today's budget. Raise it under Spend to ask more.")
    return reflect.start(connection, bank, form, user)


def _is_over_budget(connection: Connection, bank: str) -> bool:
    today = timezone.now().date()
    return Budget.objects.filter(state__server=connection.key, state__bank=bank, reached_on=today).exists()
