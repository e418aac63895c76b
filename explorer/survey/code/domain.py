"""Which types an application is about: those that it stores, and that its routes and its README name."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from explorer.survey.code.graph import Definition
from explorer.survey.docs.prose import noun_key
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.data.tables import Schema, Table

_HOME = re.compile(r"(?i)[/.](?:models?|domains?|entit(?:y|ies)|\w*aggregates?)[/.]")
_VARIANT = re.compile(
    r"^(?:Base|Abstract|Create|Update|Find|Delete|Has|Application(?=Record))"
    r"|.(?:Base|Create|Update|Request|Response|Dto|DTO|Params|Options|Input|Result|Type|Factory|Controller|Service"
    r"|Repo|Repository|Interface|Trait|Mixin|Builder|Serializer|ViewModel|Configuration|Search|Filter|Query)$"
)
#: How surely a type belongs to the domain, by what shows it.
_STORED, _NAMED_AS_TABLE, _AT_HOME = 1.0, 0.85, 0.3


class Domain:
    """That of a library, which has neither tables nor routes, is empty."""

    def __init__(self, definitions: Iterable[Definition], schema: Schema, api: Api, readme: str) -> None:
        self._models = {(table.model.path, model_name(table)) for table in schema.tables if table.model}
        self._tables = {noun_key(model_name(table)): table for table in schema.tables}
        self._referred_to = Counter(target for table in schema.tables for target in table.targets)
        paths = sorted({route.path for route in api.routes})
        self._in_routes = Counter(noun for path in paths for noun in set(map(noun_key, path.split("/"))))
        self._in_readme = Counter(map(noun_key, re.findall(r"(?<![\w/.-])[A-Za-z]{3,}(?![\w/])", readme)))
        types = [one for one in definitions if _is_record(one)] if schema.tables or paths else []
        self._with_class = {noun_key(one.symbol.name) for one in types if (one.path, one.symbol.name) in self._models}
        certainty = {one: sure for one in types if (sure := self._certainty(one))}
        #: How sure and how central each type is, from 0 upwards.
        self.shares = {one: sure * self._centrality(_subject(one)) for one, sure in certainty.items()}
        self.stored = {one for one in certainty if _subject(one) in self._tables or certainty[one] == _STORED}

    def bare_tables(self) -> list[Table]:
        """The tables, most central first, if the code has types for few of them, as with Prisma or plain SQL."""
        if len({one.symbol.name for one in self.stored}) * 3 >= min(len(self._tables), 30):
            return []
        by_centrality = sorted(self._tables, key=self._centrality, reverse=True)
        return [self._tables[noun] for noun in by_centrality]

    def _certainty(self, definition: Definition) -> float:
        symbol, noun = definition.symbol, _subject(definition)
        at_home = _HOME.search(f"/{definition.path}") is not None
        if (definition.path, symbol.name) in self._models:
            return _STORED
        if noun in self._tables and noun not in self._with_class:
            return _NAMED_AS_TABLE * (1 if at_home else 0.7)
        if at_home and not _VARIANT.search(symbol.name) and symbol.kind not in ("trait", "enum", "module"):
            return _AT_HOME * (2 if self._in_routes[noun] and not self._models else 1)
        return 0

    def _centrality(self, noun: str) -> float:
        # A BookmarkAsset may be served as /assets, and a Bookshelf as /shelves.
        partly = (self._in_routes[noun[start:]] for start in range(1, len(noun) - 3))
        served = max(self._in_routes[noun], max(partly, default=0) / 3)
        referred_to = self._referred_to[self._tables[noun].name] if noun in self._tables else 0
        return 1 + 0.5 * math.log1p(served) + 0.4 * math.log1p(self._in_readme[noun]) + 0.3 * math.log1p(referred_to)


def _is_record(definition: Definition) -> bool:
    symbol = definition.symbol
    return symbol.kind == "struct" and symbol.public if definition.path.endswith(".go") else symbol.is_type


def model_name(table: Table) -> str:
    return (table.model.name if table.model and table.model.name else table.name).rpartition(".")[2]


def _subject(definition: Definition) -> str:
    return noun_key(definition.symbol.name)
