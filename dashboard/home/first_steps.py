"""The three steps from an empty dashboard to an agent that remembers. Each is ticked by evidence, never by a click."""

from dataclasses import dataclass
from typing import Any

from dashboard.jobs.models import Job
from dashboard.repos import explorations
from dashboard.repos.explorations import ExplorationSummary
from dashboard.server.connection import Connection

#: Holds SHOWN once a browser has seen a step undone, so that it also sees the last tick, or HIDDEN.
COOKIE, SHOWN, HIDDEN = "hindsight_dashboard_steps", "shown", "hidden"


@dataclass(frozen=True)
class FirstSteps:
    #: The latest exploration. While the embedded server installs, no scan lists its repo yet.
    exploration: ExplorationSummary | None
    #: These three are from `dashboard.repos.reports.progress`.
    repo: dict[str, str] | None
    agent: dict[str, Any] | None
    memory: dict[str, str] | None

    @property
    def added(self) -> bool:
        latest = self.exploration
        return bool(self.repo or (latest and (latest.has_pages or latest.status in Job.ACTIVE)))

    @property
    def connected(self) -> bool:
        return bool(self.agent and self.agent["works"])

    @property
    def done(self) -> int:
        return sum((self.added, self.connected, bool(self.memory)))

    @property
    def current(self) -> int:
        """The number of the first step that is not done, or 0."""
        return next((n for n, done in enumerate((self.added, self.connected, self.memory), 1) if not done), 0)


def load(connection: Connection, overview: dict[str, Any], cookie: str) -> FirstSteps | None:
    """None for a browser that hid them, or that comes to a dashboard on which an agent remembers already."""
    progress = overview.get("progress", {})
    if cookie == HIDDEN or (progress.get("memory") and cookie != SHOWN):
        return None
    latest = next(iter(explorations.hook.collect(connection)), None)
    return FirstSteps(latest, progress.get("repo"), progress.get("agent"), progress.get("memory"))
