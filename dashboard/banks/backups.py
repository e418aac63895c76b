"""Restoring a backup: the request hands the archive to the server, and a job waits for the import."""

import contextlib
import uuid
from typing import IO, Any

from django.urls import reverse
from django.utils import timezone

from dashboard import model_errors
from dashboard.banks import backup_items
from dashboard.banks.spend import limits
from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.backups import read_manifest
from dashboard.hindsight.types import Operation
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.jobs.running import Cancelled, Run
from dashboard.mirror import bank_list, temporary_banks, tree_cache
from dashboard.mirror.changes import delete_bank, invalidate
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import printable

KIND = "banks.restore"
MAX_BYTES = 500 * 2**20
WAIT_SECONDS = 6 * 3600
MAX_NAMED = 50


def begin(connection: Connection, archive: IO[bytes], size: int, bank: str, *, merge: bool) -> Job:
    if size > MAX_BYTES:
        raise Problem(f"That file has {size >> 20} MB, and at most {MAX_BYTES >> 20} MB can be restored here.")
    client, manifest = connection.client, read_manifest(archive)
    bank = bank or manifest.bank
    exists = client.banks.exists(bank)
    if exists and not merge:
        raise Problem(f"The bank “{bank}” exists. Give another id, or choose to add what it lacks.")
    if not exists and (problem := bank_id_problem(bank)):
        raise Problem(problem)
    client.archive.require(pages=False)
    saved = limits.read(archive)
    if exists:
        saved.budget = None  # The bank's own settings stay.
    whole = manifest.whole_bank and not exists and client.abilities().whole_bank_transfer
    # A page's id is unique on the whole server, so those of a copy must differ from the original's.
    expected = backup_items.fit(client, archive, bank, exists=exists, keep_ids=bank == manifest.bank, whole=whole)
    via = bank
    if whole:
        # The server restores only into a bank that does not exist, yet keeps the operation in one that does.
        via = f"restoring-{uuid.uuid4().hex[:8]}"
        try:
            client.banks.create(via, f"Restoring {bank}")
            operation_id = client.backups.restore(archive, bank, via=via)
        except errors.HindsightError as error:
            _record_failure(connection, bank, via, error)
            with contextlib.suppress(errors.HindsightError):
                client.banks.delete(via)
            raise
    else:
        operation_id = client.backups.merge(archive, bank)
    args = {
        "via": via,
        "operation": operation_id,
        "expected": expected.model_dump(),
        "limits": saved.model_dump(mode="json"),
    }
    next_url = reverse("pages:bank", args=[bank])
    return queue.submit(KIND, connection, args, bank=bank, title=f"Restore “{bank}”", next_url=next_url)


def _record_failure(connection: Connection, bank: str, via: str, error: errors.HindsightError) -> None:
    """The row is the proof that `via` is ours, should the server fail to delete it now."""
    Job.objects.create(
        kind=KIND,
        server=connection.key,
        bank=bank,
        title=f"Restore “{bank}”",
        args={"via": via},
        status=Job.Status.FAILED,
        error=printable(str(error), "", multiline=True),
        finished_at=timezone.now(),
    )


def remove_leftovers(connection: Connection) -> None:
    jobs = temporary_banks.ended_jobs(connection, KIND)
    temporary_banks.remove(connection, {job.args["via"] for job in jobs if job.args["via"] != job.bank})


def _wait(run: Run) -> Operation:
    operations, via, operation_id = run.connection.client.operations, run.args["via"], run.args["operation"]
    try:
        return operations.wait(via, operation_id, timeout=WAIT_SECONDS, on_poll=lambda _: run.step("Importing"))
    except Cancelled:
        with contextlib.suppress(errors.Conflict):
            operations.cancel(via, operation_id)
        if via != run.job.bank:
            delete_bank(run.connection, via)
        raise


def finish(run: Run) -> dict[str, Any]:
    """Safe to repeat: it only waits, tidies up and checks."""
    client, bank, via = run.connection.client, run.job.bank, run.args["via"]
    if "status" not in run.job.result:
        operation = _wait(run)
        run.save(status=operation.status, cause=model_errors.sentence(operation.error))
    if via != bank:
        delete_bank(run.connection, via)
    invalidate(run.connection, bank)
    if run.job.result["status"] != "completed":
        raise Problem(f"The import ended as {run.job.result['status']}. {run.job.result['cause']}".strip())
    # A job that an earlier release queued has neither argument.
    expected = backup_items.Expected.model_validate(run.args.get("expected", {}))
    saved = limits.Limits.model_validate(run.args.get("limits", {}))
    limits.put_back(bank_list.state(run.connection, bank), saved, expected.pages | expected.models)
    invalidate(run.connection, bank)
    tree = tree_cache.get(run.connection, bank, max_age=0)
    skipped, missing = backup_items.check(client, tree, expected)
    run.save(documents=client.documents.list(bank, limit=1).total, pages=len(tree.pages))
    faults = [f"The server did not add {_named(missing)}."] if missing else []
    if skipped:
        faults.append(f"Skipped, since the bank has its own with other text: {_named(skipped)}.")
    if faults:
        raise Problem(" ".join([*faults, "The rest of the backup is in the bank."]))
    return {}


def _named(items: list[str]) -> str:
    return ", ".join(items[:MAX_NAMED]) + (f" and {len(items) - MAX_NAMED:,} more" if items[MAX_NAMED:] else "")
