"""Rows that were stored under the embedded server's address move to its key.

Where both keys have a row for the same thing, the two are merged. Only copies of what the server holds are dropped.
"""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

from django.apps.registry import Apps
from django.db import IntegrityError, migrations, transaction

from dashboard.problems import Problem
from dashboard.server import connection, discovery

KEY = "embedded"
COPIES = ["pages.TreeCopy", "pages.PageCopy", "search.BankSync", "banks.Roster"]
PLAIN = ["access.Entry", "explorer.Exploration", "editing.Revision", "editing.Replacement", "editing.Trashed"]


def move_rows(apps: Apps, _schema_editor: object) -> None:
    merges: dict[str, Callable[[Any], object]] = {
        "jobs.Job": _job,
        "banks.BankState": _bank,
        "repos.Watch": _watch,
        "explorer.Placement": _placement,
        "editing.Flag": _flag,
        "seeding.OwedBuild": lambda row: row.delete(),
    }
    tables = {name: apps.get_model(name).objects for name in [*COPIES, *PLAIN, *merges, "repos.AddedFolder"]}
    keys = {key for table in tables.values() for key in table.values_list("server", flat=True).distinct()}
    for key in sorted(filter(partial(_was_embedded, apps), keys)):
        for name in COPIES:
            tables[name].filter(server=key).delete()
        for name in PLAIN:
            tables[name].filter(server=key).update(server=KEY)
        for name, merge in merges.items():
            for row in list(tables[name].filter(server=key).order_by("pk")):
                if not _change(row, server=KEY):
                    merge(row)
        folders = tables["repos.AddedFolder"]
        folders.filter(server=key, path__in=list(folders.filter(server=KEY).values_list("path", flat=True))).delete()
        folders.filter(server=key).update(server=KEY)


def _was_embedded(apps: Apps, key: str) -> bool:
    """Judged with the tokens that name this address now, so that a stranger on its port keeps its own rows."""
    if (address := connection.local_address(key)) is None:
        return False
    named = [*discovery.from_plugins(), *apps.get_model("dashboard.ChosenServer").objects.all()]
    with contextlib.suppress(Problem):
        named += filter(None, [discovery.named("")])
    tokens = [each.token for each in named if each.url and connection.local_address(each.url) == address]
    return any(connection.is_embedded_address(key, token) for token in tokens or [""])


def _rows(row: Any) -> Any:
    return type(row).objects


def _change(row: Any, **fields: Any) -> bool:
    """False if another row is in the way."""
    try:
        with transaction.atomic():
            _rows(row).filter(pk=row.pk).update(**fields)
    except IntegrityError:
        return False
    return True


def _twin(row: Any, *same: str) -> Any:
    return _rows(row).get(server=KEY, **{name: getattr(row, name) for name in same})


def _absorb(keeper: Any, other: Any) -> None:
    """Hand over what hangs from the other row, except what the keeper has too."""
    for relation in other._meta.related_objects:
        link = relation.field.name
        for child in list(relation.related_model.objects.filter(**{link: other})):
            _change(child, **{link: keeper})
    other.delete()
    _change(keeper, server=KEY)


def _job(job: Any) -> None:
    """The same work is waiting under both keys."""
    _change(job, server=KEY, status="cancelled", finished_at=job.created_at)


def _bank(state: Any) -> None:
    twin = _twin(state, "bank")
    budgets = state._meta.apps.get_model("banks.Budget").objects.filter(state__in=[state, twin]).order_by("-pk")
    for older in list(budgets[1:]):
        older.delete()
    _change(twin, written=True)
    _absorb(twin, state)


def _watch(watch: Any) -> None:
    """Both read the same logs, so the one that has read further is the keeper."""
    twin = _twin(watch, "home")
    older, newer = sorted([twin, watch], key=lambda row: row.scanned_at.timestamp() if row.scanned_at else 0)
    older.row_set.all().delete()
    _absorb(newer, older)


def _flag(flag: Any) -> None:
    older, newer = sorted([_twin(flag, "bank", "page_id", "kind"), flag], key=lambda row: row.at)
    _absorb(newer, older)


def _placement(placement: Any) -> None:
    twin = _twin(placement, "bank", "label")
    if twin.identity != placement.identity:
        number = 2
        while not _change(placement, server=KEY, label=f"{placement.label} ({number})", at_top=False):
            number += 1
        return
    older, newer = sorted([twin, placement], key=lambda row: row.pk)
    # The later exploration took the earlier one's pages for somebody else's, and only offered its text.
    newer.pages.filter(digest="", key__in=list(older.pages.exclude(digest="").values_list("key", flat=True))).delete()
    _absorb(newer, older)


class Migration(migrations.Migration):
    dependencies = [
        ("dashboard", "0002_usual_budget"),
        *((app, "0001_initial") for app in ("access", "banks", "jobs", "repos", "explorer")),
        *((app, "0001_initial") for app in ("pages", "editing", "search", "seeding")),
    ]

    operations = [migrations.RunPython(move_rows, migrations.RunPython.noop)]
