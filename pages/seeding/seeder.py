"""Previews and applies one template, bank by bank. The screens, the job and the commands all come through here."""

import json
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from dashboard.jobs import leases
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import validation, writing
from pages.seeding import bank_contents, planning
from pages.seeding.applying import Applier, Progress
from pages.seeding.changes import SeedPlan
from pages.seeding.formats import building, reading, reshaping
from pages.seeding.formats.source import InvalidTemplate, Key, ParsedFile
from pages.seeding.formats.template import Template, TemplateModel, TemplatePage
from pages.seeding.models import PendingRefresh

LOCK_SECONDS = 45
PLACEHOLDER_BANK = "new-bank"


@dataclass(frozen=True)
class SeedOptions:
    variables: dict[str, str] = field(default_factory=dict)
    as_pages: bool = False
    #: The bank holds several projects, and this template is for the one in the variable `project`.
    shared: bool = False


class Seeder:
    """The constructor checks the template's keys against the server's schema, and raises InvalidTemplate."""

    def __init__(self, connection: Connection, source: ParsedFile) -> None:
        self.connection, self.client = connection, connection.client
        self.outline = reading.check(source, self.client.banks.template_schema())
        self._accepted: set[str] = set()

    def template(self, bank: str, choices: SeedOptions) -> Template:
        values = building.values_for(self.outline, bank, choices.variables)
        template = building.build(self.outline, values)
        if choices.as_pages:
            template = reshaping.models_as_pages(template)
        return reshaping.for_project(template, values["project"]) if choices.shared else template

    def example(self) -> Template:
        """With placeholders for the bank, and for the variables that have no default."""
        placeholders = {
            each.name: f"my-{each.name}".replace("_", "-") for each in self.outline.variables if each.default is None
        }
        return self.template(PLACEHOLDER_BANK, SeedOptions(placeholders))

    def check_shape(self) -> None:
        """Finds every mistake that can be found before a bank and the variables' values are chosen."""
        self._validate_on_server(PLACEHOLDER_BANK, self.example())

    def check(self, banks: Iterable[str], choices: SeedOptions) -> None:
        """Variables can make a template invalid for one bank alone, and then no bank should be written."""
        for bank in banks:
            if problem := bank_id_problem(bank, new=False):
                raise Problem(problem)
            self.template(bank, choices)

    def preview(self, bank: str, choices: SeedOptions) -> SeedPlan:
        """Writes nothing."""
        template = self.template(bank, choices)
        plan = self._plan(bank, template)
        if plan.in_state("created") or plan.in_state("conflict"):
            self._validate_on_server(bank, template)
        plan.notes[:0] = self.outline.source.notes
        if choices.shared:
            tag = reshaping.project_tag(building.values_for(self.outline, bank, choices.variables)["project"])
            if not (plan.exists and any(each.name == tag for each in self.client.banks.tags(bank, tag))):
                plan.notes.append(
                    f"These pages draw only on memories tagged {tag}, and the bank has none yet. "
                    "Add that tag to retainTags in the plugin's settings for this project."
                )
        return plan

    def apply(
        self,
        bank: str,
        choices: SeedOptions,
        tokens_for: Callable[[SeedPlan], Collection[str]] = lambda plan: (),
        *,
        user: str = "",
        progress: Progress = lambda doing, done, total: None,
    ) -> dict[str, Any]:
        """Adds what is missing, overwrites the conflicts whose tokens `tokens_for` gives, and returns the report."""
        while True:
            with leases.hold(f"seed {self.connection.key} {bank}", LOCK_SECONDS, wait=1, renew=True) as acquired:
                if acquired:
                    # A save deletes its page for a moment, or until it is resumed, and that is no page to create.
                    with writing.locked(self.connection, bank):
                        plan = self.preview(bank, choices)
                    tokens = tokens_for(plan)
                    if any(plan.chosen(tokens)) or plan.pending_refreshes or not plan.exists:
                        self._write(plan, tokens, user, progress)
                        with writing.locked(self.connection, bank):
                            after = self._plan(bank, self.template(bank, choices))
                        self._confirm(plan, after, tokens)
                    return plan.report(tokens)
            progress("Waiting for another run on this bank", 0, 0)

    def _write(self, plan: SeedPlan, tokens: Collection[str], user: str, progress: Progress) -> None:
        applier = Applier(self.connection, plan, tokens, note=self.outline.title, user=user, progress=progress)
        try:
            applier.settings()
        except errors.Rejected as refusal:
            source = self.outline.source
            named = [key for key in self.outline.data.get("bank", {}) if key in refusal.detail]
            raise InvalidTemplate(source.name, [source.mistake(("bank", *named[:1]), str(refusal))]) from None
        applier.run()

    def _plan(self, bank: str, template: Template) -> SeedPlan:
        contents = bank_contents.read(self.client, bank)
        if not contents.exists and (problem := bank_id_problem(bank)):
            raise Problem(problem)
        plan = planning.plan(bank, template, contents, self.client.abilities())
        _check_depth(plan, contents)
        pending = set(PendingRefresh.objects.on(self.connection, bank).values_list("model_id", flat=True))
        mine = {each.subject.model_id for each in plan.changes if isinstance(each.subject, ArchivePage)}
        mine |= {model.id for model in template.models}
        plan.pending_refreshes = sorted(pending & mine & contents.models.keys())
        return plan

    def _validate_on_server(self, bank: str, template: Template) -> None:
        """A dry run, for what only the server can judge: its settings, and each trigger on a placeholder model."""
        triggers: dict[str, Key] = {}
        triggered: list[TemplateModel | TemplatePage] = [*template.models, *template.pages]
        for each in triggered:
            if each.trigger:
                triggers.setdefault(json.dumps(each.trigger), (*each.key, "trigger"))
        models = [
            {"id": f"m{number}", "name": "m", "source_query": "q", "trigger": json.loads(trigger)}
            for number, trigger in enumerate(triggers)
        ]
        manifest = {"version": "1", "bank": template.settings, "mental_models": models}
        if not (models or template.settings) or json.dumps(manifest) in self._accepted:
            return
        try:
            self.client.banks.import_template(bank, manifest, dry_run=True)
        except errors.Rejected as refusal:
            source, keys = self.outline.source, list(triggers.values())
            mistakes = []
            for place, message in re.findall(r"((?:bank|mental_models)\.[\w.]+): (.+?)(?=; \w+\.|$)", refusal.detail):
                key: Key = tuple(int(part) if part.isdigit() else part for part in place.split("."))
                if key[0] == "mental_models" and isinstance(key[1], int):
                    key = (*keys[key[1]], *key[3:])
                mistakes.append(source.mistake(key, f"Hindsight says: {message.removeprefix('Value error, ')}."))
            raise InvalidTemplate(source.name, mistakes or [str(refusal)]) from None
        self._accepted.add(json.dumps(manifest))

    def _confirm(self, before: SeedPlan, after: SeedPlan, tokens: Collection[str]) -> None:
        """The server reports some writes that it skipped as successes."""
        written = {(change.kind, change.name) for change in before.chosen(tokens) if change.state == "conflict"}
        for change in after.changes:
            if change.state == "created" or (change.state == "conflict" and (change.kind, change.name) in written):
                raise errors.WriteNotConfirmed(
                    f"Hindsight reported success, but the {change.kind} “{change.name}” does not read back as it was "
                    "written. Run this again to finish."
                )


def _check_depth(plan: SeedPlan, contents: bank_contents.ExistingContents) -> None:
    """A folder of the template may since have been moved further down."""
    depths: dict[str | None, int] = {None: 0}
    for node in contents.nodes:
        depths[node.id] = depths.get(node.parent_id, 0) + 1
    for change in plan.in_state("created"):
        if isinstance(change.subject, ArchivePage | ArchiveFolder):
            depths[change.subject.id] = depths.get(change.subject.parent_id, 0) + 1
            validation.check_depth(depths[change.subject.id], change.name)
