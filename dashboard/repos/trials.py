"""“Test this set-up”: the one place where a plugin's own URL and token are used, and only on the user's click."""

import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from dashboard.hindsight import Client, errors
from dashboard.hindsight.addresses import public_url
from dashboard.hindsight.types import Note
from dashboard.jobs.running import Run
from dashboard.problems import Problem
from dashboard.repos.cases import Agent, Case
from dashboard.repos.diagnosis import remedies
from dashboard.repos.diagnosis.findings import counted
from dashboard.repos.files import count_of, strings_of
from dashboard.repos.git import checkout_of
from dashboard.repos.machine import Machine
from dashboard.repos.plugins import bank_ids
from dashboard.repos.plugins.catalog import CURSOR, PLUGINS
from dashboard.repos.plugins.installs import folder_installs, machine_installs
from dashboard.repos.plugins.settings import Setup, load_setup
from dashboard.repos.records import faults
from dashboard.repos.records.events import Event
from dashboard.repos.records.states import State

SCRATCH_PREFIX = "dashboard-test-"
DOCUMENT = "set-up-test"
CALL_SECONDS = 30
EXTRACTION_SECONDS = 180
#: Cursor's hook gives up on a recall after this long.
CURSOR_RECALL_SECONDS = 10
NOTE = "The Lantern service stores invoice totals as integer cents, because floats caused rounding errors."
QUESTION = "How does the Lantern service store invoice totals?"


@dataclass(frozen=True)
class Outcome:
    step: str
    passed: bool
    detail: str
    fix: str = ""


class _Failed(Exception):
    """With a cause and a fix."""


def setup_for(plugin: str, agent: str, bank: str, folder: str) -> Setup:
    """The plugin's settings as they are now, not as the last scan saw them."""
    machine = Machine.at()
    installs = [*(folder_installs(machine, Path(folder)) if folder else []), *machine_installs(machine)]
    install = next((each for each in installs if (each.plugin.id, each.agent) == (plugin, agent)), None)
    setup = load_setup(machine, PLUGINS[plugin], agent, install)
    if setup.config_problem:
        raise Problem(f"{setup.config_name} {setup.config_problem}, so it has no URL or token to test. Mend it first.")
    return bank_ids.setup_in(setup, checkout_of(Path(folder), machine) if folder else None, bank)


def try_setup(run: Run) -> None:
    setup = setup_for(run.args["plugin"], run.args["agent"], run.job.bank, run.args["folder"])
    if public_url(setup.url) != run.args["url"]:
        raise Problem("The plugin's URL has changed since that screen was drawn. Reload it and test again.")
    with Client(setup.url, setup.token or None) as client:
        _Trial(run, setup, client.within(CALL_SECONDS)).go()


class _Trial:
    def __init__(self, run: Run, setup: Setup, client: Client) -> None:
        self.run, self.setup, self.client = run, setup, client
        self.scratch = SCRATCH_PREFIX + secrets.token_hex(6)
        self.outcomes: list[Outcome] = []

    def go(self) -> None:
        if not self._step("Reach the server with the plugin's token", self._reach):
            return
        if self.run.job.bank:
            self._step("Recall from the real bank", self._recall)
        try:
            if self._step("Retain a sentence in a scratch bank", self._retain):
                self._step("Recall that sentence", self._recall_back)
        finally:
            self._record("Remove the scratch bank", self._remove)

    def _step(self, name: str, action: Callable[[], str]) -> bool:
        self.run.step(name)
        return self._record(name, action)

    def _record(self, name: str, action: Callable[[], str]) -> bool:
        try:
            outcome = Outcome(name, True, action())
        except _Failed as failure:
            outcome = Outcome(name, False, *failure.args)
        except errors.HindsightError as error:
            outcome = Outcome(name, False, *self._explain(error))
        self.outcomes.append(outcome)
        self.run.save(outcomes=[asdict(each) for each in self.outcomes])
        return outcome.passed

    def _explain(self, error: errors.HindsightError) -> tuple[str, str]:
        """In the plugin's terms: the client's own sentences name the dashboard's settings."""
        setup, now = self.setup, self.run.job.created_at
        fault = Event(now, setup.plugin.id, setup.agent, "recall", "error", _kind(error), number=error.status)
        cause, fix = remedies.describe(Case(None, setup, "", Agent(State()), None, now), fault)
        return f"{cause if cause.startswith('http') else cause[0].upper() + cause[1:]}.", fix

    def _reach(self) -> str:
        self.client.check()
        return f"{self.client.url} accepts {'the token' if self.setup.token else 'requests without a token'}."

    def _recall(self) -> str:
        bank, values, began = self.run.job.bank, self.setup.values, time.monotonic()
        try:
            found = self.client.memories.recall(
                bank,
                "What are the decisions and conventions of this project?",
                budget=self.setup.text("recallBudget") or "mid",
                max_tokens=count_of(values.get("recallMaxTokens")) or 1024,
                types=strings_of(values.get("recallTypes")),
            )
        except errors.NotFound:
            return f"`{bank}` does not exist there yet. The plugin's first retain creates it."
        seconds = time.monotonic() - began
        if self.setup.plugin is CURSOR and seconds > CURSOR_RECALL_SECONDS:
            cause = f"It took {seconds:.0f} s, and the hook gives up after {CURSOR_RECALL_SECONDS}."
            raise _Failed(cause, 'Set `"recallBudget": "low"`, or give the server more capacity.')
        return f"`{bank}` gave {counted(len(found), 'result')} in {seconds:.1f} s."

    def _retain(self) -> str:
        client, began = self.client, time.monotonic()
        self.run.save(scratch=self.scratch)  # First, so that it can be removed after a kill.
        client.banks.create(self.scratch)
        # Queued, as the plugins do it, so that the server's worker is tested too.
        queued = client.memories.retain(self.scratch, [Note(NOTE, DOCUMENT, tags=["set-up-test"])])
        operation = client.operations.wait(self.scratch, queued, timeout=EXTRACTION_SECONDS, on_poll=self._on_poll)
        if operation.status != "completed":
            raise _extraction_failed(operation.error)
        if not (facts := client.documents.get(self.scratch, DOCUMENT).fact_count):
            raise _extraction_failed("")
        return f"Stored with {counted(facts, 'fact')} in {time.monotonic() - began:.1f} s."

    def _on_poll(self, _: object) -> None:
        self.run.check()

    def _recall_back(self) -> str:
        if not (found := self.client.memories.recall(self.scratch, QUESTION)):
            raise _Failed("Recall found nothing of what was just stored.", "Check the server's embedding model.")
        return f"Recall gave {counted(len(found), 'result')}."

    def _remove(self) -> str:
        try:
            self.client.banks.delete(self.scratch)
        except errors.HindsightError as error:
            raise _Failed(self._explain(error)[0], f"Delete the bank `{self.scratch}` by hand.") from None
        return f"`{self.scratch}` is gone."


def _extraction_failed(error: str) -> _Failed:
    why, fix = remedies.EXTRACTION[faults.classify_extraction(error)]
    return _Failed(f"The server accepted it, but drew no facts from it: {why}.", f"{fix}.")


def _kind(error: errors.HindsightError) -> str:
    if isinstance(error, errors.Timeout):
        return "timeout"
    if isinstance(error, errors.NotHindsight):
        return "route" if error.status == 404 else "not_hindsight"
    if error.status:
        return faults.kind_of_status(error.status)
    if isinstance(error, errors.Unreachable):
        return "tls" if "TLS" in str(error) else "refused" if "Nothing answers" in str(error) else "network"
    return "url"
