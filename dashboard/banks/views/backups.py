"""Backing a bank up, and restoring one."""

import re
import tempfile

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from dashboard import model_errors, roles
from dashboard.banks import backups
from dashboard.banks.forms import RestoreForm
from dashboard.banks.spend import limits
from dashboard.banks.views.screens import show
from dashboard.mirror import bank_list
from dashboard.server import connection
from dashboard.web.forms import errors_on, posted


@require_POST
def start(request: HttpRequest, bank: str) -> HttpResponse | FileResponse:
    server = connection.current()
    if (operation_id := server.client.backups.start(bank)) is None:
        return _file(bank, None)
    limits.remember(bank_list.state(server, bank), operation_id)
    url = reverse("banks:backup", args=[bank, operation_id])
    return redirect(url + ("?then=delete" if "before_deleting" in request.POST else ""))


@roles.editor
@require_safe
def progress(request: HttpRequest, bank: str, operation_id: str) -> HttpResponse:
    operation = connection.current().client.operations.get(bank, operation_id)
    return show(request, "backup", bank, "settings", operation=operation, cause=model_errors.sentence(operation.error))


@roles.editor
@require_safe
def download(request: HttpRequest, bank: str, operation_id: str) -> FileResponse:
    return _file(bank, operation_id)


def _file(bank: str, operation_id: str | None) -> FileResponse:
    server = connection.current()
    archive = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        server.client.backups.download(bank, operation_id, archive)
        limits.add_to(archive, bank_list.state(server, bank), operation_id)
    except BaseException:
        archive.close()
        raise
    archive.seek(0)
    name = re.sub(r"[^\w-]+", "-", bank).strip("-") or "bank"
    return FileResponse(archive, as_attachment=True, filename=f"{name}-{timezone.now():%Y-%m-%d}.zip")


@roles.editor
def restore(request: HttpRequest) -> HttpResponse:
    form = RestoreForm(posted(request), request.FILES or None, initial={"bank": request.GET.get("bank")})
    if form.is_valid():
        with errors_on(form):
            archive, bank, merge = (form.cleaned_data[name] for name in ("archive", "bank", "merge"))
            return redirect(backups.begin(connection.current(), archive, archive.size, bank, merge=merge))
    note = f"A ZIP file of up to {backups.MAX_BYTES >> 20} MB, from a bank's settings or from Hindsight's own export."
    back = reverse("banks:list")
    return show(request, "form", "", "", form=form, title="Restore a backup", action="Restore", note=note, back=back)
