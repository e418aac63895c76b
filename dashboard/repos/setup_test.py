"""“Test this set-up”: the one place where a plugin's own URL and token are used, and only on the user's click.

It does what the plugin's next session would, with two limits: it never reflects, and never writes to the real bank.
"""

import secrets
import time
from collections.abc import Callable, Sized
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.utils.text import capfirst

from dashboard import model_errors
from dashboard.git.checkouts import checkout_of
from dashboard.hindsight import Client, errors, failures
from dashboard.hindsight.addresses import public_url, url_problem
from dashboard.hindsight.banks import BankConfig
from dashboard.hindsight.types import Note
from dashboard.jobs.running import Run
from dashboard.plugins.catalog import CURSOR, PLUGINS, UNIFIED
from dashboard.plugins.files import mapping_of
from dashboard.plugins.installs import installs_for
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.problems import Problem
from dashboard.repos.agents import recall_settings_of
from dashboard.repos.diagnosis import configuration, model, remedies
from dashboard.repos.diagnosis.findings import Advice, Buttons
from dashboard.repos.plugin_rules import bank_ids, ingester
from dashboard.repos.records import faults
from dashboard.repos.records.events import Event
from dashboard.repos.records.states import PluginState
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.cases import AgentRecords, Case
from dashboard.server.connection import embedded_address
from dashboard.server.extraction import needs_model
from dashboard.text import count

SCRATCH_PREFIX = "dashboard-test-"
DOCUMENT = "set-up-test"
TIMEOUT_SECONDS = 30
EXTRACTION_SECONDS = 180
#: Cursor's hook gives up on a recall after this long.
CURSOR_RECALL_SECONDS = 10
NOTE = "The Lantern service stores invoice totals as integer cents, because floats caused rounding errors."
FIRST_PROMPT = "What are the decisions and conventions of this project?"
QUESTION = "How does the Lantern service store invoice totals?"
#: What stops a session before it makes any request.
_CONFIG_RULES = (
    configuration.switched_off,
    configuration.broken_install,
    configuration.bad_setting,
    configuration.retain_off,
)


@dataclass(frozen=True)
class StepResult:
    step: str
    passed: bool
    detail: str
    fix: str = ""
    buttons: Buttons = ()


class _Failed(Exception):
    """Its arguments are those of an `Advice`."""


def setup_for(plugin: str, agent: str, bank: str, folder: str) -> Setup:
    """The plugin's settings as they are now, not as the last scan saw them."""
    machine = Machine.at()
    installs = installs_for(machine, Path(folder) if folder else None)
    install = next((each for each in installs if (each.plugin.id, each.agent) == (plugin, agent)), None)
    setup = load_setup(machine, PLUGINS[plugin], agent, install)
    if setup.config_problem:
        raise Problem(f"{setup.config_name} {setup.config_problem}, so it has no URL or token to test. Fix it first.")
    return bank_ids.setup_in(setup, checkout_of(Path(folder), machine) if folder else None, bank)


def try_setup(run: Run) -> None:
    setup = setup_for(run.args["plugin"], run.args["agent"], run.job.bank, run.args["folder"])
    if public_url(setup.url) != run.args["url"]:
        raise Problem("The plugin's URL has changed since that screen was loaded. Reload it and test again.")
    with Client(setup.url, setup.token or None) as client:
        _SetupTest(run, setup, client.within(TIMEOUT_SECONDS)).go()


class _SetupTest:
    def __init__(self, run: Run, setup: Setup, client: Client) -> None:
        self.run, self.setup, self.client = run, setup, client
        self.scratch = SCRATCH_PREFIX + secrets.token_hex(6)
        self.outcomes: list[StepResult] = []
        self.config = BankConfig({}, {})
        self.case = _case_of(run, setup)
        self.strategy = ingester.STRATEGY if setup.plugin is UNIFIED else ""

    def go(self) -> None:
        if finding := next(filter(None, (rule(self.case) for rule in _CONFIG_RULES)), None):
            self._save(StepResult("Check the hooks and the config", False, finding.cause, finding.fix, finding.buttons))
        if not self._step("Reach the server with the plugin's token", self._reach):
            return
        if self.run.job.bank or self.setup.injects == "reflect":
            self._step("Get memory as a first prompt does", self._inject)
        if ingester.managed_pages(self.setup):
            self._step("Set up the plugin's own pages", self._pages)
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
            outcome = StepResult(name, True, action())
        except _Failed as failure:
            outcome = StepResult(name, False, *failure.args)
        except errors.HindsightError as error:
            outcome = StepResult(name, False, *self._explain(error))
        self._save(outcome)
        return outcome.passed

    def _save(self, outcome: StepResult) -> None:
        self.outcomes.append(outcome)
        self.run.save(outcomes=[asdict(each) for each in self.outcomes])

    @property
    def _lacks_model(self) -> bool:
        return self.client.abilities().llm is False

    def _needs_model(self, need: str) -> _Failed:
        """All such steps have one fix, which is given once."""
        advice = model.advice(self.case, [need])
        return _Failed(advice.cause) if any(advice.fix == each.fix for each in self.outcomes) else _Failed(*advice)

    def _explain(self, error: errors.HindsightError) -> Advice:
        """In the plugin's terms: the client's own sentences name the dashboard's settings."""
        setup, now = self.setup, self.run.job.created_at
        kind = _fault_kind(error, setup.url)
        fault = Event(now, setup.plugin.id, setup.agent, "recall", "error", kind, number=error.status)
        cause, fix, buttons = remedies.describe(self.case, fault)
        begins_with_url = cause.startswith(self.case.url)
        return Advice(f"{cause if begins_with_url else capfirst(cause)}.", fix, buttons)

    def _reach(self) -> str:
        self.client.check()
        return f"{self.client.url} accepts {'the token' if self.setup.token else 'requests without a token'}."

    def _inject(self) -> str:
        way, bank = self.setup.injects, self.run.job.bank
        if self._lacks_model and (needs := {"reflect", "observations"} & {*model.needs_of(self.case)}):
            raise self._needs_model(needs.pop())
        note = {
            "reflect": "The plugin asks for a reflect, which costs money and was not tried.",
            "none": f"The plugin asks for none, since `{self.setup.recall_key}` is off.",
        }.get(way, "")
        return f"{self._read(bank) if bank else ''} {note}".strip()

    def _read(self, bank: str) -> str:
        began = time.monotonic()
        try:
            if self.setup.plugin is UNIFIED:
                self.client.knowledge.tree(bank)  # Each of its sessions begins with this.
            if self.setup.injects == "pages":
                found: Sized = self.client.knowledge.search(bank, FIRST_PROMPT)
            else:
                found = self._recall(bank, FIRST_PROMPT, self.setup.injects == "recall")
        except errors.NotFound:
            return f"`{bank}` does not exist there yet. The plugin's first retain creates it."
        seconds = time.monotonic() - began
        if self.setup.plugin is CURSOR and seconds > CURSOR_RECALL_SECONDS:
            cause = f"It took {seconds:.0f} s, and the hook gives up after {CURSOR_RECALL_SECONDS}."
            raise _Failed(cause, 'Set `"recallBudget": "low"`, or give the server more capacity.')
        return f"`{bank}` gave {count(len(found), 'result')} in {seconds:.1f} s."

    def _recall(self, bank: str, query: str, as_plugin: bool) -> Sized:
        if not as_plugin:
            return self.client.memories.recall(bank, query)
        sent = recall_settings_of(self.setup)
        return self.client.memories.recall(
            bank, query, budget=sent.budget, max_tokens=sent.max_tokens, types=sent.types
        )

    def _pages(self) -> str:
        """Making a page, or changing its question, has the server build it, so this is not tried."""
        if self._lacks_model:
            raise self._needs_model("pages")
        return f"The plugin keeps {count(len(ingester.managed_pages(self.setup)), 'page')}, and a model builds them."

    def _copy_settings(self) -> BankConfig:
        """Give the scratch bank the real one's settings, as they will be once the plugin's next session has begun."""
        banks, bank, has_api = self.client.banks, self.run.job.bank, self.client.abilities().bank_config
        settings: dict[str, Any] = {}
        if bank and banks.exists(bank):
            settings = banks.config(bank).overrides if has_api else mapping_of(banks.export_template(bank).get("bank"))
        settings = {key: value for key, value in settings.items() if value is not None}
        if mode := ingester.extraction_mode(self.setup):
            strategies = mapping_of(settings.get("retain_strategies"))
            own = mapping_of(strategies.get(self.strategy)) | {"retain_extraction_mode": mode}
            settings["retain_strategies"] = strategies | {self.strategy: own}
        if settings and has_api:
            return banks.update_config(self.scratch, settings)
        if settings:
            banks.import_template(self.scratch, {"version": "1", "bank": settings})
        return BankConfig(settings, settings)

    def _retain(self) -> str:
        client, began = self.client, time.monotonic()
        self.run.save(scratch=self.scratch)  # First, so that it can be removed after a kill.
        client.banks.create(self.scratch)
        self.config = self._copy_settings()
        if self._lacks_model and needs_model(self.config, self.strategy):
            raise self._needs_model("retain")
        # Queued, as the plugins do it, so that the server's worker is tested too.
        note = Note(NOTE, DOCUMENT, tags=["set-up-test"], strategy=self.strategy or None)
        queued = client.memories.retain(self.scratch, [note])
        operation = client.operations.wait(self.scratch, queued, timeout=EXTRACTION_SECONDS, on_poll=self._on_poll)
        if operation.status != "completed":
            raise self._extraction_failed(operation.error)
        if not (facts := client.documents.get(self.scratch, DOCUMENT).fact_count):
            raise self._extraction_failed("")
        return f"Stored with {count(facts, 'fact')} in {time.monotonic() - began:.1f} s."

    def _extraction_failed(self, error: str) -> _Failed:
        if (kind := model_errors.classify(error, from_model=True)) is model_errors.ErrorKind.NO_MODEL:
            return self._needs_model("retain")
        why, fix, buttons = remedies.extraction(self.case, kind)
        return _Failed(f"The server accepted it, but extracted no facts from it: {why}.", f"{fix}.", buttons)

    def _on_poll(self, _: object) -> None:
        self.run.check()

    def _recall_back(self) -> str:
        setup, only_observations = self.setup, "observations" in model.needs_of(self.case)
        if only_observations and self._lacks_model:
            raise self._needs_model("observations")
        if only_observations and self.config.effective.get("enable_observations") is False:
            cause = "The plugin recalls only observations, and the bank has them switched off."
            raise _Failed(cause, "Switch observations on in the bank's settings.")
        # Observations come later, once the server has consolidated the facts.
        as_plugin = setup.injects == "recall" and (not setup.recall_types or "world" in setup.recall_types)
        if not (found := self._recall(self.scratch, QUESTION, as_plugin)):
            raise _Failed("Recall found nothing of what was just stored.", "Check the server's embedding model.")
        return f"Recall gave {count(len(found), 'result')}."

    def _remove(self) -> str:
        try:
            self.client.banks.delete(self.scratch)
        except errors.HindsightError as error:
            raise _Failed(self._explain(error).cause, f"Delete the bank `{self.scratch}` by hand.") from None
        return f"`{self.scratch}` is gone."


def _case_of(run: Run, setup: Setup) -> Case:
    """The set-up with no records, for the rules and the remedies that a scan uses too."""
    folder, ours = run.args["folder"], BankCache(run.connection.url, token=run.connection.token)
    checkout = checkout_of(Path(folder), setup.machine) if folder else None
    return Case(
        None, setup, "", AgentRecords(PluginState()), ours, run.job.created_at, checkout, embedded=embedded_address()
    )


def _fault_kind(error: errors.HindsightError, url: str) -> str:
    if isinstance(error, errors.Timeout):
        return "timeout"
    if isinstance(error, errors.NotHindsight):
        return "route" if error.status == 404 else "not_hindsight"
    if error.status:
        return faults.kind_of_status(error.status)
    if isinstance(error, failures.TlsFailed):
        return "tls"
    if isinstance(error, failures.ConnectionBroken):
        return "network"
    return "refused" if isinstance(error, errors.Unreachable) and not url_problem(url) else "url"
