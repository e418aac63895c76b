"""Dataclasses that are kept in a JSON column."""

from typing import TYPE_CHECKING, Any, Self, cast

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_ADAPTERS: dict[type, "TypeAdapter[Any]"] = {}


class StoredAsJson:
    """The field names are the stored keys, so a field is never renamed, and a new one needs a default."""

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Self:
        return cast(Self, _adapter(cls).validate_python(stored))

    def dump(self) -> dict[str, Any]:
        return cast(dict[str, Any], _adapter(type(self)).dump_python(self, mode="json"))


def _adapter(cls: type) -> "TypeAdapter[Any]":
    # The models import this module, and most commands never read an exploration.
    from pydantic import TypeAdapter

    if cls not in _ADAPTERS:
        _ADAPTERS[cls] = TypeAdapter(cls)
    return _ADAPTERS[cls]
