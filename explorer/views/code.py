"""What a citation points at, for repos without a forge. It shows only what a page cites, with secrets masked."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.git.snapshot import Snapshot
from explorer.citations import forges, syntax
from explorer.git import sources
from explorer.models import Exploration, Placement
from explorer.views import explored, runs

LINES_BEFORE, LINES_AFTER = 10, 60
MAX_LINES, MAX_PATHS = 1000, 100


@require_safe
def of_page(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    record = explored.find(bank, page_id)
    back = reverse("pages:page", args=[bank, page_id])
    return _show(request, record.placement, record.commit, record.cited, back=back, bank=bank, tab="pages")


@require_safe
def of_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = runs.find(run_id)
    cited = {citation for page in (run.draft["cited"].values() if run.draft else ()) for citation in page}
    return _show(request, run, run.commit, cited, back=run.get_absolute_url())


def _show(
    request: HttpRequest, repo: Exploration | Placement, commit: str, cited: Collection[str], **context: Any
) -> HttpResponse:
    at = request.GET.get("at", "")
    if at not in cited or not (citation := syntax.parse(at)):
        raise Http404("The page does not cite that.")
    with Snapshot(sources.folder_of(repo.source), commit=commit) as snapshot:
        if isinstance(citation, syntax.LineRange):
            first = max(citation.start - LINES_BEFORE, 1)
            lines = snapshot.lines(citation.path)[first - 1 : citation.end + LINES_AFTER][:MAX_LINES]
            context["lines"] = [(n, line, citation.start <= n <= citation.end) for n, line in enumerate(lines, first)]
        elif found := snapshot.find_commit(citation.hash):
            context |= {"found": found, "paths": found.paths[:MAX_PATHS], "at": datetime.fromtimestamp(found.time, UTC)}
        else:
            raise Http404(f"{at} is not a commit of this repo.")
    context |= {"citation": citation, "commit": commit, "forge": forges.link(repo.remote, commit, citation)}
    return render(request, "explorer/code.html", context)
