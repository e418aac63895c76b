"""Reading the server's JSON: extra fields are ignored, and a missing or mistyped one is a named error."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

from .errors import NotHindsight

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Listing(Generic[T]):
    """One stretch of a longer list."""

    items: list[T]
    total: int
    offset: int = 0


class Record:
    """One JSON object. `need` and `rows` insist on a field; the other readers give an empty value without it."""

    __slots__ = ("data",)

    def __init__(self, data: object) -> None:
        if not isinstance(data, dict):
            raise _unexpected("is not the JSON object that was expected")
        self.data: dict[str, Any] = data

    def need(self, key: str, kind: type[T]) -> T:
        value = self.maybe(key, kind)
        if value is None:
            raise _unexpected(f"lacks the field “{key}”")
        return value

    def maybe(self, key: str, kind: type[T]) -> T | None:
        value = self.data.get(key)
        if value is None or isinstance(value, kind):
            return value
        raise _unexpected(f"has the wrong kind of value in the field “{key}”")

    def text(self, *keys: str) -> str:
        """The first of these fields that is filled; versions of the server spell some differently."""
        for key in keys:
            if value := self.maybe(key, str):
                return value
        return ""

    def count(self, key: str) -> int:
        return self.maybe(key, int) or 0

    def number(self, key: str) -> float:
        value = self.data.get(key)
        return value if isinstance(value, float) else float(self.count(key))

    def time(self, key: str) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self.text(key))
        except ValueError:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    def strings(self, key: str) -> tuple[str, ...]:
        return tuple(map(str, self.maybe(key, list) or ()))

    def mapping(self, key: str) -> dict[str, Any]:
        return self.maybe(key, dict) or {}

    def child(self, key: str) -> "Record":
        return Record(self.mapping(key))

    def children(self, key: str) -> list["Record"]:
        return [Record(row) for row in self.maybe(key, list) or ()]

    def rows(self, key: str) -> list["Record"]:
        return [Record(row) for row in self.need(key, list)]


def records(data: object) -> list[Record]:
    if not isinstance(data, list):
        raise _unexpected("is not the JSON list that was expected")
    return [Record(row) for row in data]


def _unexpected(what: str) -> NotHindsight:
    return NotHindsight(
        f"The server's answer {what}. Check that HINDSIGHT_API_URL names Hindsight's API, version 0.9 or later."
    )
