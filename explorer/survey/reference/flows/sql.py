"""The tables that SQL in a string reads and writes. It is often a fragment, so it is searched rather than parsed."""

import re
from itertools import islice

from explorer.survey.reference.flows.links import Access
from explorer.survey.reference.flows.models import Models
from explorer.survey.rules.matches import Expression, Kind

MAX_TABLES = 50  # in one statement

_SQL = re.compile(r"(?i)[\s(]*(?:with|select|insert|update|delete)\s")
_SQL_TABLE = re.compile(r"""(?i)\b(into|update|delete\s+from|from|join)\s+(?:["`\[]?\w+["`\]]?\.)?["`\[]?(\w+)""")
_SURELY_SQL = re.compile(r"INSERT INTO|DELETE FROM|\sSET\s|\sFROM\s")


def in_string(string: Expression, models: Models) -> list[Access]:
    parts = string.items if string.kind == Kind.JOIN else [string]
    return in_text("".join(part.text if part.kind == Kind.TEXT else "?" for part in parts), string.line, models)


def in_text(text: str, line: int, models: Models) -> list[Access]:
    """The tables that it writes, or else the main one that it reads.

    Prose may start with "Select" too, so it takes a known table and some punctuation, or else keywords in capitals.
    """
    is_sure = bool(_SURELY_SQL.search(text))
    if not _SQL.match(text) or not (is_sure or re.search(r"(?i)[*=(?$,]|\bwhere\b", text)):
        return []
    found = sorted(islice(_SQL_TABLE.finditer(text), MAX_TABLES), key=lambda one: _nesting(text[: one.start()]))
    named = [Access(line, "", models.named(one[2]), one[1].lower() not in ("from", "join")) for one in found]
    known = [access for access in named if access.table]
    return [access for access in known if access.writes] or known[:1] or [Access(line, "")] * is_sure


def _nesting(text: str) -> int:
    return text.count("(") - text.count(")")
