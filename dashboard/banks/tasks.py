from typing import Any

from dashboard.banks import backups, polling
from dashboard.banks.operations import bulk
from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.mirror import poller
from dashboard.mirror.changes import invalidate
from dashboard.mirror.models import Feed
from dashboard.problems import Problem

poller.reader(Feed.OPERATIONS, interval=polling.INTERVAL_SECONDS)(polling.read)
registry.periodic(6 * 3600)(polling.prune)
registry.periodic(3600)(backups.remove_leftovers)
registry.job(backups.KIND, repeatable=True)(backups.finish)


@registry.job("banks.bulk")
def act_on_all(run: Run) -> dict[str, Any]:
    """A retry can cost money, so this is never repeated by itself."""
    client, bank = run.connection.client, run.job.bank
    ids = [operation.id for operation in client.operations.all(bank, status=run.args["status"], exclude_parents=True)]
    try:
        report, whole = bulk.apply(client, bank, run.args["action"], ids, lambda n: run.step("Working", n, len(ids)))
    finally:
        invalidate(run.connection, bank)
    if not whole:
        raise Problem(report)
    return {"report": report}
