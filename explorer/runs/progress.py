"""Keeping an exploration's row up to date as it runs, so that a kill loses nothing that was paid for."""

import time
from typing import Any

from django.dispatch import Signal

from dashboard.jobs.running import Run
from explorer.agents.claims import tidy
from explorer.models import Exploration
from explorer.runs.budget import Spend
from explorer.runs.reports import ExplorationReport

MAX_NOTES = 500

#: With `text`, `done` and `total`. A job's own callback hears only of new steps, without their counts.
stepped = Signal()


class ProgressRecorder:
    def __init__(self, run: Run, exploration: Exploration) -> None:
        self.run, self.exploration = run, exploration
        self.options = exploration.chosen
        self.report = ExplorationReport()
        self._started = time.monotonic()
        exploration.steps = []  # One that waited for the server starts over.

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def step(self, text: str, done: int = 0, total: int = 0) -> None:
        """A stage of the work. Raises if the job is to stop."""
        if text != self.run.job.step:
            self._log(text, stage=True)
        stepped.send(self, text=text, done=done, total=total)
        self.run.step(text, done, total)

    def note(self, text: str) -> None:
        """Something done within a stage."""
        if len(self.exploration.steps) < MAX_NOTES:
            self._log(tidy(text)[:200], stage=False)

    def charge(self, spend: Spend) -> None:
        self._write(spend=spend.dump())
        self.run.save(spend=spend.dump())  # where the audit log looks

    def save(self, report: dict[str, Any] | None = None, **fields: Any) -> None:
        vars(self.report).update(report or {})
        self._write(report=self.report.dump(), **fields)

    def _log(self, text: str, *, stage: bool) -> None:
        self._write(steps=[*self.exploration.steps, {"at": round(self.seconds, 1), "text": text, "stage": stage}])

    def _write(self, **fields: Any) -> None:
        for name, value in fields.items():
            setattr(self.exploration, name, value)
        self.exploration.save(update_fields=list(fields))
