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
class LinkStatus:
    link: Link
    state: str
    """proven, broken, waiting, off, unknown, or earlier: proven once, but beyond where the chain stops now."""
    detail: str
    at: datetime | None = None


def chain_of(case: Case, finding: Finding) -> list[LinkStatus]:
    links = [_installed(case), _fired(case), _accepted(case), _stored(case), _extracted(case), _pages(case)]
    stop = next((index for index, status in enumerate(links) if status.link == finding.link), None)
    if stop is None:
        return links
    status, (state, detail) = links[stop], _AT_THE_STOP.get(finding.verdict, ("unknown", ""))
    detail = detail or ("In doubt" if status.state == "proven" else status.detail)
    after = [replace(later, state="earlier") if later.state == "proven" else later for later in links[stop + 1 :]]
    return [*links[:stop], LinkStatus(status.link, state, detail), *after]


def _installed(case: Case) -> LinkStatus:
    if install := case.setup.install:
        return LinkStatus("installed", "proven", f"`{case.setup.machine.show(install.path)}`")
    if case.agent.installs and not case.repo:
        return LinkStatus("installed", "proven", f"In {count(len(case.agent.installs), 'repo')}")
    return LinkStatus("installed", "unknown", "Not found on this machine")


def _fired(case: Case) -> LinkStatus:
    if event := newest(event for event in case.events if not event.inferred):
        return LinkStatus("fired", "proven", "Recorded", event.at)
    if case.recorded:
        return LinkStatus("fired", "proven", "Left state files")
    if case.documents:
        return LinkStatus("fired", "proven", "Shown by the bank", case.documents[0].at)
    return LinkStatus("fired", "unknown", "No trace")


def _accepted(case: Case) -> LinkStatus:
    if sent := case.last("retain", "ok"):
        return LinkStatus("accepted", "proven", "Recorded", None if sent.inferred else sent.at)
    if case.documents and not case.elsewhere:
        return LinkStatus("accepted", "proven", "Shown by the bank", case.documents[0].at)
    if storage.was_accepted(case):
        return LinkStatus("accepted", "proven", "Recorded")
    return LinkStatus("accepted", "unknown", "No retain so far")


def _stored(case: Case) -> LinkStatus:
    if not case.verified_contents:
        return LinkStatus("stored", "unknown", "On another server" if case.elsewhere else "Bank not read")
    if not case.documents:
        return LinkStatus("stored", "unknown", "None so far")
    more = "" if case.verified_contents.complete else "At least "
    return LinkStatus("stored", "proven", more + count(len(case.documents), "document"), case.documents[0].at)


def _extracted(case: Case) -> LinkStatus:
    if not (case.verified_contents and case.documents):
        return LinkStatus("extracted", "unknown", "None so far" if case.verified_contents else "Not seen")
    facts = case.documents[0].facts
    return LinkStatus("extracted", "proven" if facts else "waiting", f"{count(facts, 'fact')} from the latest")


def _pages(case: Case) -> LinkStatus:
    contents = case.verified_contents
    if not contents or contents.pages is None:
        return LinkStatus("pages", "unknown", "Not seen")
    if not contents.pages:
        return LinkStatus("pages", "off", "The bank has no pages")
    if contents.pages_failed:
        return LinkStatus("pages", "broken", f"The refresh of {count(contents.pages_failed, 'page')} failed")
    if contents.consolidation_failed:
        return LinkStatus("pages", "broken", "Consolidation failed")
    if contents.pages_refreshing:
        return LinkStatus("pages", "waiting", "Refreshing")
    if contents.pages_refreshed_at:
        behind = case.documents and case.documents[0].at > contents.pages_refreshed_at
        detail = "Last refreshed before the latest retain" if behind else count(contents.pages, "page")
        return LinkStatus("pages", "waiting" if behind else "proven", detail, contents.pages_refreshed_at)
    return LinkStatus("pages", "unknown", f"{count(contents.pages, 'page')}, no recent refresh")
