from django import template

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
