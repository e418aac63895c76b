"""A bank's pages going out as files or as a template, and coming in as files."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from dashboard import roles
from dashboard.server import connection
from pages.seeding import capturing, forms, gallery
from pages.seeding.formats import file_names, markdown_files, zips
from pages.seeding.models import SeedDraft
from pages.seeding.seeder import Seeder
from pages.seeding.views.gallery import add_to_gallery, refusal


@require_safe
def export(request: HttpRequest, bank: str) -> HttpResponse:
    packed = zips.pack(capturing.as_files(connection.current(), bank))
    headers = {"Content-Disposition": content_disposition_header(True, f"{file_names.safe(bank)}.zip")}
    return HttpResponse(packed, content_type="application/zip", headers=headers)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def import_pages(request: HttpRequest, bank: str) -> HttpResponse:
    context: dict[str, Any] = {"bank": bank, "tab": "pages"}
    if request.method == "POST":
        try:
            files, server = forms.uploaded_pages(request.FILES.getlist("files")), connection.current()
            source = markdown_files.read(files, server.client.banks.template_schema())
            seeder = Seeder(server, source)
            seeder.client.archive.require()
            seeder.check_shape()
            text = json.dumps(seeder.outline.data, ensure_ascii=False)
            draft = SeedDraft.objects.create(name=source.name, text=text, notes=source.notes, is_import=True)
            return redirect(reverse("seeding:draft", args=[draft.pk], query={"bank": bank}))
        except Exception as error:
            context |= refusal(error)
    return render(request, "seeding/import.html", context, status=400 if "refusal" in context else 200)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def save(request: HttpRequest, bank: str) -> HttpResponse:
    form = forms.SaveForm(request.POST or None, initial={"title": bank})
    context: dict[str, Any] = {"bank": bank, "tab": "pages", "form": form}
    if form.is_valid():
        wanted = dict(form.cleaned_data)
        try:
            slug = gallery.slug_for(wanted["title"], replace=wanted.pop("replace"))
            text, template = capturing.as_template(connection.current(), bank, **wanted)
            return add_to_gallery(request, slug, form, text, template)
        except Exception as error:
            context |= refusal(error)
    return render(request, "seeding/save.html", context, status=400 if form.is_bound else 200)
