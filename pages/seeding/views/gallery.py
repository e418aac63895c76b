"""The gallery, where a template is picked, pasted or uploaded."""

import uuid

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from dashboard import roles
from dashboard.problems import explain
from dashboard.server import connection
from pages.seeding import gallery
from pages.seeding.formats import reading
from pages.seeding.formats.source import InvalidTemplate
from pages.seeding.formats.template import Template
from pages.seeding.forms import OwnTemplateForm, SaveUploadForm
from pages.seeding.models import SavedTemplate, SeedDraft
from pages.seeding.seeder import Seeder
from pages.seeding.tasks import DRAFT_DAYS


@require_http_methods(["GET", "HEAD", "POST"])
def index(request: HttpRequest) -> HttpResponse:
    banks = [bank for bank in request.GET.getlist("bank") if bank]
    form = OwnTemplateForm(request.POST, request.FILES) if request.method == "POST" else OwnTemplateForm()
    context = {"form": form, "entries": gallery.entries(), "banks": banks}
    if form.is_valid():
        try:
            text, name = form.content()
            if len(text) < 1_000_000:
                # A browser cannot refill a file field, so the file's text takes the place of what was pasted.
                context["form"] = OwnTemplateForm({"text": text.replace("\0", "")})
            source = reading.parse(text, name)
            Seeder(connection.current(), source).check_shape()
            draft = SeedDraft.objects.create(name=name, text=text.replace("\0", ""))
            return redirect(reverse("seeding:draft", args=[draft.pk], query={"bank": banks}))
        except Exception as error:
            context |= refusal(error)
    return render(request, "seeding/gallery.html", context, status=400 if form.is_bound else 200)


def refusal(error: Exception) -> dict[str, object]:
    """The context of `seeding/_refusal.html`, which shows an error beside the form that keeps what was typed."""
    if (message := explain(error)) is None:
        raise error
    return (
        {"refusal": error.title, "mistakes": error.mistakes}
        if isinstance(error, InvalidTemplate)
        else {"refusal": message}
    )


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def save_upload(request: HttpRequest, draft_id: uuid.UUID) -> HttpResponse:
    """Its text is kept as it was written, with its variables and comments."""
    draft = draft_or_404(draft_id)
    seeder = Seeder(connection.current(), draft.source())
    initial = {"title": seeder.outline.title, "description": seeder.outline.data.get("description")}
    form = SaveUploadForm(request.POST or None, initial=initial)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            slug = gallery.slug_for(form.cleaned_data["title"], replace=form.cleaned_data["replace"])
            return add_to_gallery(request, slug, form, draft.text, seeder.example())
        except Exception as error:
            context |= refusal(error)
    return render(request, "seeding/save.html", context, status=400 if form.is_bound else 200)


def add_to_gallery(request: HttpRequest, slug: str, form: SaveUploadForm, text: str, holds: Template) -> HttpResponse:
    about = {name: form.cleaned_data[name] for name in ("title", "description")}
    SavedTemplate.objects.update_or_create(slug=slug, defaults={"text": text, "pages": len(holds.pages), **about})
    messages.success(request, f"Saved “{about['title']}”. On the command line it is called {slug}.")
    return redirect("seeding:gallery")


def draft_or_404(draft_id: uuid.UUID) -> SeedDraft:
    if (draft := SeedDraft.objects.filter(pk=draft_id).first()) is None:
        raise Http404(f"That upload is gone: they are kept for {DRAFT_DAYS} days. Upload it again.")
    return draft


def text_or_404(slug: str) -> str:
    if (text := gallery.text_of(slug)) is None:
        raise Http404("There is no template of that name.")
    return text


@require_safe
def download(request: HttpRequest, slug: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.yaml")}
    return HttpResponse(text_or_404(slug), content_type="application/yaml; charset=utf-8", headers=headers)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    if not (saved := SavedTemplate.objects.filter(slug=slug.replace("\0", "")).defer("text").first()):
        raise Http404("You have no saved template of that name.")
    if request.method != "POST":
        return render(request, "seeding/delete.html", {"saved": saved})
    saved.delete()
    messages.success(request, f"Deleted the template “{saved.title}”.")
    return redirect("seeding:gallery")
