from typing import Any

from django import template
from django.utils.safestring import SafeString

from dashboard.server import connection
from dashboard.templatetags.ui import badge
from dashboard.text import dollars
from explorer.citations import page_drift
from explorer.following import states
from explorer.models import ExploredPage
from explorer.publishing import decisions, records
from explorer.runs import waiting
from explorer.runs.budget import Spend

register = template.Library()

_BADGES = {
    "queued": ("off", "Queued"),
    "waiting": ("busy", "Waiting for Hindsight"),
    "running": ("busy", "Running"),
    "done": ("ok", "Done"),
    "capped": ("warn", "Stopped at a cap"),
    "cancelled": ("off", "Cancelled"),
    "interrupted": ("bad", "Interrupted"),
    "failed": ("bad", "Failed"),
    "created": ("ok", "Created"),
    "updated": ("ok", "Updated"),
    "unchanged": ("off", "Unchanged"),
    "kept": ("off", "Edited, nothing new"),
    "conflict": ("warn", "Waiting for a decision"),
    "removed": ("off", "Removed"),
    "draft": ("off", "Not published"),
}


@register.filter
def state_badge(state: str) -> SafeString:
    """For an exploration's status, or what it did to a page."""
    return badge(*_BADGES[state])


@register.inclusion_tag("explorer/_server_line.html", takes_context=True)
def server_line(context: template.Context) -> dict[str, Any]:
    """One line about the embedded server, for as long as it is not up."""
    status = waiting.server_status(connection.current())
    return {"status": status, "can": context.get("can"), "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("explorer/_waiting.html")
def waiting_repos() -> dict[str, Any]:
    return {"runs": waiting.runs(connection.current())}


@register.filter
def cost(spend: Spend) -> str:
    if not spend.responses:
        return "Nothing"
    return dollars(spend.usd) if spend.priced else f"{spend.tokens:,} tokens"


@register.simple_tag
def explored(bank: str, page_id: str, body: str) -> dict[str, Any] | None:
    server = connection.current()
    if not (record := ExploredPage.find(server, bank, page_id)) or record.digest == records.digest(""):
        return None
    following = states.following_of(record)
    # Only these few pages pay for a merge each time that they are drawn.
    comparison = decisions.compare(server, record, body) if record.conflict or record.declined else None
    return {
        "record": record,
        "following": following,
        "trouble": following and states.trouble(following),
        "comparison": comparison,
        "undecided": len(records.undecided(record, comparison.merged)) if comparison else 0,
        "drift_status": page_drift.known(record, following, body),
    }
