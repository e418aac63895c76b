"""What a citation points at, as a screen or to open in place. It shows only what a page cites, with secrets masked."""

import sys
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import markdown
from dashboard.access import permissions
from dashboard.git.errors import GitError, PathMissing
from dashboard.git.snapshot import Snapshot
from dashboard.web.htmx import HtmxRequest
from explorer.citations import forges, syntax
from explorer.following import tracking
from explorer.git import sources
from explorer.publishing import records
from explorer.views import explored, runs


class Extent(NamedTuple):
    """How many lines are shown around the cited ones and in all, and how many of a commit's files."""

    before: int
    after: int
    lines: int
    paths: int


IN_PLACE = Extent(before=2, after=9, lines=1000, paths=8)
ON_SCREEN = Extent(before=10, after=60, lines=1000, paths=100)
WHOLE = Extent(before=sys.maxsize, after=sys.maxsize, lines=sys.maxsize, paths=100)


@require_safe
def of_page(request: HtmxRequest, bank: str, page_id: str) -> HttpResponse:
    record = explored.find(bank, page_id)
    back = reverse("pages:page", args=[bank, page_id])
    placement, commits = record.placement, records.commits_cited(record)
    folder = tracking.folder_of(placement)
    return _show(request, folder, placement.remote, commits, placement.pushed, back=back, bank=bank, tab="pages")


@require_safe
def of_run(request: HtmxRequest, run_id: int) -> HttpResponse:
    run = runs.find(run_id)
    cited = {citation for page in (run.draft["cited"].values() if run.draft else ()) for citation in page}
    folder, commits = sources.folder_of(run.source), dict.fromkeys(cited, run.commit)
    return _show(request, folder, run.remote, commits, run.pushed, back=run.get_absolute_url())


def _show(
    request: HtmxRequest, folder: Path, remote: str, commits: Mapping[str, str], pushed: Collection[str], **context: Any
) -> HttpResponse:
    at = request.GET.get("at", "")
    if at not in commits or not (citation := syntax.parse(at)):
        raise Http404("The page does not cite that.")
    commit, whole = commits[at], "whole" in request.GET
    if whole and not permissions.of(request).edit:
        raise PermissionDenied("A viewer sees the lines around a citation, and not the whole file.")
    forge = commit in pushed and forges.link(remote, commit, citation)
    context |= {"citation": citation, "commit": commit, "whole": whole, "forge": forge}
    context |= {"screen": f"{request.path}?{urlencode({'at': at})}", "forge_host": forge and urlsplit(forge).hostname}
    try:
        with Snapshot(folder, commit=commit) as snapshot:
            if isinstance(citation, syntax.CommitRef):
                context |= _commit(snapshot, citation, IN_PLACE if request.htmx else ON_SCREEN)
            else:
                context["lines"] = _lines(
                    snapshot, citation, WHOLE if whole else IN_PLACE if request.htmx else ON_SCREEN
                )
    except GitError as error:
        if not request.htmx:
            raise
        # The forge may still have it, so the excerpt keeps its links.
        context["problem"] = "The repo is not on this machine." if isinstance(error, PathMissing) else str(error)
    return render(request, "explorer/_excerpt.html" if request.htmx else "explorer/code.html", context)


def _lines(snapshot: Snapshot, cited: syntax.LineRange, extent: Extent) -> list[tuple[int, str, bool]]:
    first = max(cited.start - extent.before, 1)
    last = min(cited.end + extent.after, first + extent.lines - 1)
    html = markdown.highlighted_lines(cited.path, snapshot.lines(cited.path), first, last)
    return [(number, line, cited.start <= number <= cited.end) for number, line in enumerate(html, first)]


def _commit(snapshot: Snapshot, cited: syntax.CommitRef, extent: Extent) -> dict[str, Any]:
    if not (found := snapshot.find_commit(cited.hash)):
        raise Http404(f"{cited} is not a commit of this repo.")
    paths = found.paths[: extent.paths]
    at = datetime.fromtimestamp(found.time, UTC)
    return {"found": found, "paths": paths, "more_paths": len(found.paths) - len(paths), "at": at}
