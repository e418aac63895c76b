"""Which calls reach the database, and which of its tables."""

import re
from collections.abc import Iterator
from itertools import takewhile

from explorer.survey.code.names import Names
from explorer.survey.reference.flows import sql
from explorer.survey.reference.flows.classes import Classes
from explorer.survey.reference.flows.links import Access, Link, Reach, Site, Value, links_of
from explorer.survey.reference.flows.models import Models
from explorer.survey.reference.flows.values import Values
from explorer.survey.rules.matches import NOTHING, Expression, Kind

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
    r"|aggregate|group_by|values(?:_list)?|to_(?:list|array)|scalars?|preload|model|knex"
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
_ONLY_OF_AN_ORM = ("add", "add_all", "merge", "exec", "execute", "query", "scalar", "scalars")  # HTTP has sessions too
_HANDLE = re.compile(
    r"(?i)[_@]?(?:db\w*|\w*_db|database|\w*session|prisma|knex|tx|trx|em|\w*manager|conn\w*|dsl|diesel)"
)

Verbs = list[tuple[Link, str]]  # the links that are called, with their names in snake case
Found = tuple[Link, str, bool]  # the link that reaches storage, the table, and whether it writes


class Storage:
    def __init__(self, names: Names, classes: Classes, models: Models, values: Values) -> None:
        self._names, self._classes, self._models, self._values = names, classes, models, values

    def in_call(self, call: Expression, reach: Reach, site: Site) -> Iterator[Access]:
        """By the part of a call that leads out of the repo's own code."""
        verbs = [(link, _snake(link.name)) for link in reach.rest if link.arguments is not None]
        if not verbs:
            return
        links = links_of(call)
        if table := self._models.table(reach.value.binding):
            found = _on_model(reach, verbs, table)
        else:
            found = self._on_repository(reach, verbs, links, site)
        if found := found or self._on_handle(reach, verbs, links, site):
            link, table, writes = found
            through = ".".join(
                one.name for one in links[: links.index(link) + 1] if one.name not in ("self", "this", "")
            )
            yield Access(call.line, through, table, writes)
        for link, verb in verbs:
            constants = (one for one in link.arguments or () if one.kind == Kind.NAME and _RUNS.fullmatch(verb))
            for constant in constants:
                yield from sql.in_text(self._names.text(site.path, constant) or "", call.line, self._models)

    def _on_repository(self, reach: Reach, verbs: Verbs, links: list[Link], site: Site) -> Found | None:
        """On a class or interface that keeps one kind of thing, where the method's body is not known."""
        lineage = self._lineage(reach.value)
        first, first_verb = verbs[0]
        held = self._models.table(*(binding for one in lineage for binding in one.of[:1]))
        is_generic = any(one.of for one in lineage)
        if not any(_REPOSITORY.fullmatch(name) and (held or name != "Model") for name in map(_type, lineage)):
            return None
        # A `Repository` may as well be a thing of the domain, with getters.
        is_getter = first_verb.startswith("get_") and not (first.arguments or is_generic)
        only_builds = first_verb in ("create", "merge") and "Repository" in map(_type, lineage)  # as TypeORM's do
        if is_getter or only_builds or first is not reach.rest[0] or not (is_generic or reach.value.binding):
            return None
        written = first if _REPOSITORY_WRITES.fullmatch(first_verb) else _first(verbs, _WRITES)
        known = written or (first if _REPOSITORY_READS.fullmatch(first_verb) else _first(verbs, _READS))
        return (known, held or self._named(verbs, links, site), bool(written)) if known else None

    def _on_handle(self, reach: Reach, verbs: Verbs, links: list[Link], site: Site) -> Found | None:
        """On a session or a connection, or with a function that builds a statement.

        A variable's name alone proves nothing, so then the statement must also name a table.
        """
        first, first_verb = verbs[0]
        before = links[: links.index(first) + 1]
        made = reach.value.binding.value if reach.value.binding else NOTHING
        is_connection = (
            any(_CONNECTION.fullmatch(_type(one)) for one in self._lineage(reach.value))
            or (reach.value.type in ("Session", "AsyncSession") and first_verb in _ONLY_OF_AN_ORM)
            or made.text in ("mongoose.model", "sequelize.define")
        )
        is_handle = is_connection or any(_HANDLE.fullmatch(link.name) for link in before)
        written = _first(verbs, _WRITES)
        known = written or _first(verbs, _READS) or _first(verbs, _RUNS)
        if not known or not (is_handle or (len(before) == 1 and _BUILDERS.fullmatch(first_verb))):
            return None
        table = self._named(verbs, links, site)
        return (known, table, bool(written)) if table or is_connection or (is_handle and _table_name(verbs)) else None

    def _lineage(self, value: Value) -> list[Value]:
        return [value, *self._classes.bases(value.binding)]

    def _named(self, verbs: Verbs, links: list[Link], site: Site) -> str:
        """The table that a statement is about: by a string, a model among its arguments, or as in `prisma.book`."""
        if name := _table_name(verbs):
            return self._models.named(name)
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


def _on_model(reach: Reach, verbs: Verbs, table: str) -> Found | None:
    """As `Book.objects.filter(…)` or `book.save()`. Past a name that is no verb, it may be another table's turn."""
    link, verb = verbs[0]
    if reach.value.is_instance:
        is_write = link is reach.rest[0] and _ON_A_ROW.fullmatch(verb) and _WRITES.fullmatch(verb)
        return (link, table, True) if is_write else None
    if not all(_MANAGER.fullmatch(one.name) for one in reach.rest[: reach.rest.index(link)]):
        return None
    written = _first(
        list(takewhile(lambda pair: _WRITES.fullmatch(pair[1]) or _READS.fullmatch(pair[1]), verbs)), _WRITES
    )
    known = written or _first(verbs, _READS)
    return (known, table, bool(written)) if known else None


def _first(verbs: Verbs, kind: re.Pattern[str]) -> Link | None:
    return next((link for link, verb in verbs if kind.fullmatch(verb)), None)


def _type(value: Value) -> str:
    return value.type or (value.binding.name if value.binding else "")


def _table_name(verbs: Verbs) -> str:
    """As in `knex("books as b")`."""
    given = (link.arguments[0].string for link, verb in verbs if link.arguments and _NAMES_TABLE.fullmatch(verb))
    return next(filter(None, given), "").partition(" ")[0]


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.rstrip("!?").removesuffix("Async")).lower()
