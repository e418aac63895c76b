"""Refreshing a page now, and previewing a refresh. Both cost tokens, so both start with a POST."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from dashboard.hindsight import errors, failures
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.mirror.changes import invalidate
from dashboard.server import connection
from dashboard.web.htmx import HtmxRequest
from pages.editing import page_settings
from pages.editing.history import diffs, timeline
from pages.editing.models import Revision
from pages.editing.views.screens import node_context, user_of
from pages.lookup import node_or_404

OUTCOMES = {
    "content_written": "Hindsight found something new to say.",
    "content_unchanged": "Hindsight read the new memories and found nothing to change.",
    "content_preserved_no_new_facts": "There is no new memory in the page's scope, so the text stays as it is.",
    "refresh_failed_empty_candidate": "The model wrote nothing, so the text stays as it is.",
    "refresh_failed_delta_not_applied": "The model's changes did not fit the page, so the text stays as it is.",
}


@require_POST
def start(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    server = connection.current()
    _, node = node_or_404(bank, page_id, "page")
    page_settings.require_question(node)
    timeline.catch_up(server, bank, node)
    return redirect("editing:refreshing", bank, page_id, server.client.models.refresh(bank, node.model_id or ""))


@require_safe
def progress(request: HtmxRequest, bank: str, page_id: str, operation_id: UUID) -> HttpResponse:
    """Follows the server's own operation, so it needs no worker of ours and outlives a restart."""
    server = connection.current()
    operation = server.client.operations.get(bank, str(operation_id))
    if request.htmx:
        if operation.finished:
            return HttpResponseClientRefresh()
        return render(request, "editing/_refreshing.html", {"operation": operation})
    change = None
    if operation.finished:
        invalidate(server, bank)
    tree, node = node_or_404(bank, page_id, "page")
    if operation.finished:
        timeline.catch_up(server, bank, node)
        saved = [
            each for each in timeline.entries(server, bank, page_id) if each.revision.status == Revision.Status.SAVED
        ]
        if operation.created_at and operation.updated_at:
            change = next(
                (each for each in saved if operation.created_at <= each.revision.at <= operation.updated_at), None
            )
    outcome = OUTCOMES.get(operation.outcome, "")
    return render(
        request, "editing/refresh.html", node_context(tree, node, operation=operation, change=change, outcome=outcome)
    )


@require_POST
def start_preview(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    server = connection.current()
    _, node = node_or_404(bank, page_id, "page")
    page_settings.require_question(node)
    if server.client.abilities().llm is False:
        raise errors.Unsupported(failures.NEEDS_MODEL)
    fields = {"bank": bank, "user": user_of(request), "lock": node.id, "title": f"Preview a refresh of “{node.name}”"}
    try:
        job = queue.submit("pages.preview", server, {"model": node.model_id}, **fields)
    except queue.AlreadyRunning as running:
        job = running.job
    return redirect("editing:previewed", bank, page_id, job.pk)


@require_safe
def preview(request: HttpRequest, bank: str, page_id: str, job_id: int) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, page_id, "page")
    job = Job.objects.on(server, bank).filter(pk=job_id, kind="pages.preview", lock=page_id).first()
    if job is None:
        raise Http404("There is no such preview. They are kept for a week.")
    context = node_context(tree, node, job=job)
    if job.status == Job.Status.DONE:
        before, after = job.result["before"], job.result["after"]
        context["diff"] = diffs.compare(before, after)
        context["wipes"] = timeline.is_wipe(len(before), len(after))
        context["outcome"] = OUTCOMES.get(job.result["outcome"], "")
    return render(request, "editing/preview.html", context)
