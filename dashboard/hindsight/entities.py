"""Entities: the people, places and things that memories mention."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from .addresses import bank_path
from .operations import require_uuid
from .replies import Listing, Record
from .resource import Resource, walk


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    name: str
    mentions: int
    first_seen: datetime | None
    last_seen: datetime | None


@dataclass(frozen=True, slots=True)
class Neighbour:
    id: str
    name: str
    shared: int  # How often the two were mentioned together.


class Entities(Resource):
    def list(self, bank: str, *, limit: int = 50, offset: int = 0) -> Listing[Entity]:
        """Most mentioned first."""
        return self._listing(bank, bank_path(bank, "entities"), _entity, limit=limit, offset=offset)

    def all(self, bank: str) -> Iterator[Entity]:
        return walk(lambda offset: self.list(bank, limit=1000, offset=offset), lambda entity: entity.id)

    def get(self, bank: str, entity_id: str) -> Entity:
        return _entity(self._get(bank_path(bank, "entities", require_uuid(entity_id, "entity"))))

    def neighbours(self, bank: str, entity_id: str, *, among: int = 5000) -> builtins.list[Neighbour]:
        """Closest first. The server has no route for one entity, so this looks among the bank's strongest pairs."""
        reply = self._get(bank_path(bank, "entities", "graph"), limit=among, min_count=1)
        names = {node.child("data").text("id"): node.child("data").text("label") for node in reply.rows("nodes")}
        found = []
        for edge in (row.child("data") for row in reply.rows("edges")):
            ends = {edge.text("source"), edge.text("target")}
            if entity_id in ends:
                found += [Neighbour(end, names.get(end, end), edge.count("weight")) for end in ends - {entity_id}]
        return sorted(found, key=lambda neighbour: (-neighbour.shared, neighbour.name))


def _entity(row: Record) -> Entity:
    return Entity(
        id=row.need("id", str),
        name=row.need("canonical_name", str),
        mentions=row.count("mention_count"),
        first_seen=row.time("first_seen"),
        last_seen=row.time("last_seen"),
    )
