"""The team's one chore. Reports are checked as part of the scan of this machine."""

from dashboard.jobs import registry
from dashboard.server.connection import Connection


@registry.periodic(3600)
def forget_old_machines(connection: Connection) -> None:
    from dashboard.repos.team import receiving

    receiving.forget_old()
