"""The pages and facts that an exploration would publish: the survey's, with an agent's findings worked in."""

import re
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from dashboard.git.snapshot import Reason, Snapshot
from dashboard.git.snapshot.log import SHORT_HASH
from explorer.agents.claims import Claim
from explorer.agents.findings import AgentFindings
from explorer.citations import syntax
from explorer.models import Exploration
from explorer.runs.stored import StoredAsJson
from explorer.survey import Fact, FactDocument, Survey, SurveyPage
from explorer.survey.pages import markup
from pages.standard_pages import STANDARD_PAGES

HEADING = "## From a closer reading"
CAVEAT = "A model wrote this section. Its citations and the words it relied on were checked; its reasoning was not."
CLAIM_WEIGHT = 0.95

_CAPS = {Reason.FILE_CAP: "files", Reason.BYTE_CAP: "bytes"}
_FENCE_OR_SECTION = re.compile(r"^(`{3,})[^\n]*\n.*?^\1`*$|^(## )", re.MULTILINE | re.DOTALL)
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


@dataclass(frozen=True)
class ExplorationDraft(StoredAsJson):
    pages: tuple[SurveyPage, ...]
    documents: tuple[FactDocument, ...]
    cited: dict[str, list[str]]  # by the page's key
    facts_found: int
    complete: bool  # no cap cut the survey short

    @property
    def fact_count(self) -> int:
        return sum(len(document.facts) for document in self.documents)


def cap_in(survey: Survey) -> str:
    """The cap that cut a survey short, if one did."""
    if survey.out_of_time:
        return "seconds"
    reasons = {gap.reason for gap in survey.coverage.not_read}
    return next((cap for reason, cap in _CAPS.items() if reason in reasons), "")


def latest_findings(explorations: QuerySet[Exploration]) -> AgentFindings:
    stored = explorations.filter(findings__isnull=False).order_by("-pk").values_list("findings", flat=True).first()
    return AgentFindings.load(stored or {})


def compose(
    survey: Survey, claims: list[Claim], snapshot: Snapshot, *, max_facts: int, complete: bool
) -> ExplorationDraft:
    by_page = {topic.key: [claim for claim in claims if claim.page == topic.key] for topic in STANDARD_PAGES}
    pages = tuple(
        replace(page, markdown=_with_claims(page.markdown, by_page.get(page.key, []))) for page in survey.pages
    )
    found = tuple(
        FactDocument(
            f"survey:{topic.key}:findings",
            topic.name,
            topic.tag,
            tuple(Fact(_fact(survey.repo, claim), CLAIM_WEIGHT) for claim in by_page[topic.key]),
        )
        for topic in STANDARD_PAGES
    )
    whole = replace(survey, documents=survey.documents + found)
    cited = {page.key: _cited(page.markdown, snapshot) for page in pages}
    return ExplorationDraft(pages, whole.capped(max_facts), cited, whole.fact_count, complete)


def _with_claims(markdown: str, claims: list[Claim]) -> str:
    """Findings go after the page's opening, ahead of its first section."""
    if not claims:
        return markdown
    items = "\n".join(f"- {_title(claim)}{markup.unlinked(claim.text)} ({_citations(claim)})" for claim in claims)
    section = f"{HEADING}\n\n{CAVEAT}\n\n{items}"
    at = next((found.start() for found in _FENCE_OR_SECTION.finditer(markdown) if found[2]), len(markdown))
    return "\n\n".join(filter(None, [markdown[:at].strip(), section, markdown[at:].strip()])) + "\n"


def _title(claim: Claim) -> str:
    title = markup.unlinked(claim.title.replace("*", "").rstrip(".:。 "))
    return f"**{title}.** " if title else ""


def _citations(claim: Claim) -> str:
    return ", ".join(f"`{item.citation}`" for item in claim.evidence)


def _fact(repo: str, claim: Claim) -> str:
    return f"In {repo}, {claim.title or 'a finding'}: {claim.text} ({_citations(claim)})"


def _cited(markdown: str, snapshot: Snapshot) -> list[str]:
    """The inline code that is a citation, rather than something like `localhost:8000`."""
    found = ((text, syntax.parse(text)) for text in dict.fromkeys(_CODE.findall(markdown)))
    return [
        text
        for text, citation in found
        if citation
        and (citation.path in snapshot.files if isinstance(citation, syntax.LineRange) else len(text) == SHORT_HASH)
    ]
