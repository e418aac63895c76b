"""One page of a list, for `{% pagination %}`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.http import HttpRequest

from dashboard.hindsight.types import Listing

T = TypeVar("T")
SIZE = 50


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    number: int
    size: int = SIZE


def fetched(request: HttpRequest, fetch: Callable[..., Listing[T]]) -> Page[T]:
    """`fetch` takes `limit` and `offset`. A page past the end, as after a deletion, gives the last one."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    listing = fetch(limit=SIZE, offset=(number - 1) * SIZE)
    if not listing.items and number > 1:
        number = max(-(-listing.total // SIZE), 1)
        listing = fetch(limit=SIZE, offset=(number - 1) * SIZE)
    return Page(listing.items, listing.total, number)


def sliced(request: HttpRequest, rows: Sequence[T]) -> Page[T]:
    return fetched(request, lambda limit, offset: Listing(list(rows[offset : offset + limit]), len(rows)))
