"""The preview screen, which is the only way to apply a template, and the outcome screen."""

import uuid
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.encoding import escape_uri_path
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods, require_safe

from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web.htmx import HtmxRequest
from pages.seeding import previews
from pages.seeding.forms import ChoicesForm
from pages.seeding.models import SeedDraft
from pages.seeding.seeder import Seeder
from pages.seeding.views.gallery import draft_or_404, refusal, text_or_404


@require_http_methods(["GET", "HEAD", "POST"])
def named(request: HtmxRequest, slug: str) -> HttpResponse:
    return _preview(request, SeedDraft(name=slug, text=text_or_404(slug)), slug)


@require_http_methods(["GET", "HEAD", "POST"])
def uploaded(request: HtmxRequest, draft_id: uuid.UUID) -> HttpResponse:
    return _preview(request, draft_or_404(draft_id))


def _preview(request: HtmxRequest, draft: SeedDraft, slug: str = "") -> HttpResponse:
    """The choices are in the address for the POST too, so what is applied is what was shown."""
    server = connection.current()
    seeder = Seeder(server, draft.source())
    form = ChoicesForm(request.GET, seeder.outline, is_import=draft.is_import)
    if "new_bank" in request.POST:
        # The fields as they are now, which the preview may not have caught up with.
        typed = ChoicesForm(request.POST, seeder.outline, is_import=draft.is_import).query()
        if "preview" in request.POST or typed != form.query():
            if "preview" not in request.POST:
                messages.error(request, "Nothing was applied, as your choices had changed. This is their preview.")
            return redirect(f"{escape_uri_path(request.path)}?{urlencode(typed, doseq=True)}")
    context: dict[str, Any] = {"form": form, "outline": seeder.outline, "slug": slug, "is_import": draft.is_import}
    context["draft_id"] = draft.pk
    if form.is_valid() and (banks := form.cleaned_data["banks"]):
        if request.method == "POST":
            return _apply(request, draft, seeder, form)
        try:
            context |= previews.of_banks(seeder, banks, form.choices())
        except Exception as error:
            context |= refusal(error)
    elif not form.errors:
        context["contents"] = previews.contents(seeder)
        if request.method == "POST":
            messages.error(request, "Nothing was applied, as no bank was chosen.")
    status = 400 if request.method == "POST" else 200
    if not request.htmx:
        bank_list.current(server)
        listed = bank_list.banks(server).exclude(bank__contains="/").values_list("bank", flat=True)
        known = sorted(listed, key=str.casefold)
        context["bank_choices"] = [(bank, bank in form.ticked) for bank in dict.fromkeys([*form.ticked, *known])]
        return render(request, "seeding/preview.html", context, status=status)
    return render(request, "seeding/_plan.html", context, status=status)


def _apply(request: HttpRequest, draft: SeedDraft, seeder: Seeder, form: ChoicesForm) -> HttpResponse:
    banks = [bank for bank in form.cleaned_data["banks"] if bank not in request.POST.getlist("skip")]
    if not banks:
        raise Problem("None of the chosen banks could be previewed, so nothing was applied.")
    seeder.check(banks, form.choices())
    tokens = " ".join(request.POST.getlist("shown" if "all" in request.POST else "tick")).split()
    draft.save()
    args = {"draft": str(draft.pk), "banks": banks, "choices": asdict(form.choices()), "back": request.get_full_path()}
    job = queue.submit(
        "seed",
        seeder.connection,
        args | {"ticks": [token for token in tokens if token.isalnum()]},
        bank=banks[0] if len(banks) == 1 else "",
        title=f"{'Import' if draft.is_import else 'Apply'} “{seeder.outline.title}”",
        user=request.user.get_username(),
    )
    Job.objects.filter(pk=job.pk).update(next_url=(url := reverse("seeding:outcome", args=[job.pk])))
    return redirect(url)


@require_safe
def outcome(request: HttpRequest, job_id: int) -> HttpResponse:
    if (job := Job.objects.filter(pk=job_id, kind="seed").first()) is None:
        raise Http404("There is no such run. Finished ones are kept for 30 days.")
    outcomes = job.result.get("banks", [])
    notes = list(dict.fromkeys(note for each in outcomes for note in each.get("notes", [])))
    return render(request, "seeding/outcome.html", {"job": job, "outcomes": outcomes, "notes": notes})
