"""What one clause of CREATE TABLE or ALTER TABLE does, as sqlglot reads it."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from sqlglot import exp, parse_one

from explorer.survey.reference.data.changes import Action, Change

MAX_CLAUSE = 20_000
_DIALECTS = ("postgres", "mysql", "sqlite", "tsql", "clickhouse")
#: sqlglot gives a type in its own words, so it is taken from the text: all that stands before the first of these.
_AFTER_TYPE = re.compile(
    r"\b(?:NOT|NULL|DEFAULT|PRIMARY|UNIQUE|REFERENCES|CHECK|CONSTRAINT|COLLATE|GENERATED|AUTO_?INCREMENT|IDENTITY|AS"
    r"|COMMENT|CHARACTER SET|CHARSET|ON|AFTER|FIRST|USING|UNINDEXED)\b(?!')|$",
    re.IGNORECASE,
)

_change = Change("", "", 0).made

# It warns of each statement that it cannot read. The page lists those.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


@lru_cache(maxsize=2_000)
def parse(statement: str) -> tuple[Change, ...]:
    """The changes have neither a table nor a line."""
    for dialect in _DIALECTS["`" in statement :] if len(statement) <= MAX_CLAUSE else ():
        with suppress(Exception):  # on odd input it raises more than its own errors
            tree = parse_one(statement, read=dialect)
            if isinstance(tree, exp.Create):
                definitions = statement.removesuffix(")")
                return tuple(change for node in tree.this.expressions for change in _definition(node, definitions))
            if isinstance(tree, exp.Alter):
                return tuple(change for node in tree.actions for change in _alteration(node, statement))
    return (_change(Action.UNREAD),)


def _alteration(node: Any, text: str) -> Iterator[Change]:
    match node:
        case exp.AlterRename():
            yield _change(Action.RENAME, name=node.this.name)
        case exp.RenameColumn():
            yield _change(Action.RENAME_COLUMN, node.this.name, name=node.args["to"].name)
        case exp.ModifyColumn():
            if old := node.args.get("rename_from"):
                yield _change(Action.RENAME_COLUMN, old.name, name=node.this.name)
            yield from _column(node.this, text, Action.ALTER_COLUMN)
        case exp.AlterColumn() if node.args.get("dtype"):
            written = re.split(r"(?i) TYPE ", text)[-1]
            yield _change(Action.ALTER_COLUMN, node.name, type=_type(written))
        case exp.AlterColumn():
            yield _change(Action.ALTER_COLUMN, node.name, nullable=node.args.get("allow_null"))
        case exp.DropPrimaryKey():
            yield _change(Action.DROP_KEY, primary=True)
        case exp.Drop():
            for dropped in node.args["tables"]:
                is_column = node.kind == "COLUMN"
                yield (
                    _change(Action.DROP_COLUMN, dropped.name)
                    if is_column
                    else _change(Action.DROP_KEY, name=dropped.name)
                )
        case _:
            yield from _definition(node, text)


def _definition(node: Any, text: str, name: str = "") -> Iterator[Change]:
    match node:
        case exp.ColumnDef() | exp.Identifier():
            yield from _column(node, text, Action.ADD_COLUMN)
        case exp.AddConstraint() | exp.Constraint():
            for inner in node.expressions:
                yield from _definition(inner, text, node.name)
        case exp.PrimaryKey():
            yield _change(Action.ADD_KEY, *_names(node), name=name, primary=True)
        case exp.UniqueColumnConstraint() if node.this:
            yield _change(Action.ADD_KEY, *_names(node.this), name=name or node.this.name, unique=True)
        case exp.ForeignKey() if target := node.find(exp.Table):
            yield _change(Action.ADD_KEY, *_names(node), name=name, references=target.name)
        case exp.LikeProperty():
            yield _change(Action.UNREAD)


def _column(node: Any, text: str, action: Action) -> Iterator[Change]:
    identifier = node if isinstance(node, exp.Identifier) else node.this
    constraints = [one for one in node.args.get("constraints") or () if isinstance(one, exp.ColumnConstraint)]
    nulls = [
        bool(one.kind.args.get("allow_null"))
        for one in constraints
        if isinstance(one.kind, exp.NotNullColumnConstraint)
    ]
    written = text[identifier.meta.get("end", len(text)) + 1 :]
    yield _change(action, node.name, type=_type(written), nullable=nulls[0] if nulls else None)
    for constraint in constraints:
        if isinstance(constraint.kind, exp.PrimaryKeyColumnConstraint):
            yield _change(Action.ADD_KEY, node.name, name=constraint.name, primary=True)
        elif isinstance(constraint.kind, exp.UniqueColumnConstraint):
            yield _change(Action.ADD_KEY, node.name, name=constraint.name, unique=True)
        elif isinstance(constraint.kind, exp.Reference) and (target := constraint.find(exp.Table)):
            yield _change(Action.ADD_KEY, node.name, name=constraint.name, references=target.name)


def _names(node: Any) -> list[str]:
    return [found.name for one in node.expressions if (found := one.find(exp.Identifier))]


def _type(written: str) -> str:
    return _AFTER_TYPE.split(written, maxsplit=1)[0].strip()
