"""Which calls and strings reach the database, and which of its tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.survey.code.names import Names
from explorer.survey.reference.flows.classes import Classes
from explorer.survey.reference.flows.links import Link, Reach, Site, links_of
from explorer.survey.reference.flows.models import Models
from explorer.survey.reference.flows.values import Values
from explorer.survey.rules.matches import Expression, Kind

# Methods are compared in snake case, without `!`, `?` and `Async`.
_WRITES = re.compile(
    r"(?:bulk_|force_|(?:get|find|first|update)_or_|execute_)?"
    r"(?:save|create|insert|updates?|upsert|delete|destroy|remove|add|persist|merge|increment|decrement|touch|truncate)"
    r"(?:_(?:all|many|one|range|by\w*|into|from|table|columns?|attributes?|instance|and_flush|quietly|counters))?"
    r"|soft_(?:delete|remove)|find\w*_and_(?:update|delete|remove)"
)
_READS = re.compile(
    r"(?:find|where|select|first|single|count|exists|filter|order|paginate|query)(?:_\w+)?|create_query_builder"
    r"|get(?:_(?:object_|list_)?or_404|_one|_many)?|all|any|last|take|from|table|exclude|joins?|includes?|pluck"
    r"|aggregate|group_by|values(?:_list)?|to_(?:list|array)|scalars?|preload|model"
)
_RUNS = re.compile(r"(?:exec|execute|query|fetch|raw|prepare|save_changes)(?:_\w+)?")
#: A repository's methods go on as their author likes.
_REPOSITORY_WRITES = re.compile(r"(?:save|create|insert|update|upsert|delete|remove|add|set|store)(?:_\w+)?")
_REPOSITORY_READS = re.compile(r"(?:find|get|list|load|fetch|read|search|count|exists|select|first)(?:_\w+)?")
_ON_A_ROW = re.compile(r"(?:force_|soft_)?(?:save|update|delete|destroy|remove|touch|increment|decrement)\w*")
_MANAGER = re.compile(r"\w*(?:objects|query|manager)")
_BUILDERS = re.compile(r"select|insert(?:_into)?|update|delete|get_(?:object|list)_or_404")
_NAMES_TABLE = re.compile(r"(?:select_|delete_)?from|(?:insert_)?into|(?:update_)?table|knex|db|trx")

_REPOSITORY = re.compile(r"\w*(?:Repository|Repo|Dao|DAO)(?:Base|Interface)?|DbSet|Model")
_CONNECTION = re.compile(
    r"\w*(?:DbContext|EntityManager|JdbcTemplate|JdbcClient|DSLContext|Database)|DB|Tx|PrismaClient"
)
_HANDLE = re.compile(
    r"(?i)[_@]?(?:db\w*|\w*_db|database|\w*session|prisma|knex|tx|trx|em|\w*manager|conn\w*|dsl|diesel)"
)

_SQL = re.compile(r"(?i)[\s(]*(?:with|select|insert|update|delete)\s")
_SQL_TABLE = re.compile(r"""(?i)\b(into|update|delete\s+from|from|join)\s+(?:["`\[]?\w+["`\]]?\.)?["`\[]?(\w+)""")
_SURELY_SQL = re.compile(r"INSERT INTO|DELETE FROM|\sSET\s|\sFROM\s")


class Access(NamedTuple):
    line: int
    through: str  # the call, or "" for SQL
    table: str = ""  # empty where it is not known
    writes: bool = False


class Storage:
    def __init__(self, names: Names, classes: Classes, models: Models, values: Values) -> None:
        self._names, self._classes, self._models, self._values = names, classes, models, values

    def in_call(self, call: Expression, reach: Reach, site: Site) -> Iterator[Access]:
        """By the part of a call that leads out of the repo's own code."""
        verbs = [(link, _snake(link.name)) for link in reach.rest if link.arguments is not None]
        if not verbs:
            return
        links = links_of(call)
        if found := self._on_model(reach, verbs) or self._on_handle(reach, verbs, links, site):
            link, table, writes = found
            through = ".".join(
                one.name for one in links[: links.index(link) + 1] if one.name not in ("self", "this", "")
            )
            yield Access(call.line, through, table, writes)
        for link, verb in verbs:
            constants = (one for one in link.arguments or () if one.kind == Kind.NAME and _RUNS.fullmatch(verb))
            for constant in constants:
                yield from self.in_sql(self._names.text(site.path, constant) or "", call.line)

    def in_string(self, string: Expression) -> Iterator[Access]:
        parts = string.items if string.kind == Kind.JOIN else [string]
        return self.in_sql("".join(part.text if part.kind == Kind.TEXT else "?" for part in parts), string.line)

    def in_sql(self, text: str, line: int) -> Iterator[Access]:
        """Prose may start with "Select" too, so it takes a known table, or else keywords in capitals."""
        if not _SQL.match(text):
            return
        named = [(word.lower(), self._models.named(name)) for word, name in _SQL_TABLE.findall(text)]
        is_sure = bool(_SURELY_SQL.search(text))
        if is_sure or re.search(r"(?i)[*=(?$,]|\bwhere\b", text):
            known = [Access(line, "", table, word not in ("from", "join")) for word, table in named if table]
            yield from [access for access in known if access.writes] or known[:1]
        if is_sure and not any(table for _, table in named):
            yield Access(line, "")

    def _on_model(self, reach: Reach, verbs: list[tuple[Link, str]]) -> tuple[Link, str, bool] | None:
        """As `Book.objects.filter(…)` or `book.save()`. Past a name that is no verb, it may be another table's turn."""
        table = self._models.table(reach.value.binding)
        if not table:
            return None
        link, verb = verbs[0]
        if reach.value.is_instance:
            is_write = link is reach.rest[0] and _ON_A_ROW.fullmatch(verb) and _WRITES.fullmatch(verb)
            return (link, table, True) if is_write else None
        if not all(_MANAGER.fullmatch(one.name) for one in reach.rest[: reach.rest.index(link)]):
            return None
        for link, verb in verbs:
            if _WRITES.fullmatch(verb):
                return link, table, True
            if not _READS.fullmatch(verb):
                break
        return next(((link, table, False) for link, verb in verbs if _READS.fullmatch(verb)), None)

    def _on_handle(
        self, reach: Reach, verbs: list[tuple[Link, str]], links: list[Link], site: Site
    ) -> tuple[Link, str, bool] | None:
        """On a repository, a session or a connection, or with a function that builds a statement."""
        lineage = [reach.value, *self._classes.bases(reach.value.binding)]
        types = [one.type or (one.binding.name if one.binding else "") for one in lineage]
        first, first_verb = verbs[0]
        held = self._models.table(*(binding for one in lineage for binding in one.of[:1]))
        is_repository = any(_REPOSITORY.fullmatch(name) and (held or name != "Model") for name in types)
        is_connection = any(map(_CONNECTION.fullmatch, types))
        written = next((link for link, verb in verbs if _WRITES.fullmatch(verb)), None)
        if (is_repository or is_connection) and first is reach.rest[0] and (held or reach.value.binding):
            writes = bool(_REPOSITORY_WRITES.fullmatch(first_verb) or written)
            if writes or _REPOSITORY_READS.fullmatch(first_verb) or any(_READS.fullmatch(verb) for _, verb in verbs):
                return written or first, held or self._named(verbs, links, site), writes
        before = links[: links.index(first) + 1]
        is_handle = is_connection or any(_HANDLE.fullmatch(link.name) for link in before)
        if not (is_handle or (len(before) == 1 and _BUILDERS.fullmatch(first_verb))):
            return None
        known = written or next((link for link, verb in verbs if _READS.fullmatch(verb) or _RUNS.fullmatch(verb)), None)
        table = self._named(verbs, links, site) if known else ""
        return (known, table, bool(written)) if known and (table or is_connection) else None

    def _named(self, verbs: list[tuple[Link, str]], links: list[Link], site: Site) -> str:
        """The table that a statement is about: by a string, a model among its arguments, or as in `prisma.book`."""
        for link, verb in verbs:
            first = next(iter(link.arguments or ()), None)
            if first and first.string and _NAMES_TABLE.fullmatch(verb):
                return self._models.named(first.string.partition(" ")[0])
        for link, verb in sorted(verbs, key=lambda pair: pair[1] not in ("from", "select_from", "model")):
            if link.arguments and (_WRITES.fullmatch(verb) or _READS.fullmatch(verb)):
                given = self._values.value(link.arguments[0], site)
                if table := self._models.table(given.binding, *given.of[:1]):
                    return table
        at = links.index(verbs[0][0])
        is_delegate = at > 1 and re.fullmatch(
            r"(?:find|create|update|upsert|delete|count|aggregate|group)\w*", verbs[0][1]
        )
        return self._models.behind(links[at - 1].name) if is_delegate else ""


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.rstrip("!?").removesuffix("Async")).lower()
