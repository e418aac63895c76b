"""Which symbols a newcomer should learn first."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable

from explorer.survey.code.components import Components
from explorer.survey.code.graph import Definition, Graph
from explorer.survey.code.inventory import Inventory

_ERRORS = ("Error", "Exception", "Warning")
_PLUMBING = re.compile(r"(?:Utils?|Helpers?|Constants|Preconditions|Guard)$|^(?:is|has)[A-Z_]|__")


def is_error(definition: Definition) -> bool:
    symbol = definition.symbol
    if definition.path.endswith(".go"):
        return "error" in symbol.bases
    return symbol.is_type and any(name.endswith(_ERRORS) for name in (symbol.name, *symbol.bases))


class Ranking:
    """Scores by reach on the reference graph, and by what the repo's authors chose to explain and to show."""

    def __init__(
        self,
        inventory: Inventory,
        graph: Graph,
        components: Components,
        manual: Collection[str],
        models: Collection[tuple[str, str]],
    ) -> None:
        """`models` has the path and the name of each class that stands for a table."""
        self._models = models
        self._graph = graph
        self._owner = {path: component for component in components.all for path in component.paths}
        guides = " ".join(inventory.text(path)[:60_000] for path in inventory.guides("readme|index")[:2])
        # A plain word counts only where it is written as code.
        self._shown = {*re.findall(r"(?<=[`.\[:])\w+|\w+(?=\()|\b[A-Za-z][a-z]*[A-Z_]\w*", guides), *manual}
        self._shown |= set(re.findall(r"(?<=[a-z] )[A-Z]\w+", guides))
        self._manual = manual
        self._scores = {definition: self._score(definition) for definition in graph.definitions()}

    def best(self, paths: Iterable[str] | None = None) -> list[Definition]:
        """Highest first, each name once."""
        found = sorted(self._graph.definitions(paths), key=self._scores.__getitem__, reverse=True)
        names: dict[str, Definition] = {}
        for definition in found:
            names.setdefault(definition.symbol.name, definition)
        return list(names.values())

    def score(self, definition: Definition) -> float:
        return self._scores[definition]

    def _score(self, definition: Definition) -> float:
        symbol = definition.symbol
        # Breadth counts for more than volume: a hundred sibling files that all extend one base are one idea.
        reach = Counter(map(self._owner.__getitem__, definition.users)) if definition.users else {}
        score: float = sum(files**0.65 for files in reach.values()) + min(len(definition.subtypes), 25) ** 0.5 * (
            1 if reach else 0.3
        )
        score += 0.3 * math.log1p(symbol.local_uses) + 0.15 * math.log1p(symbol.end - symbol.line)
        if symbol.name in self._shown:
            score = score * 1.3 + 1.5
        score *= 1 + min(len(symbol.members), 20) / 25
        score *= (1.5 if symbol.name in self._manual else 1 if symbol.doc else 0.65) * (1 if symbol.public else 0.4)
        if "include/" in definition.path:  # the public face of a C library
            score *= 1.5
        if symbol.kind == "annotation" or _PLUMBING.search(symbol.name) or is_error(definition):
            score *= 0.3
        if "eprecated" in symbol.doc or "compat" in definition.path or "Internal" in symbol.name[-8:]:
            score *= 0.5
        return score
