"""Whether agents read the pages that exploring a repo gave, and leave them as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dashboard.repos.diagnosis.findings import (
    Buttons,
    Finding,
    connect_button,
    connect_command,
    join_banks,
    new_session,
    place,
)
from dashboard.repos.diagnosis.risks import Risk, is_stuck
from dashboard.repos.plugin_rules import ingester
from dashboard.repos.scan.cases import Case


@dataclass(frozen=True)
class ExploredRepo:
    name: str
    banks: Sequence[str]
    """Those that hold its pages, the latest first."""

    def is_missed_by(self, case: Case) -> bool:
        return bool(case.bank) and case.is_local and not case.elsewhere and case.reached_bank not in self.banks

    def amend(self, case: Case, finding: Finding) -> Finding:
        """The finding of an agent that reads another bank."""
        finding = finding._replace(buttons=(*self._buttons(case), *finding.buttons))
        missed, fix = self._missed(case), self._fix(case)
        if finding.verdict == "failing":
            return finding._replace(cause=f"{finding.cause} {missed}", fix=f"{finding.fix} {fix}")
        if finding.verdict == "healthy":
            finding = finding._replace(verdict="unconfirmed", link="pages")
        return finding._replace(cause=f"{missed} {finding.cause}", fix=f"{fix} {finding.fix}".strip())

    def risks(self, case: Case) -> Iterator[Risk]:
        if self.is_missed_by(case):
            if not self._is_fixed(case):
                yield Risk("unread", self._missed(case), self._fix(case), self.banks[0], self._buttons(case))
            return
        if case.elsewhere or case.reached_bank not in self.banks or not case.is_local:
            return
        bank, run = case.reached_bank, f"Run {connect_command(case.setup)}"
        if ingester.managed_pages(case.setup):
            then = "" if case.has_model is False else ", and the server then writes them anew, at a cost"
            text = "The unified plugin's next session replaces the questions of the explored pages"
            key = "autoSeed" if case.setup.is_early else "pages"
            fix = f"{run} before then: it sets `{key}` in {place(case, key)} so that they are left alone."
            yield Risk("rebuild", f"{text} in `{bank}`{then}.", fix, bank, connect_button(case.setup))
        if ingester.starts_survey(case.setup):
            text = f"The unified plugin will start a paid survey of this repo, although `{bank}` has explored pages."
            fix = f'{run}, or set `"codebaseSurvey": false` in {place(case, "codebaseSurvey")}.'
            yield Risk("survey", text, fix, bank, connect_button(case.setup))

    def _missed(self, case: Case) -> str:
        verb = "last read" if self._is_fixed(case) else "reads"
        return (
            f"{case.label} {verb} the bank `{case.reached_bank}`, while the explored pages of {self.name} are in "
            f"`{self.banks[0]}`."
        )

    def _fix(self, case: Case) -> str:
        if self._is_fixed(case):
            return f"Its config now names that bank. {new_session(case)}"
        if is_stuck(case):
            return join_banks(case.bank, self.banks[0], case.setup)
        return f"Run {connect_command(case.setup)}, so that it reads the bank with the pages."

    def _buttons(self, case: Case) -> Buttons:
        return () if self._is_fixed(case) else connect_button(case.setup)

    def _is_fixed(self, case: Case) -> bool:
        reached = case.bank_cache.resolve(case.configured_bank) if case.bank_cache else ""
        return reached in self.banks and case.is_moved
