from dashboard.jobs import registry
from dashboard.server.connection import Connection
from pages.editing import writing


@registry.every(10)
def finish_stopped_saves(connection: Connection) -> None:
    writing.recover(connection)
