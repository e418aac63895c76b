"""What a citation points at, for repos without a forge. It shows only what a page cites, with secrets masked."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.git.snapshot import Snapshot
from explorer.citations import forges, syntax
from explorer.following import tracking
from explorer.git import sources
from explorer.publishing import records
from explorer.views import explored, runs

LINES_BEFORE, LINES_AFTER = 10, 60
MAX_LINES, MAX_PATHS = 1000, 100


@require_safe
def of_page(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    record = explored.find(bank, page_id)
    back = reverse("pages:page", args=[bank, page_id])
    placement, commits = record.placement, records.commits_cited(record)
    folder = tracking.folder_of(placement)
    return _show(request, folder, placement.remote, commits, placement.pushed, back=back, bank=bank, tab="pages")


@require_safe
def of_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = runs.find(run_id)
    cited = {citation for page in (run.draft["cited"].values() if run.draft else ()) for citation in page}
    folder, commits = sources.folder_of(run.source), dict.fromkeys(cited, run.commit)
    return _show(request, folder, run.remote, commits, run.pushed, back=run.get_absolute_url())


def _show(
    request: HttpRequest, folder: Path, remote: str, commits: Mapping[str, str], pushed: Collection[str], **context: Any
) -> HttpResponse:
    at = request.GET.get("at", "")
    if at not in commits or not (citation := syntax.parse(at)):
        raise Http404("The page does not cite that.")
    commit = commits[at]
    with Snapshot(folder, commit=commit) as snapshot:
        if isinstance(citation, syntax.LineRange):
            first = max(citation.start - LINES_BEFORE, 1)
            lines = snapshot.lines(citation.path)[first - 1 : citation.end + LINES_AFTER][:MAX_LINES]
            context["lines"] = [(n, line, citation.start <= n <= citation.end) for n, line in enumerate(lines, first)]
        elif found := snapshot.find_commit(citation.hash):
            context |= {"found": found, "paths": found.paths[:MAX_PATHS], "at": datetime.fromtimestamp(found.time, UTC)}
        else:
            raise Http404(f"{at} is not a commit of this repo.")
    context |= {
        "citation": citation,
        "commit": commit,
        "forge": commit in pushed and forges.link(remote, commit, citation),
    }
    return render(request, "explorer/code.html", context)
