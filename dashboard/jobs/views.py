from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from dashboard.jobs import queue
from dashboard.jobs.models import Job


def _job(job_id: int) -> Job:
    if job := Job.objects.filter(pk=job_id).first():
        return job
    raise Http404("There is no such job. Finished ones are kept for 30 days.")


@require_safe
def detail(request: HttpRequest, job_id: int) -> HttpResponse:
    job = _job(job_id)
    if job.status == Job.Status.DONE and job.next_url:
        return redirect(job.next_url)
    return render(request, "jobs/detail.html", {"job": job})


@require_safe
def progress(request: HttpRequest, job_id: int) -> HttpResponse:
    """The polled fragment. When the job ends, the screen that embeds it reloads to show the outcome."""
    job = _job(job_id)
    return render(request, "jobs/_progress.html", {"job": job}) if job.active else HttpResponseClientRefresh()


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    job = _job(job_id)
    queue.cancel(job)
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, {request.get_host()}) else job.get_absolute_url())
