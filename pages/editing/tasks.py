from typing import Any

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.server.connection import Connection
from pages.editing import trash, writing
from pages.editing.history import revisions


@registry.periodic(10)
def finish_stopped_saves(connection: Connection) -> None:
    writing.recover(connection)


@registry.periodic(24 * 3600)
def prune_history(connection: Connection) -> None:
    revisions.prune(connection)


@registry.job("pages.delete")
def delete(run: Run) -> None:
    trash.delete(run.connection, run.job.bank, run.args["node"], run.args["agreed"], run.job.user, run.step)


@registry.job("pages.restore", repeatable=True)
def restore(run: Run) -> None:
    if entry := trash.of_bank(run.connection, run.job.bank).filter(pk=run.args["entry"]).first():
        run.step("Importing the pages")
        trash.restore(run.connection, entry)


@registry.job("pages.preview", keep_days=7)
def preview(run: Run) -> dict[str, Any]:
    """A dry run of a refresh. It costs tokens, so it is never repeated by itself."""
    models, bank = run.connection.client.models, run.job.bank
    run.step("Hindsight is reading the memories and writing")
    before = models.get(bank, run.args["model"]).body
    found = models.preview(bank, run.args["model"])
    return {
        "before": before,
        "after": found.body if found.would_persist else before,
        "outcome": found.outcome,
        "retrieved": found.facts_retrieved,
        "used": found.facts_used,
        "tokens": found.usage.total_tokens,
        "warnings": list(found.warnings),
    }
