"""What needs attention in a bank. It is worked out during a poll and stored, so the home page only reads it."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone

from dashboard import hooks, model_errors
from dashboard.banks.models import Budget
from dashboard.banks.operations import consolidation, sync
from dashboard.banks.spend import attribution, budgets, refresh_overrides, waste
from dashboard.hindsight.types import Node
from dashboard.hooks import Attention, Failure
from dashboard.mirror import bank_list, poller, tree_cache
from dashboard.mirror.models import BankState, Feed, PageCopy
from dashboard.server.connection import Connection
from dashboard.text import count

Finding = dict[str, str]
#: A new page is empty until its first build ends.
BUILD_TIME = timedelta(minutes=10)
LONG_STALE = timedelta(days=7)
#: The findings that are worth an alert: what fails, and the fix.
ALERTS = {
    "failed": ("Operations", "Fix the cause, then retry or dismiss them."),
    "lossy": ("Retain", "Review the operations, and retain their documents again."),
    "consolidation": ("Consolidation", "Check the server's language model, then retry."),
    "stuck": ("Progress of operations", "Check the server's worker, or cancel them."),
    "loop": ("Page refreshes", "Pause the page's refreshes, or slow them."),
    "budget": ("The daily budget", "Raise the budget, or wait until 00:00 UTC."),
}


def review(connection: Connection, state: BankState) -> None:
    tree = tree_cache.cached(connection, state.bank)
    blank = set(PageCopy.objects.on(connection, state.bank).filter(body="").values_list("page_id", "stamp"))
    pages = [(node, (node.id, node.updated_at) in blank) for node in (tree.pages if tree else ())]
    attribution.follow_renames(state, tree.pages if tree else ())
    findings = [
        *_operations(state),
        *_pages(connection, state.bank, pages),
        *_spend(state, [node for node, _ in pages]),
    ]
    if findings != state.findings:
        state.change(findings=findings)


def _finding(
    level: str, text: str, remedy: str, screen: str, query: str = "", page: str = "", *, alert: str = ""
) -> Finding:
    """`alert` is a key of ALERTS. Where a bank can have several such findings, a colon and an id follow."""
    where = {"screen": screen, "query": query, "page": page}
    return {"level": level, "text": text, "remedy": remedy, "alert": alert, **where}


def _operations(state: BankState) -> Iterator[Finding]:
    rows = sync.troubled(state)
    if failed := [row for row in rows if row.status == "failed"]:
        cause = model_errors.sentence(failed[0].cause)
        cause = f"The latest: {cause}" if len({row.cause for row in failed}) > 1 else cause
        text = f"{count(len(failed), 'operation')} failed. {cause}".strip()
        yield _finding("bad", text, "Review and retry", "banks:operations", "status=failed", alert="failed")
    if lossy := [row for row in rows if row.status == "completed"]:
        text = f"{count(len(lossy), 'operation')} ended as completed, but lost facts on the way."
        yield _finding("bad", text, "Review", "banks:operations", "status=attention", alert="lossy")
    if text := consolidation.alarm(state):
        yield _finding("bad", text, "Review and retry", "banks:operations", "status=attention", alert="consolidation")
    if stuck := [row for row in rows if row.status in sync.ACTIVE]:
        text = f"{count(len(stuck), 'operation')} made no progress for over half an hour."
        yield _finding("warn", text, "Review or cancel", "banks:operations", "status=attention", alert="stuck")


def _pages(connection: Connection, bank: str, pages: list[tuple[Node, bool]]) -> Iterator[Finding]:
    now = timezone.now()
    failed = [node for node, _ in pages if node.failed_at]
    aged = [(node, empty, now - (node.updated_at or now)) for node, empty in pages if not node.failed_at]
    empty = [node for node, empty, age in aged if empty and age > BUILD_TIME]
    stale = [node for node, empty, age in aged if node.is_stale and not empty and age > LONG_STALE]
    # Without a language model every page falls behind, and nothing here could fix that.
    if stale and connection.client.abilities().llm is False:
        stale = []
    elif stale:  # An explored page follows its repo instead.
        known = dict(hooks.page_states.collect(connection, bank))
        stale = [node for node in stale if node.id not in known]
    for level, nodes, what, remedy in [
        ("bad", failed, "failed to refresh, and will not retry automatically", "Open and refresh"),
        ("warn", empty, "came out empty", "See why"),
        (
            "warn",
            stale,
            f"fell behind the memories, with no refresh in over {LONG_STALE.days} days",
            "Open and refresh",
        ),
    ]:
        if nodes:
            others = f" and {count(len(nodes) - 1, 'other page')}" if nodes[1:] else ""
            yield _finding(level, f"“{nodes[0].name}”{others} {what}.", remedy, "pages:page", page=nodes[0].id)


def _spend(state: BankState, pages: list[Node]) -> Iterator[Finding]:
    held = refresh_overrides.newest(state)
    triggers = {node.model_id: node.trigger for node in pages}
    settled = {key for key, each in held.items() if refresh_overrides.in_force(each, triggers.get(key, each.after))}
    for flag in waste.flags(state):
        if flag.model_id not in settled:
            alert = f"loop:{flag.model_id}" if flag.level == "bad" else ""
            yield _finding(flag.level, flag.text, "Pause or slow it", "banks:spend", alert=alert)
    if text := waste.unusual(state):
        yield _finding("warn", text, "See where it went", "banks:spend")
    if budget := Budget.objects.filter(state=state).exclude(reached_on=None).first():
        text = (
            f"The daily budget of {budgets.describe(budget)} is spent: automatic refreshes are paused until 00:00 UTC."
        )
        yield _finding("warn", text, "Change the budget", "banks:spend", alert="budget")


def stored(connection: Connection) -> Iterator[Attention]:
    failed = poller.polls(connection, Feed.OPERATIONS).exclude(error="")
    for bank, error in failed.values_list("bank", "error"):
        url = reverse("banks:operations", args=[bank])
        yield Attention("warn", f"Its operations and spend could not be read. {error}", bank, url, "Try again")
    for bank, found, url in _stored_findings(connection):
        yield Attention(found["level"], found["text"], bank, url, found["remedy"])


def failures(connection: Connection) -> Iterator[Failure]:
    unread = set(poller.polls(connection, Feed.OPERATIONS).exclude(error="").values_list("bank", flat=True))
    for bank, found, url in _stored_findings(connection):
        if alert := found.get("alert"):
            what, fix = ALERTS[alert.partition(":")[0]]
            yield Failure(f"banks:{alert}/{bank}", f"{what} in {bank}", found["text"], fix, url, bank in unread)


def deleted_bank(connection: Connection, key: str) -> Iterator[str]:
    if key.startswith("banks:") and not bank_list.banks(connection).filter(bank=key.partition("/")[2]).exists():
        yield "The bank was deleted."


def _stored_findings(connection: Connection) -> Iterator[tuple[str, dict[str, Any], str]]:
    for bank, findings in bank_list.banks(connection).exclude(findings=[]).values_list("bank", "findings"):
        for found in findings:
            url = reverse(found["screen"], args=[bank, found["page"]] if found["page"] else [bank])
            url += found["query"] and f"?{found['query']}"
            yield bank, found, url
