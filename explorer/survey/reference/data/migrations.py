"""Which files make and change a repo's tables, and in which order they do."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from explorer.survey import languages
from explorer.survey.code.roles import Role
from explorer.survey.reference.code import Code
from explorer.survey.reference.data import laravel, rails, sql
from explorer.survey.reference.data.blocks import spelled
from explorer.survey.reference.data.changes import Change, Database
from explorer.survey.rules.matches import Kind, Match

_MIGRATION = re.compile(r"migrat|evolutions|changelog|upgrade", re.IGNORECASE)
_SCHEMA = re.compile(r"migrat|schema|init|\bdb\b|database|\bsql/", re.IGNORECASE)
_UNDOING_FILE = re.compile(
    r"(?:[/._-](?:down|undo|rollback|revert|downgrade)|/(?:drop|reset|clean|teardown|uninstall)[a-z_-]*|/U\d[^/]*__[^/]*)\.\w+$"
    r"|/(?:down|undo|rollbacks?|revert|downgrades?)/"
)
_UNDOING_FUNCTION = re.compile(
    r"(?i:^_?(?:on)?(?:down(?!load)|undo|rollback|revert|reset|destroy|teardown|uninstall|drop_?(?:all|tables)|tests?$))"
    r"|(?:Down|_down)$"
)
_DIALECT = re.compile(
    r"(?<![a-z])(?:(postgres(?:ql)?|pg(?:sql)?)|(mysql)|(sqlite3?)|(mariadb)|(h2)|(hsql(?:db)?)|(mssql|sqlserver)|(oracle)"
    r"|(cockroach(?:db)?)|(db2)|(clickhouse)|(cassandra))(?![a-z])"
)
_MAIN_DIALECTS = 6  # the first so many may share a database with the files that name none
_TIMESTAMP = re.compile(r"/V?(\d{4}[_-]?\d\d[_-]?\d\d[_-]?\d{4,6})(?!\d)")
#: The migrations of these tools are calls that are not read. Their few strings would tell half of the story.
_BUILDERS = re.compile(r"django\.db|alembic|[kK]nex|[kK]ysely|queryInterface")
_ABOUT_TABLES = re.compile(r"(?:create|alter|drop|rename) ?table", re.IGNORECASE)


def read(code: Code) -> list[Database]:
    """A database for each dialect that the repo keeps files for, the most usual first."""
    by_dialect: dict[int, list[tuple[str, str, list[Change]]]] = defaultdict(list)
    for path, source, changes in _files(code):
        if changes:
            named = _DIALECT.search(code.inventory.from_top(path).lower())
            by_dialect[named.lastindex or 0 if named else 0].append((path, source, changes))
    if (main := min(filter(None, by_dialect), default=0)) and main <= _MAIN_DIALECTS:
        by_dialect[0] += by_dialect.pop(main)
    databases = []
    for _, files in sorted(by_dialect.items()):
        databases.append(Database())
        for file in sorted(files, key=lambda file: order(file[0])):
            databases[-1].apply(*file)
    return databases


def order(path: str) -> tuple[bool, str, list[str]]:
    """A whole schema comes before the migrations, and version 9 before version 10."""
    stamped = _TIMESTAMP.search(f"/{path}")
    is_step = bool(re.search(r"/[vV]?\d[^/]*(?:/[^/]*)?$", f"/{path}"))
    natural = re.split(r"(\d+)", re.sub(r"(?<=\d)(?:__|\.(?=\D))", " ", path))
    parts = [part.zfill(20) if part.isdigit() else part for part in natural]
    return is_step or bool(_MIGRATION.search(path)), re.sub(r"\D", "", stamped[1]) if stamped else "", parts


def _files(code: Code) -> Iterator[tuple[str, str, list[Change]]]:
    inventory = code.inventory
    strings: dict[str, list[Match]] = defaultdict(list)
    for match in code.matches.of("sql"):
        strings[match.path].append(match)
    for path, language in inventory.languages.items():
        is_migration = path not in inventory.sources or language.name in ("PHP", "Ruby")
        if not (language.name == "SQL" or path in strings or is_migration) or not _is_applied(code, path):
            continue
        cached, inner = partial(_cached, code, path), f"/{inventory.from_top(path)}"
        if language.name == "SQL":
            yield path, "SQL migrations" if order(inner)[0] else "SQL schema", cached(sql.changes)
        elif language.name == "Ruby" and re.search(r"/db/(?:\w*schema\.rb|\w*migrate/)", inner):
            source = "Rails schema" if path.endswith("schema.rb") else "Rails migrations"
            yield path, source, cached(partial(_with_rule, path, "data/rails", rails.changes))
        elif language.name == "PHP" and re.search(r"/[mM]igrations/(?:.*/)?\d{4}_\d\d_\d\d_", inner):
            yield path, "Laravel migrations", cached(partial(_with_rule, path, "data/laravel", laravel.changes))
        elif path in strings:
            yield path, "SQL strings", _in_source(code, path, strings[path])
        elif path not in inventory.sources and _MIGRATION.search(inner) and language.name != "C#":
            yield path, "SQL migrations", cached(partial(_in_migration, path))


def _is_applied(code: Code, path: str) -> bool:
    """Whether a file is the product's and leads forwards. Rails' dump of the schema stands for its migrations."""
    inventory = code.inventory
    role, inner = inventory.classifier.of(path), f"/{inventory.from_top(path)}"
    if role not in (Role.PRODUCT, Role.GENERATED) and not (role is Role.TOOLING and _SCHEMA.search(inner)):
        return False
    folder = re.match(r"(.*\bdb)/\w*migrate/", path)
    return not _UNDOING_FILE.search(inner) and not (folder and inventory.named(r"schema\.rb|structure\.sql", folder[1]))


def _cached(code: Code, path: str, read: Callable[[str], list[Change]], purpose: str = "changes") -> list[Change]:
    return list(map(Change._make, code.matches.cached(path, purpose, read)))


def _with_rule(path: str, rule: str, read: Callable[[list[Match]], list[Change]], text: str) -> list[Change]:
    language = languages.language_of(path)
    return read(languages.matches(path, text.encode(), language, rule)) if language else []


def _in_migration(path: str, text: str) -> list[Change]:
    if not _ABOUT_TABLES.search(text) or _BUILDERS.search(text):
        return []
    return _with_rule(
        path, "sql", lambda found: _in_strings([(one, spelled(one.get("sql"))) for one in _run(found)]), text
    )


def _in_source(code: Code, path: str, matches: list[Match]) -> list[Change]:
    """Here a name in a string may be a constant of another file, so the strings are part of what is cached."""

    def filled(match: Match) -> str:
        value = match.get("sql")
        parts = value.items if value.kind == Kind.JOIN else [value]
        return "".join(code.names.text(path, part, match.scope) or spelled(part) for part in parts)

    strings = [(match, filled(match)) for match in _run(matches)]
    digest = hashlib.sha256(repr([text for _, text in strings]).encode()).hexdigest()
    return _cached(code, path, lambda _: _in_strings(strings), f"changes {digest}")


def _run(matches: list[Match]) -> Iterator[Match]:
    """The whole strings that are run on the way up."""
    end = 0
    for match in sorted(matches, key=lambda match: (match.start, -match.end, match.kind == "sql")):
        if match.start >= end and (match.kind == "unused" or match.get("sql").kind in (Kind.TEXT, Kind.JOIN)):
            end = match.end
            if match.kind == "sql" and not any(map(_UNDOING_FUNCTION.search, match.scope)):
                yield match


def _in_strings(strings: list[tuple[Match, str]]) -> list[Change]:
    """An escaped line break is no line of the file."""
    found = (
        (match, change)
        for match, text in strings
        for change in sql.changes(match.get("before").text + text, match.line)
    )
    return [change._replace(line=min(change.line, match.end_line)) for match, change in found]
