"""The client itself: one connection pool, and an attribute for each kind of resource."""

import copy
from typing import Self

from .abilities import Abilities, Detector
from .addresses import API
from .archive import Archive
from .audit import Audit
from .backups import Backups
from .banks import Banks
from .directives import Directives
from .documents import Documents
from .entities import Entities
from .knowledge import Knowledge
from .memories import Memories
from .models import Models
from .operations import Operations
from .replies import Record
from .traces import Traces
from .transport import Transport


class Client:
    """Safe to share between threads. Making one sends nothing and never fails: a bad URL fails the first call."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self._detector = Detector()
        self._attach(Transport(url, token))

    def _attach(self, transport: Transport) -> None:
        self.transport = transport
        self.url = transport.url
        self.archive = Archive(self)
        self.audit = Audit(self)
        self.backups = Backups(self)
        self.banks = Banks(self)
        self.directives = Directives(self)
        self.documents = Documents(self)
        self.entities = Entities(self)
        self.knowledge = Knowledge(self)
        self.memories = Memories(self)
        self.models = Models(self)
        self.operations = Operations(self)
        self.traces = Traces(self)

    def within(self, seconds: float) -> Self:
        """A copy on the same pool, each of whose requests gives up after this long, retries included."""
        other = copy.copy(self)
        other._attach(self.transport.within(seconds))
        return other

    def abilities(self) -> Abilities:
        return self._detector.abilities(self.transport)

    def check(self) -> Abilities:
        """Proves both the URL and the token, which `abilities` does not: the version route needs no key."""
        Record(self.transport.json("GET", f"{API}/banks", params={"limit": 1})).rows("banks")
        return self.abilities()

    def close(self) -> None:
        self.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self.url!r})"
