"""Explorations that are running or have run: their reports, and what can be done with them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from dashboard.jobs import queue
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web import error_pages, paging
from dashboard.web.htmx import HtmxRequest
from explorer.agents import cap_warnings, claims
from explorer.agents.runners import AGENTS
from explorer.git import sources
from explorer.models import Exploration, ExploredPage
from explorer.runs import remarks, report_json, starting, superseded
from explorer.runs.options import Options
from explorer.runs.reports import CAP_NAMES

LIVE_STEPS = 12


def listed() -> QuerySet[Exploration]:
    ours = Exploration.objects.on(connection.current())
    return ours.select_related("job").defer(*Exploration.BULKY).order_by("-pk")


def find(run_id: int) -> Exploration:
    if exploration := listed().filter(pk=run_id).first():
        return exploration
    raise Http404("There is no such exploration on this server.")


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    page = paging.page_of(request, listed())
    return render(request, "explorer/history.html", {"page": page, "rows": _with_wikis(page)})


@require_safe
@vary_on_headers("Accept", "HX-Request")
def report(request: HttpRequest, run_id: int) -> HttpResponse:
    run = find(run_id)
    if error_pages.wants_json(request):
        return JsonResponse(report_json.summary(run))
    counts = (len(run.steps), run.spent.responses, run.outcome.claims_kept, len(run.outcome.pages), run.is_waiting)
    state = ".".join(str(int(each)) for each in counts)
    if "seen" in request.GET and (request.GET["seen"] == state or not run.job.active):
        return HttpResponse(status=204)
    outcome = run.outcome
    pages_deleted = bool(outcome.pages) and not _still_recorded(each["id"] for each in outcome.pages.values())
    pages = [] if pages_deleted else _page_rows(run)
    context = {
        "run": run,
        "job": run.job,
        "options": run.chosen,
        "report": outcome,
        "spend": run.spent,
        "state": state,
        "agent": None if run.publishes_id else AGENTS.get(run.chosen.runner),
        "cap": CAP_NAMES.get(outcome.cap),
        "cap_warning": cap_warnings.after(outcome, run.spent),
        "caps": run.allotment or (run.chosen.max_usd, run.chosen.max_tokens),
        "pages": pages,
        "pages_deleted": pages_deleted,
        "first_page": next((page for page in pages if page["outcome"] != "removed"), None),
        "noun": "wiki" if outcome.pages or (run.job.active and not run.chosen.dry_run) else "draft",
        "conflicts": [page for page in pages if page["outcome"] == "conflict"],
        "dropped": [(count, claims.DROP_REASONS[reason]) for reason, count in outcome.claims_dropped.items()],
        "steps": run.steps[-LIVE_STEPS:] if run.job.active else run.steps,
        "publication": run.publications.order_by("pk").only("pk").last(),
        "unfinished": not run.publishes_id and bool(outcome.pages_left or run.job.status != "done"),
        "ref": report_json.ref_name(run),
    }
    if not run.job.active:
        context |= _actions(run)
    return render(request, "explorer/_report.html" if "seen" in request.GET else "explorer/report.html", context)


@require_POST
def again(request: HttpRequest, run_id: int) -> HttpResponse:
    run = find(run_id)
    if run.outcome.one_call and not request.POST.get("free"):
        raise Problem(cap_warnings.after(run.outcome, run.spent))
    job_args = starting.args_to_use_findings(run) if request.POST.get("free") else starting.args_to_repeat(run)
    options = Options.load(job_args["options"])
    sources.resolve(run.source).check_has(options.ref, options.path)  # It may be gone by now, or no longer allowed.
    return _queued(request, job_args)


@require_POST
def publish(request: HttpRequest, run_id: int) -> HttpResponse:
    run = find(run_id)
    if run.job.active or not _is_publishable(run):
        raise Problem("This exploration has no unpublished pages.")
    superseded.check(connection.current(), run)
    return _queued(request, starting.args_to_publish(run))


@require_safe
@vary_on_headers("Accept", "HX-Request")
def batch(request: HtmxRequest, batch: str) -> HttpResponse:
    runs = list(listed().filter(batch=batch).reverse())
    if not runs:
        raise Http404("There are no such explorations on this server.")
    if error_pages.wants_json(request):
        return JsonResponse(report_json.of_batch([report_json.summary(run) for run in runs]))
    active = sum(run.job.active for run in runs)
    if request.htmx and not active:
        return HttpResponseClientRefresh()
    context = {"runs": runs, "active": active, "batch": batch, "spend": report_json.total(run.spent for run in runs)}
    ready, refused = _drafts([] if active else runs)
    context |= {"unpublished": len(ready), "refused": refused, "published": any(run.outcome.published for run in runs)}
    return render(request, "explorer/batch.html", context | {"rows": _with_wikis(runs)})


@require_POST
def publish_batch(request: HttpRequest, batch: str) -> HttpResponse:
    runs, refused = _drafts(listed().filter(batch=batch).reverse())
    if refused and not runs:
        raise superseded.Superseded(" ".join(f"{run.name}: {reason}" for run, reason in refused))
    if not runs:
        raise Problem("These explorations have no unpublished pages.")
    jobs = starting.as_batch([starting.args_to_publish(run) for run in runs])
    return started(starting.submit(connection.current(), jobs, request.user.get_username()))


@require_POST
def cancel_batch(request: HttpRequest, batch: str) -> HttpResponse:
    # Last first, so that no queued one starts in the place of a cancelled one.
    for run in listed().filter(batch=batch):
        queue.cancel(run.job)
    return redirect("explorer:batch", batch)


def started(runs: list[Exploration]) -> HttpResponse:
    return redirect("explorer:batch", runs[0].batch) if runs[0].batch else redirect(runs[0])


def _still_recorded(page_ids: Iterable[str]) -> set[str]:
    """Deleting a bank ends the records of its pages, though its runs stay in the history."""
    records = ExploredPage.objects.filter(placement__server=connection.current().key, page_id__in=[*page_ids])
    return set(records.values_list("page_id", flat=True))


def _with_wikis(runs: Sequence[Exploration]) -> list[tuple[Exploration, str]]:
    """Each run with the address at which its pages can be read, if they can."""
    firsts = {
        run: min(run.outcome.pages.values(), key=lambda page: page["order"])["id"] for run in runs if run.outcome.pages
    }
    recorded = _still_recorded(firsts.values())

    def address(run: Exploration) -> str:
        if run.is_waiting:
            return reverse("explorer:preview", args=[run.pk, 1])
        if firsts.get(run) not in recorded:
            return ""
        if run.outcome.folder:
            return reverse("pages:page", args=[run.bank, firsts[run]])
        return reverse("pages:bank", args=[run.bank])

    return [(run, address(run)) for run in runs]


def _queued(request: HttpRequest, job_args: starting.JobArgs) -> HttpResponse:
    return started(starting.submit(connection.current(), [job_args], request.user.get_username()))


def _actions(run: Exploration) -> dict[str, Any]:
    """What the buttons of a run that has ended need to know."""
    has_draft = _is_publishable(run)
    refusal = superseded.reason(connection.current(), run) if has_draft else None
    return {
        "renewed": starting.args_to_repeat(run)["options"] if run.chosen.paid else None,
        "publishable": has_draft and not refusal,
        "refusal": refusal,
        "exclusions_unmet": remarks.exclusions_unmet(run),
        "findings_left_out": isinstance(refusal, superseded.FindingsLeftOut),
    }


def _drafts(runs: Iterable[Exploration]) -> tuple[list[Exploration], list[tuple[Exploration, Problem]]]:
    """The runs whose drafts can be published, and those whose drafts would undo something."""
    waiting = [run for run in runs if not run.job.active and _is_publishable(run) and not run.publications.exists()]
    judged = [(run, superseded.reason(connection.current(), run)) for run in waiting]
    return [run for run, reason in judged if not reason], [(run, reason) for run, reason in judged if reason]


def _is_publishable(run: Exploration) -> bool:
    """A dry run, or one whose pages were made but did not all reach the bank."""
    return not run.outcome.published and Exploration.objects.filter(pk=run.pk, draft__isnull=False).exists()


def _page_rows(run: Exploration) -> list[dict[str, Any]]:
    if written := run.outcome.pages:
        return [
            {**page, "is_sub": "/" in key, "url": reverse("pages:page", args=[run.bank, page["id"]])}
            for key, page in sorted(written.items(), key=lambda item: item[1]["order"])
        ]
    pages = run.draft["pages"] if run.draft else []
    return [
        {
            "name": page["name"],
            "outcome": "draft",
            "is_sub": bool(page["folder"]),
            "url": reverse("explorer:preview", args=[run.pk, number]),
        }
        for number, page in enumerate(pages, 1)
    ]
