"""What the modules for each kind of resource share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from .replies import Listing, Record

if TYPE_CHECKING:
    from .client import Client

T = TypeVar("T")


class Resource:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._transport = client.transport

    @property
    def _legacy(self) -> bool:
        return self._client.abilities().legacy

    def _get(self, path: str, **params: Any) -> Record:
        return self._call("GET", path, params=params)

    def _call(self, method: str, path: str, **options: Any) -> Record:
        return Record(self._transport.json(method, path, **options))

    def _listing(
        self, bank: str, path: str, parse: Callable[[Record], T], *, key: str = "items", **params: Any
    ) -> Listing[T]:
        reply = self._get(path, **params)
        items = [parse(row) for row in reply.rows(key)]
        if not items:
            self._require_bank_on_legacy(bank)
        return Listing(items, reply.need("total", int), params.get("offset", 0))

    def _everything(self, path: str, parse: Callable[[Record], T], **params: Any) -> list[T]:
        """All rows of a list for which old servers give no total."""
        size = 1000
        found: list[T] = []
        while True:
            rows = self._get(path, limit=size, offset=len(found), **params).rows("items")
            found += map(parse, rows)
            if len(rows) < size:
                return found

    def _require_bank_on_legacy(self, bank: str) -> None:
        """Old servers answer for an unknown bank as they do for an empty one."""
        if self._legacy:
            self._client.banks.require(bank)


def walk(fetch: Callable[[int], Listing[T]], identity: Callable[[T], object]) -> Iterator[T]:
    """Every row of a paged list, once each, even where new rows push old ones onto the next page."""
    seen = set()
    offset = 0
    while True:
        listing = fetch(offset)
        for item in listing.items:
            if identity(item) not in seen:
                seen.add(identity(item))
                yield item
        offset += len(listing.items)
        if not listing.items or offset >= listing.total:
            return


def without_none(**fields: Any) -> dict[str, Any]:
    """The fields that the caller set."""
    return {name: value for name, value in fields.items() if value is not None}
