"""What a text of SQL does to tables. Each clause is parsed alone, so that an odd one does not cost its table."""

import re
from collections.abc import Iterator

from explorer.survey.reference.data.changes import UNKNOWN, Action, Change
from explorer.survey.reference.data.statements import DOTTED, Statement, bare, clauses, statements, upwards

_TABLE = re.compile(rf"({DOTTED})\s*")
_RENAMING = re.compile(rf"({DOTTED}) TO ({DOTTED})", re.IGNORECASE)
_BODY = re.compile(r"(?:USING\s+fts\d\s*)?\(", re.IGNORECASE)
_COPY = re.compile(r"(?:AS|LIKE|SELECT)\b", re.IGNORECASE)
_NO_DEFINITION = re.compile(
    r"(?:ADD )?(?:(?:CONSTRAINT \S+ )?(?:CHECK\b|EXCLUDE ?(?:USING|\())|(?:FULLTEXT|SPATIAL|PROJECTION) "
    r"|\w+ ?=|(?:INDEX|KEY) ?(?:\S+ ?)?\((?![\d']|max\)))",
    re.IGNORECASE,
)
_ALTERATION = re.compile(
    r"(?:ADD|DROP|RENAME(?! (?:CONSTRAINT|INDEX|KEY) )|MODIFY|CHANGE)\b"
    r"|ALTER (?:COLUMN )?\S+ (?:(?:SET DATA )?TYPE|\w+ NOT NULL)",
    re.IGNORECASE,
)
_ADDING_SEVERAL = re.compile(r"ADD (?:COLUMN )?\(", re.IGNORECASE)


def changes(text: str, first_line: int = 1) -> list[Change]:
    found = (change for statement in statements(upwards(text)) for change in _read(statement))
    return [change._replace(line=change.line + first_line) for change in found]


def _read(statement: Statement) -> Iterator[Change]:
    text, line = statement.rest, statement.line
    named = _TABLE.match(text)
    if not named:
        return
    table, below = _name(named[1]), line + named[0].count("\n")
    if statement.verb == "CREATE" and (body := _BODY.match(text, named.end())):
        yield Change(Action.CREATE_IF_MISSING if statement.is_conditional else Action.CREATE, table, line)
        yield from _definitions(text, body.end(), table, below)
    elif statement.verb == "CREATE" and _COPY.match(text, named.end()):
        yield from (Change(action, table, line) for action in (Action.CREATE, Action.UNREAD))
    elif statement.verb == "ALTER":
        for lines, clause in clauses(text, named.end()):
            if several := _ADDING_SEVERAL.match(clause):
                yield from _definitions(clause, several.end(), table, below + lines)
            elif _ALTERATION.match(clause) and not _NO_DEFINITION.match(clause):
                yield from _parsed("ALTER TABLE t {}", clause, table, below + lines)
    elif statement.verb != "CREATE":
        for _, clause in clauses(text, 0):
            if statement.verb == "DROP" and (dropped := _TABLE.match(clause)):
                yield Change(Action.DROP, _name(dropped[1]), line)
            elif pair := _RENAMING.match(clause):
                yield Change(Action.RENAME, _name(pair[1]), line, name=_name(pair[2]))


def _definitions(text: str, start: int, table: str, line: int) -> list[Change]:
    listed = [(lines, clause) for lines, clause in clauses(text, start) if clause and not _NO_DEFINITION.match(clause)]
    found = (one for lines, clause in listed for one in _parsed("CREATE TABLE t ({})", clause, table, line + lines))
    return sorted(found, key=lambda change: change.action == Action.ADD_KEY)


def _parsed(template: str, clause: str, table: str, line: int) -> Iterator[Change]:
    from explorer.survey.reference.data.sql_clauses import parse  # sqlglot takes 0.2 s to load

    return (change._replace(table=table, line=line) for change in parse(template.format(clause)))


def _name(dotted: str) -> str:
    """A name with a placeholder, such as %s or {}, is filled in at run time."""
    return UNKNOWN if re.search(r"[%{$]", name := bare(dotted)) else name
