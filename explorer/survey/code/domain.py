"""Which types an application is about: those that it stores, and that its routes and its README name."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable

from explorer.survey.code.graph import Definition

_HOME = re.compile(r"(?i)[/.](?:models?|domains?|entit(?:y|ies)|\w*aggregates?)[/.]")
_PLURAL = re.compile(r"(?:ies|ves|ve|es|[sefy])$")
_VARIANT = re.compile(
    r"^(?:Base|Abstract|Create|Update|Find|Delete|Has|Application(?=Record))"
    r"|.(?:Base|Create|Update|Request|Response|Dto|DTO|Params|Options|Input|Result|Type|Factory|Controller|Service"
    r"|Repo|Repository|Interface|Trait|Mixin|Builder|Serializer|ViewModel|Configuration|Search|Filter|Query)$"
)
_STORED, _NAMED_AS_TABLE, _AT_HOME = 1.0, 0.85, 0.3


def domain(
    definitions: Iterable[Definition],
    models: Collection[tuple[str, str]],
    tables: Iterable[str],
    routes: Collection[str],
    readme: str,
) -> dict[Definition, float]:
    """How sure and how central each is, from 0 upwards. A library, which has neither tables nor routes, has none."""
    stored = {_noun(table) for table in tables}
    if not stored and not routes:
        return {}
    in_routes = Counter(
        noun for path in routes for noun in set(map(_noun, {*path.split("/"), *re.split(r"[/-]", path)}))
    )
    in_readme = Counter(map(_noun, re.findall(r"(?<![\w/.-])[A-Za-z]{3,}(?![\w/])", readme)))
    with_class = {_noun(name) for _, name in models}
    found = {}
    for definition in definitions:
        symbol = definition.symbol
        if not symbol.is_type:
            continue
        noun = _noun(re.sub(r"(?<=.)(?:Entity|Model)$", "", symbol.name))
        at_home = _HOME.search(f"/{definition.path}") is not None
        if (definition.path, symbol.name) in models:
            certainty = _STORED
        elif noun in stored and noun not in with_class:
            certainty = _NAMED_AS_TABLE * (1 if at_home else 0.7)
        elif at_home and not _VARIANT.search(symbol.name) and symbol.kind not in ("trait", "enum", "module"):
            certainty = _AT_HOME * (2 if in_routes[noun] and not models else 1)
        else:
            continue
        # A BookmarkAsset may be served as /assets, and a Bookshelf as /shelves.
        partly = (times for part, times in in_routes.items() if len(part) > 3 and noun.endswith(part))
        served = max(in_routes[noun], max(partly, default=0) / 3)
        found[definition] = certainty * (1 + 0.5 * math.log1p(served) + 0.4 * math.log1p(in_readme[noun]))
    return found


def _noun(name: str) -> str:
    """The same for `OrderItem`, `order_items` and `order-items`."""
    bare = name.rpartition(".")[2].lower().replace("_", "").replace("-", "")
    return _PLURAL.sub("", bare.replace("sses", "ss").replace("uses", "us"))
