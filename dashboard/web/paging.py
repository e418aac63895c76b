"""The page of a list that `?page=` asks for, to be drawn with `{% pagination page %}`."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from dashboard.hindsight.types import Listing

T = TypeVar("T")
SIZE = 50


def page_of(request: HttpRequest, rows: Any, size: int = SIZE) -> Page[Any]:
    """Of a sequence or a queryset. A page past the end, as after a deletion, gives the last one."""
    return Paginator(rows, size).get_page(asked_for(request))


def fetched(request: HttpRequest, fetch: Callable[..., Listing[T]]) -> Page[T]:
    """Of a list that the server pages. `fetch` takes `limit` and `offset`, and its answer has the total too."""
    number = asked_for(request)
    listing = fetch(limit=SIZE, offset=(number - 1) * SIZE)
    page: Page[Any] = page_of(request, range(listing.total))
    if page.number != number:
        listing = fetch(limit=SIZE, offset=(page.number - 1) * SIZE)
    page.object_list = listing.items
    return page


def asked_for(request: HttpRequest) -> int:
    number = request.GET.get("page", "")
    return max(int(number), 1) if number.isdecimal() and len(number) < 8 else 1


def drop_poll_parameter(request: HttpRequest) -> None:
    """On a list that polls itself, links that keep the query string must not carry the poll's own parameter."""
    request.GET = request.GET.copy()  # type: ignore[assignment]
    request.GET.pop("seen", None)  # type: ignore[misc]
