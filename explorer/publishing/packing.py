"""Deciding which facts share a document. No calls.

The server embeds every fact of a document that it is sent, and cannot delete a single fact. So a stored document
stays while all its facts are wanted. When one is not, the rest are sent again in smaller documents, apart from the
new facts. Facts that change often thus end up in tiny documents, and the others stay where they are.
"""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from explorer.survey import Fact, FactDocument

FACTS_PER_DOCUMENT = 24
#: For facts that are sent after the first time: those whose document broke up, and the new ones.
SURVIVORS_PER_DOCUMENT = 4
NEW_FACTS_PER_DOCUMENT = 2


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def max_documents(facts: int) -> int:
    return 4 + facts // 3


@dataclass
class Topic:
    """The facts of one page: those that are wanted, and the documents that hold them now."""

    prefix: str
    source: FactDocument | None
    #: The keys of each stored document's facts, by its id.
    stored: Mapping[str, Sequence[str]]
    wanted: dict[str, Fact] = field(init=False)
    #: The documents that have to go, each with those of its facts that must be sent again.
    broken: dict[str, list[Fact]] = field(init=False, default_factory=dict)
    new: list[Fact] = field(init=False)

    def __post_init__(self) -> None:
        self.wanted = {key_of(fact.text): fact for fact in (self.source.facts if self.source else ())}
        free = dict(self.wanted)
        whole = {}
        # An interrupted run may have left a fact in two documents. The larger is dearer to send again, so it stays.
        for name, keys in sorted(self.stored.items(), key=lambda item: (-len(item[1]), item[0])):
            if keys and len(set(keys)) == len(keys) and all(key in free for key in keys):
                whole[name] = [free.pop(key) for key in keys]
        for name in sorted(self.stored.keys() - whole.keys()):
            self.broken[name] = [free.pop(key) for key in self.stored[name] if key in free]
        self.new = list(free.values())
        # Too many small documents: the smallest are joined with what is sent anyway.
        while whole and len(whole) + self._fewest_needed() > max_documents(len(self.wanted)):
            name, facts = whole.popitem()
            self.broken[name] = facts

    @property
    def cost(self) -> int:
        return len(self.new) + sum(map(len, self.broken.values()))

    def documents(self) -> Iterator[tuple[str, list[Fact]]]:
        """What to send, by id. The ids of broken documents are used again, which replaces those in the same import."""
        staying = self.stored.keys() - self.broken.keys()
        unused = (name for number in count(1) if (name := f"{self.prefix}:{number}") not in self.stored)
        names = iter(self.broken)
        for facts in self._pieces(max_documents(len(self.wanted)) - len(staying)):
            yield next(names, None) or next(unused), facts

    def _fewest_needed(self) -> int:
        return math.ceil(self.cost / FACTS_PER_DOCUMENT)

    def _pieces(self, room: int) -> list[list[Fact]]:
        survivors = [fact for facts in self.broken.values() for fact in facts]
        if self.stored:
            for growth in range(FACTS_PER_DOCUMENT - SURVIVORS_PER_DOCUMENT + 1):
                pieces = _split(survivors, SURVIVORS_PER_DOCUMENT + growth)
                pieces += _split(self.new, NEW_FACTS_PER_DOCUMENT + growth)
                if len(pieces) <= room:
                    return pieces
        return _split(survivors + self.new, FACTS_PER_DOCUMENT)


def hold_back(topics: Sequence[Topic], max_facts: int, *, purge: bool) -> None:
    """Cuts what the topics send down to `max_facts`.

    Taking away what is no longer true comes first. A broken document stays whole until its other facts can be sent
    again, unless it is purged: those facts then wait like new ones.
    """
    left = max_facts
    broken = [(topic, name) for topic in topics for name in topic.broken]
    for topic, name in sorted(broken, key=lambda each: len(each[0].broken[each[1]])):
        survivors = topic.broken[name]
        # Even a deletion alone makes a server with a model consolidate and refresh.
        if max_facts and len(survivors) <= left:
            left -= len(survivors)
        elif purge and not topic.wanted.keys() >= set(topic.stored[name]):
            topic.broken[name], left = survivors[:left], 0
        else:
            del topic.broken[name]
    new = sorted(((topic, fact) for topic in topics for fact in topic.new), key=lambda each: -each[1].weight)
    chosen = {(topic.prefix, fact) for topic, fact in new[:left]}
    for topic in topics:
        topic.new = [fact for fact in topic.new if (topic.prefix, fact) in chosen]


def _split(facts: list[Fact], size: int) -> list[list[Fact]]:
    """Neighbours stay together, since they tend to change together."""
    return [facts[start : start + size] for start in range(0, len(facts), size)]
