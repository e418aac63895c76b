from typing import Any

from dashboard.banks import backups, polling
from dashboard.banks.operations import bulk
from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.mirror import signals
from dashboard.problems import Problem

registry.every(polling.ROUND_SECONDS)(polling.run)
registry.every(6 * 3600)(polling.tidy)
registry.every(3600)(backups.remove_leftovers)
registry.kind(backups.KIND, repeatable=True)(backups.finish)


@registry.kind("banks.bulk")
def act_on_all(run: Run) -> dict[str, Any]:
    """A retry can cost money, so this is never repeated by itself."""
    client, bank = run.connection.client, run.job.bank
    ids = [operation.id for operation in client.operations.all(bank, status=run.args["status"], exclude_parents=True)]
    try:
        report, whole = bulk.apply(client, bank, run.args["action"], ids, lambda n: run.step("Working", n, len(ids)))
    finally:
        signals.bank_changed.send(None, connection=run.connection, bank=bank)
    if not whole:
        raise Problem(report)
    return {"report": report}
