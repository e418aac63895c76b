from typing import Any

from django import template
from django.utils.safestring import SafeString

from dashboard.server import connection
from dashboard.templatetags.ui import badge
from dashboard.text import dollars
from explorer.citations import page_drift
from explorer.models import ExploredPage
from explorer.runs.budget import Spend

register = template.Library()

_BADGES = {
    "queued": ("off", "Queued"),
    "running": ("busy", "Running"),
    "done": ("ok", "Done"),
    "capped": ("warn", "Stopped at a cap"),
    "cancelled": ("off", "Cancelled"),
    "interrupted": ("bad", "Interrupted"),
    "failed": ("bad", "Failed"),
    "created": ("ok", "Created"),
    "updated": ("ok", "Updated"),
    "unchanged": ("off", "Unchanged"),
    "kept": ("off", "Edited, left alone"),
    "conflict": ("warn", "Edited, not replaced"),
    "removed": ("off", "Removed"),
    "draft": ("off", "Not published"),
}


@register.filter
def state_badge(state: str) -> SafeString:
    """For an exploration's status, or what it did to a page."""
    return badge(*_BADGES[state])


@register.filter
def cost(spend: Spend) -> str:
    if not spend.responses:
        return "Nothing"
    return dollars(spend.usd) if spend.priced else f"{spend.tokens:,} tokens"


@register.simple_tag
def explored(bank: str, page_id: str, body: str) -> dict[str, Any] | None:
    record = ExploredPage.find(connection.current(), bank, page_id)
    return {"record": record, "drift_status": page_drift.known(record, body)} if record else None
