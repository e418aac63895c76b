"""Removing the temporary banks that a job made and could not delete."""

from collections.abc import Collection

from dashboard.hindsight import Client
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list
from dashboard.mirror.changes import delete_bank
from dashboard.server.connection import Connection


def ended_jobs(connection: Connection, kind: str) -> list[Job]:
    return list(Job.objects.on(connection).filter(kind=kind).exclude(status__in=Job.ACTIVE))


def remove(connection: Connection, banks: Collection[str], own_documents: Collection[str] = ()) -> None:
    """`banks` must come from job rows, never from a name's pattern. One that is busy or was put to use stays."""
    for bank in bank_list.ids(connection).intersection(banks) if banks else ():
        if _is_disposable(connection.client, bank, own_documents):
            delete_bank(connection, bank)


def _is_disposable(client: Client, bank: str, own_documents: Collection[str]) -> bool:
    return (
        all(operation.finished for operation in client.operations.all(bank))
        and all(document.id in own_documents for document in client.documents.all(bank))
        and not client.knowledge.tree(bank)
        and not client.models.list(bank)
        and not client.directives.list(bank)
    )
