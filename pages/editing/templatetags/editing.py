from collections.abc import Mapping

from django import template

from dashboard.banks.models import RefreshOverride
from dashboard.banks.spend import refresh_overrides
from dashboard.hindsight.types import Node
from dashboard.server import connection
from pages.editing.history import revisions, timeline
from pages.editing.models import Flag

register = template.Library()


@register.simple_tag
def raised_flags(bank: str, node: Node) -> list[Flag]:
    """One query, and no call to the server."""
    flags = timeline.flags(connection.current(), bank, node.id).filter(dismissed=False)
    return [flag for flag in flags if flag.is_news(node.question)]


@register.simple_tag
def current_revision_id(bank: str, node: Node) -> int | None:
    return revisions.saved(connection.current(), bank, node.id).values_list("pk", flat=True).last()


@register.simple_tag
def last_writer(bank: str, node: Node, body: str) -> Mapping[str, object] | None:
    """The `author` and `user` of the page's text, if its history has that text."""
    return revisions.saved(connection.current(), bank, node.id).filter(body=body).values("author", "user").last()


@register.simple_tag
def pause_of(bank: str, node: Node) -> str:
    """Why the page's automatic refresh is paused, as a `RefreshOverride.Reason`. Empty if it is not."""
    if node.trigger.get(refresh_overrides.INTERVAL) != refresh_overrides.NEVER:
        return ""
    ours = RefreshOverride.objects.filter(state__server=connection.current().key, state__bank=bank)
    latest = ours.filter(model_id=node.model_id or "").exclude(reason=RefreshOverride.Reason.SLOWED).last()
    return latest.reason if latest and refresh_overrides.in_force(latest, node.trigger) else ""
