"""The feed's screen and JSON, and the diff of one page change."""

from dataclasses import asdict
from datetime import date, timedelta
from itertools import islice
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from dashboard.hindsight.types import Memory
from dashboard.mirror import tree_cache
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.error_pages import wants_json
from pages.editing.history import diffs
from pages.editing.views.screens import node_context
from pages.feed import entries, page_changes
from pages.feed.entries import Entry, Feed
from pages.lookup import node_or_404

ENTRIES = 20
#: Of each entry's facts or pages. The rest are behind a link.
ROWS = 3
_WEEK = timedelta(days=7)
_DAY = timedelta(days=1)


@require_safe
def learned(request: HttpRequest, bank: str) -> HttpResponse:
    """The seven days up to ?until=, or all of that day's entry ?source=."""
    server, today, source = connection.current(), timezone.now().date(), request.GET.get("source", "")
    last = min(_day(request.GET.get("until", "")) or today, today)
    feed = Feed(server, tree_cache.get(server, bank), last if source else last - _WEEK + _DAY, last)
    number, items = paging.asked_for(request), None
    shown: list[tuple[Entry, list[Any]]] = []
    if not source:
        shown = [(entry, entry.items[:ROWS]) for entry in islice(feed, (number - 1) * ENTRIES, number * ENTRIES + 1)]
    elif entry := next((entry for entry in feed if entry.source == source), None):
        items = paging.page_of(request, entry.items)
        shown = [(entry, list(items))]
    has_next = items.has_next() if items else len(shown) > ENTRIES
    rows = [(entry, some, _url(bank, until=entry.day, source=entry.source)) for entry, some in shown[:ENTRIES]]
    links = {
        "next": _url(bank, until=last, source=source, page=number + 1) if has_next else None,
        "earlier": _url(bank, until=feed.first - _DAY),
    }
    if wants_json(request):
        span = {"since": feed.first, "until": last, "warnings": _warnings(feed)}
        return JsonResponse(span | {"entries": [_as_json(*row) for row in rows]} | links)
    context = {"bank": bank, "tab": "learned", "feed": feed, "rows": rows, "items": items, "source": source}
    context |= {"today": today, "number": number, "warnings": _warnings(feed), "back": request.get_full_path()}
    return render(request, "feed/learned.html", context | links | {"later": last < today and last + _WEEK})


@require_safe
def change(request: HttpRequest, bank: str, revision_id: int) -> HttpResponse:
    history = page_changes.saved(connection.current(), bank)
    if not (revision := history.filter(pk=revision_id).first()):
        raise Http404("The history of this bank's pages has no such change.")
    tree, node = node_or_404(bank, revision.page_id, "page")
    before = history.filter(page_id=node.id, at__lt=revision.at).exclude(body=revision.body).last()
    diff = diffs.compare(before.body if before else "", revision.body)
    return render(
        request, "feed/change.html", node_context(tree, node, revision=revision, diff=diff, outage=tree.error)
    )


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text) if text else None
    except ValueError:
        day = date.min
    if day and day.year < 1970:
        raise Problem("“until” must be a day from 1970 on, written as 2026-01-31.")
    return day


def _url(bank: str, **query: date | str | int) -> str:
    return reverse("feed:learned", args=[bank], query={name: str(value) for name, value in query.items() if value})


def _warnings(feed: Feed) -> list[str]:
    found = [f"Only the latest {entries.MAX_FACTS:,} facts of {day} were read." for day in feed.cut]
    if not feed.has_facts:
        found.append("Only page changes are shown: listing facts by day needs Hindsight 0.10.1 or later.")
    if feed.tree.error:
        found.append(f"The latest page changes may be missing. {feed.tree.error}")
    return found


def _as_json(entry: Entry, some: list[Any], url: str) -> dict[str, Any]:
    about = {"day": entry.day, "at": entry.at, "kind": entry.kind, "document": entry.document_id or None}
    who = {name: value or None for name, value in asdict(entry.author).items()}
    return about | who | {"count": len(entry.items), "items": [*map(_item_as_json, some)], "url": url}


def _item_as_json(item: Memory | page_changes.Change) -> dict[str, Any]:
    if isinstance(item, Memory):
        state = {"corrected": bool(item.edited_at), "invalidated": item.invalidated}
        return {"id": item.id, "text": item.text, "type": item.type, "document": item.document_id} | state
    return {"id": item.page_id} | {key: getattr(item, key) for key in ("path", "action", "at", "times", "note", "url")}
