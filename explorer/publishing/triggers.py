"""When a server with a model refreshes the explored pages. Each refresh is several model calls."""

from collections.abc import Mapping
from typing import Any

from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER
from dashboard.hindsight.types import Node
from dashboard.mirror.changes import invalidate
from dashboard.server.connection import Connection
from explorer.survey import SurveyPage
from pages import standard_pages
from pages.editing import writing

MIN_REFRESH_SECONDS = 3600
_INTERVAL = "min_refresh_interval_seconds"


def trigger_for(page: SurveyPage, at_top: bool) -> dict[str, Any]:
    """For a new page. One that shares its bank with another repo's pages reads only its own repo's memories."""
    return standard_pages.TRIGGER | ({} if at_top else {"tags_match": "all_strict"}) | _timing(page)


def update(connection: Connection, bank: str, page: SurveyPage, node: Node) -> None:
    """Gives a page that refreshes at every new memory the timing of a new one, unless someone chose its trigger."""
    if not (node.model_id and _is_as_seeded(node.trigger)):
        return
    with writing.locked(connection, bank):
        try:
            connection.client.models.update(bank, node.model_id, trigger=_timing(page))
        finally:
            invalidate(connection, bank)


def _timing(page: SurveyPage) -> dict[str, Any]:
    """A sub-page has the interval too. If someone switches its refresh on, that tells it from a page as seeded."""
    return {_INTERVAL: MIN_REFRESH_SECONDS} | ({"refresh_after_consolidation": False} if page.folder else {})


def _is_as_seeded(trigger: Mapping[str, Any]) -> bool:
    """As an earlier release, the template or the early plugin left it. The later plugin sets a schedule."""
    seeded = {**DEFAULT_PAGE_TRIGGER, **standard_pages.TRIGGER}
    return trigger.get(_INTERVAL) is None and _choices(trigger) == _choices(seeded)


def _choices(trigger: Mapping[str, Any]) -> dict[str, Any]:
    """Without the server's defaults, and without `tags_match`, in which those three differ."""
    stated = {key: value for key, value in trigger.items() if value and key != "tags_match"}
    return stated | {"fact_types": sorted(stated.get("fact_types", ()))}
