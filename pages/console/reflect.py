"""Asking for a reflection, reading it, and keeping it as a page."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.views.decorators.http import require_http_methods

from dashboard import markdown
from dashboard.banks import transcripts
from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.failures import GIVE_MODEL
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list, packing, tree_cache
from dashboard.mirror.tree import Tree
from dashboard.server import connection
from dashboard.server.connection import Connection
from dashboard.web.forms import errors_on, posted
from pages.console import reflect_job
from pages.console.forms import PageForm, QuestionForm
from pages.editing import validation, writing
from pages.links import Links

DEFAULTS = {"budget": "low", "max_tokens": 4096, "tags_match": "any"}
RECENT = 10
_NO_MODEL = f"This server has no language model, which reflect needs. {GIVE_MODEL}"


@require_http_methods(["GET", "HEAD", "POST"])
def screen(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    context = {"bank": bank, "tab": "console", "tool": "reflect"}
    if request.method == "POST":
        form = QuestionForm(request.POST)
        if form.is_valid():
            with errors_on(form):
                return redirect("search:reflection", bank, start(server, bank, form, request.user.get_username()).pk)
    else:
        server.client.banks.require(bank)
        form = QuestionForm(initial=DEFAULTS | {"q": request.GET.get("q", "")})
        context["no_model"] = _NO_MODEL if server.client.abilities().llm is False else ""
    recent = _jobs(server, bank).defer("args", "result").order_by("-pk")[:RECENT]
    return render(request, "search/reflect.html", {**context, "form": form, "recent": recent})


@require_http_methods(["GET", "HEAD", "POST"])
def answer(request: HttpRequest, bank: str, job_id: int) -> HttpResponse:
    server = connection.current()
    job = job_of(server, bank, str(job_id))
    context = {"bank": bank, "tab": "console", "tool": "reflect", "job": job}
    if job.status != Job.Status.DONE:
        return render(request, "search/reflection.html", context)
    saving = request.method == "POST"
    # A fresh tree also proves that the bank still exists; saving would create it anew.
    tree = tree_cache.get(server, bank, 0 if saving else tree_cache.MAX_AGE_SECONDS)
    page = tree.nodes.get(_id("kp", job))
    form = PageForm(tree, posted(request), initial={"name": job.title})
    if saving and (page or form.is_valid()):
        with errors_on(form):
            if not page:
                _save(server, job, form, request.user.get_username())
            messages.success(request, "The reflection is now a page.")
            return redirect("pages:page", bank, _id("kp", job))
    return render(request, "search/reflection.html", {**context, **shown(server, job), "form": form, "page": page})


def job_of(server: Connection, bank: str, job_id: str) -> Job:
    if not (re.fullmatch(r"[0-9]{1,18}", job_id) and (job := _jobs(server, bank).filter(pk=int(job_id)).first())):
        raise Http404("There is no such reflection. Finished ones are kept for 30 days.")
    return job


def shown(server: Connection, job: Job) -> dict[str, Any]:
    """For `search/_reflection.html`."""
    if job.status != Job.Status.DONE:
        return {"job": job}
    tree = tree_cache.cached(server, job.bank) or Tree(job.bank, [])
    links, pages = Links(tree), tree.pages_by_model()
    return {
        "job": job,
        "text": markdown.render(job.result["text"], page_link=links.page_link).html,
        "sources": [
            each | {"text": transcripts.as_plain_text(each["text"]), "page": pages.get(each["id"])}
            for each in job.result["citations"]
        ],
    }


def _jobs(server: Connection, bank: str) -> QuerySet[Job]:
    """Not those of an earlier bank of this id, which another client may have deleted."""
    jobs = Job.objects.on(server, bank).filter(kind=reflect_job.KIND)
    return jobs.filter(~Q(args__has_key="bank_created") | Q(args__bank_created=_created(server, bank)))


def _created(server: Connection, bank: str) -> str:
    """To the millisecond, which is all that `dumpdata` keeps."""
    created_at = bank_list.state(server, bank).created_at
    return created_at.isoformat(timespec="milliseconds") if created_at else ""


def start(server: Connection, bank: str, form: QuestionForm, user: str) -> Job:
    server.client.banks.require(bank)
    if server.client.abilities().llm is False:
        raise errors.Unsupported(_NO_MODEL)
    question = form.cleaned_data["q"]
    bank_list.refresh(server)
    args = {"question": question, "options": form.options(), "bank_created": _created(server, bank)}
    title = Truncator(" ".join(question.split())).chars(80)
    try:
        # The lock keeps a second click from paying twice.
        lock = packing.digest(bank, repr(args))
        job = queue.submit(reflect_job.KIND, server, args, bank=bank, title=title, user=user, lock=lock)
    except queue.AlreadyRunning as running:
        return running.job
    Job.objects.filter(pk=job.pk).update(next_url=reverse("search:reflection", args=[bank, job.pk]))
    return job


def _id(prefix: str, job: Job) -> str:
    """The same at every try, so that one reflection never becomes two pages."""
    return new_id(prefix, job.bank, "reflection", job.created_at.isoformat())


def _evidence(citations: list[dict[str, str]]) -> dict[str, Any]:
    """As a refresh records its sources. The server marks the page as stale when one of them is invalidated."""
    based_on = defaultdict(list)
    for citation in citations:
        based_on[citation["type"]].append(citation)
    return {"based_on": dict(based_on)}


def _save(server: Connection, job: Job, form: PageForm, user: str) -> None:
    options = job.args["options"]
    trigger = {"refresh_after_consolidation": form.cleaned_data["refresh"]}
    trigger |= {"fact_types": options["types"]} if options["types"] else {}
    trigger |= {"tags_match": options["tags_match"]} if options["tags"] else {}
    page = writing.new_page(
        page_id=_id("kp", job),
        model_id=_id("mm", job),
        name=form.cleaned_data["name"],
        question=job.args["question"],
        body=validation.clean_text(job.result["text"]),
        parent_id=form.cleaned_data["folder"] or None,
        tags=options["tags"],
        trigger=trigger,
        seen_at=job.started_at,
    )
    page = replace(page, evidence=_evidence(job.result["citations"]))
    writing.create(server, job.bank, [page], author=writing.Author.PERSON, user=user, note="Saved from a reflection")
