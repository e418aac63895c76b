from dashboard.alerts import outbox, watching
from dashboard.jobs import registry, scheduler
from dashboard.server.connection import Connection


@registry.periodic(4)
@scheduler.even_while_starting
def watch(connection: Connection) -> None:
    try:
        watching.check(connection)
    finally:
        outbox.dispatch()


@registry.periodic(3600)
def prune(connection: Connection) -> None:
    outbox.prune()
