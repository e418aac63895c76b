"""The six links between an installed hook and a refreshed page, each with what proves it."""

from dataclasses import dataclass, replace
from datetime import datetime

from dashboard.repos.diagnosis import storage
from dashboard.repos.diagnosis.findings import Finding, Link
from dashboard.repos.records.events import newest
from dashboard.repos.scan.cases import Case
from dashboard.text import count

_AT_THE_STOP = {"failing": ("broken", "Breaks here"), "off": ("off", "Switched off"), "waiting": ("waiting", "")}


@dataclass(frozen=True)
class Proof:
    link: Link
    state: str
    """proven, broken, waiting, off, unknown, or earlier: proven once, but beyond where the chain stops now."""
    detail: str
    at: datetime | None = None


def chain_of(case: Case, finding: Finding) -> list[Proof]:
    links = [_installed(case), _fired(case), _accepted(case), _stored(case), _extracted(case), _pages(case)]
    stop = next((index for index, proof in enumerate(links) if proof.link == finding.link), None)
    if stop is None:
        return links
    proof, (state, detail) = links[stop], _AT_THE_STOP.get(finding.verdict, ("unknown", ""))
    detail = detail or ("In doubt" if proof.state == "proven" else proof.detail)
    after = [replace(later, state="earlier") if later.state == "proven" else later for later in links[stop + 1 :]]
    return [*links[:stop], Proof(proof.link, state, detail), *after]


def _installed(case: Case) -> Proof:
    if install := case.setup.install:
        return Proof("installed", "proven", f"`{case.setup.machine.show(install.path)}`")
    if case.agent.installs and not case.repo:
        return Proof("installed", "proven", f"In {count(len(case.agent.installs), 'repo')}")
    return Proof("installed", "unknown", "Not found on this machine")


def _fired(case: Case) -> Proof:
    if event := newest(event for event in case.events if not event.inferred):
        return Proof("fired", "proven", "Recorded", event.at)
    if case.recorded:
        return Proof("fired", "proven", "Left state files")
    if case.documents:
        return Proof("fired", "proven", "Shown by the bank", case.documents[0].at)
    return Proof("fired", "unknown", "No trace")


def _accepted(case: Case) -> Proof:
    if sent := case.last("retain", "ok"):
        return Proof("accepted", "proven", "Recorded", None if sent.inferred else sent.at)
    if case.documents and not case.elsewhere:
        return Proof("accepted", "proven", "Shown by the bank", case.documents[0].at)
    if storage.was_accepted(case):
        return Proof("accepted", "proven", "Recorded")
    return Proof("accepted", "unknown", "No retain so far")


def _stored(case: Case) -> Proof:
    if not case.proof:
        return Proof("stored", "unknown", "On another server" if case.elsewhere else "Bank not read")
    if not case.documents:
        return Proof("stored", "unknown", "None so far")
    more = "" if case.proof.complete else "At least "
    return Proof("stored", "proven", more + count(len(case.documents), "document"), case.documents[0].at)


def _extracted(case: Case) -> Proof:
    if not (case.proof and case.documents):
        return Proof("extracted", "unknown", "None so far" if case.proof else "Not seen")
    facts = case.documents[0].facts
    return Proof("extracted", "proven" if facts else "waiting", f"{count(facts, 'fact')} from the latest")


def _pages(case: Case) -> Proof:
    view = case.proof
    if not view or view.pages is None:
        return Proof("pages", "unknown", "Not seen")
    if not view.pages:
        return Proof("pages", "off", "The bank has no pages")
    if view.pages_failed:
        return Proof("pages", "broken", f"The refresh of {count(view.pages_failed, 'page')} failed")
    if view.consolidation_failed:
        return Proof("pages", "broken", "Consolidation failed")
    if view.pages_refreshing:
        return Proof("pages", "waiting", "Refreshing")
    if view.pages_refreshed_at:
        behind = case.documents and case.documents[0].at > view.pages_refreshed_at
        detail = "Last refreshed before the latest retain" if behind else count(view.pages, "page")
        return Proof("pages", "waiting" if behind else "proven", detail, view.pages_refreshed_at)
    return Proof("pages", "unknown", f"{count(view.pages, 'page')}, no recent refresh")
