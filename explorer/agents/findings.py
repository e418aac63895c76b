"""What agents have found about a repo so far, and what is left to ask. It passes from each exploration to the next."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from dashboard.git.snapshot import Snapshot
from dashboard.git.snapshot.errors import UnknownCommit, UnknownFolder
from explorer.agents import claims
from explorer.agents.claims import Claim, ClaimDropped
from explorer.agents.runners.answers import PAGES
from explorer.citations import drift, syntax
from explorer.runs.stored import StoredAsJson

MAX_CLAIMS_A_PAGE = 60
#: Past this many changed files, going through the changes costs more than starting the pages over.
MAX_CHANGED_FILES = 300


@dataclass(frozen=True)
class AgentTask:
    """One conversation: a page from scratch, or the changes since a commit for the pages that were done then."""

    pages: tuple[str, ...]
    since: str = ""
    changed: tuple[str, ...] = ()


@dataclass
class AgentFindings(StoredAsJson):
    commit: str = ""  # at which the claims hold
    brief: str = ""  # Options.brief
    language: str = ""
    claims: list[Claim] = field(default_factory=list)
    outdated: list[Claim] = field(default_factory=list)  # their evidence changed; an agent must look again
    done: dict[str, str] = field(default_factory=dict)  # for each page, the commit at which an agent finished it
    foreign: list[str] = field(default_factory=list)  # the texts of claims in a language that is no longer wanted

    @property
    def known(self) -> list[Claim]:
        """The claims that an agent need not find again."""
        return [claim for claim in self.claims if claim.text not in self.foreign]

    def add(self, claim: Claim) -> bool:
        """Whether the claim is new. A repeat takes the place of the earlier one."""
        self.foreign = [text for text in self.foreign if text != claim.text]
        for index, known in enumerate(self.claims):
            if claim.repeats(known):
                self.claims[index] = claim
                return False
        if sum(known.page == claim.page for known in self.known) >= MAX_CLAIMS_A_PAGE:
            raise ClaimDropped("surplus", claim.title)
        self.claims.append(claim)
        return True

    def finish(self, task: AgentTask) -> None:
        self.done |= dict.fromkeys(task.pages, self.commit)
        self.outdated = [claim for claim in self.outdated if claim.page not in task.pages]
        self.claims = [claim for claim in self.claims if claim.page not in task.pages or claim.text not in self.foreign]

    def set_brief(self, brief: str, language: str) -> None:
        """A new brief reopens every page. Claims in another language stay only until their page is finished."""
        if language.casefold() != self.language.casefold():
            self.foreign, self.outdated = [claim.text for claim in self.claims], []
        if brief != self.brief:
            self.done = {}
        self.brief, self.language = brief, language

    def carry_to(self, snapshot: Snapshot) -> None:
        """Follow the lines that moved, and set aside the claims whose evidence changed."""
        drifts = {}
        if self.claims and self.commit != snapshot.commit:
            cited = {item.citation for claim in self.claims for item in claim.evidence}
            with suppress(UnknownCommit, UnknownFolder), _at(snapshot, self.commit) as then:
                drifts = {found.citation: found for found in drift.drifted(cited, then, snapshot)}
        moved = {citation: found.now for citation, found in drifts.items() if found.now}
        earlier, self.claims, self.commit = self.claims, [], snapshot.commit
        for claim in earlier:
            evidence = tuple(item._replace(citation=moved.get(item.citation, item.citation)) for item in claim.evidence)
            if any(item.citation in drifts and item.citation not in moved for item in claim.evidence):
                self.outdated.append(claim)
                continue
            try:
                claims.verify(snapshot, replace(claim, evidence=evidence))
                self.claims.append(replace(claim, evidence=evidence))
            except ClaimDropped:
                self.outdated.append(claim)
        # What is said about a file that the user has since excluded must not reach a model again.
        self.outdated = [claim for claim in self.outdated if not _cites_excluded(claim, snapshot)]

    def tasks(self, snapshot: Snapshot) -> list[AgentTask]:
        tasks = [AgentTask((page,)) for page in PAGES if page not in self.done]
        for since in dict.fromkeys(commit for commit in self.done.values() if commit != snapshot.commit):
            pages = tuple(page for page in PAGES if self.done.get(page) == since)
            changed = _changed_files(snapshot, since)
            if changed is None or len(changed) > MAX_CHANGED_FILES:
                tasks += [AgentTask((page,)) for page in pages]
            elif changed or any(commit.body for commit in snapshot.log(since=since, limit=50) if not commit.paths):
                tasks.append(AgentTask(pages, since, changed))
        return tasks


def _at(snapshot: Snapshot, commit: str) -> Snapshot:
    return Snapshot(
        snapshot.repo.root, commit=commit, folder=snapshot.folder, exclude=snapshot.exclude, limits=snapshot.limits
    )


def _changed_files(snapshot: Snapshot, since: str) -> tuple[str, ...] | None:
    """None when the repo no longer has that commit, or the folder was not in it."""
    with suppress(UnknownCommit, UnknownFolder), _at(snapshot, since) as then:
        paths = then.files.keys() | snapshot.files.keys()
        return tuple(sorted(path for path in paths if then.files.get(path) != snapshot.files.get(path)))
    return None


def _cites_excluded(claim: Claim, snapshot: Snapshot) -> bool:
    cited = (item.citation for item in claim.evidence)
    return any(isinstance(citation, syntax.LineRange) and not snapshot.covers(citation.path) for citation in cited)
