"""The documents from which Hindsight's unified plugin concludes that a repo has been surveyed.

It starts a paid survey unless it finds a marker on a recent ancestor of HEAD and one of four documents. It also
surveys any bank without its own git documents. Posing as those would make it skip the git log, so we do not.
"""

from collections.abc import Iterator

from dashboard.hindsight.types import ArchiveDocument
from explorer.models import Placement
from explorer.runs.drafts import ExplorationDraft

_MARKER = "survey-baseline:"
_FINDINGS = {
    "components": "repository-component-map",
    "concepts": "repository-core-concepts",
    "conventions": "repository-conventions-and-patterns",
    "initiatives": "repository-tech-stack-and-features",
}


def documents(draft: ExplorationDraft, placement: Placement) -> Iterator[ArchiveDocument]:
    """None holds facts: those are in our own documents, which a later survey by the plugin leaves alone."""
    if not (draft.complete and draft.documents):
        return
    for page in draft.pages:
        if placement.at_top and page.key in _FINDINGS:
            yield ArchiveDocument(_FINDINGS[page.key], page.markdown, tags=["source:upload"], context=page.name)
    # Last, since documents are imported in order and a marker without findings reads as a survey that died.
    yield ArchiveDocument(
        f"{_MARKER}{placement.commit}",
        f"hindsight-dashboard explored {placement.label} at commit {placement.commit}.",
        tags=["source:survey-baseline", "survey-state:done"],
        context="survey marker",
    )


def is_marker(document_id: str) -> bool:
    return document_id.startswith(_MARKER)
