"""Deleting, and the trash."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from dashboard import roles
from dashboard.jobs import queue
from dashboard.mirror import page_sync, tree_cache
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import errors_on
from dashboard.web.htmx import HtmxRequest
from pages.editing import backlinks, trash
from pages.editing.models import Trashed
from pages.editing.views.screens import dialog, leave, node_context, url_of, user_of
from pages.lookup import node_or_404

#: More pages than this are deleted or restored by a job, with progress.
MAX_INLINE_PAGES = 25
#: How long the delete dialog reads new and changed pages, to find their links.
READ_SECONDS = 2


class DeleteForm(forms.Form):
    agreed = forms.IntegerField(min_value=0)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HtmxRequest, bank: str, node_id: str) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, node_id)
    form = DeleteForm(request.POST or None)
    if form.is_valid():
        agreed, after = form.cleaned_data["agreed"], reverse("editing:trash", args=[bank])
        with errors_on(form):
            if agreed > MAX_INLINE_PAGES:
                fields = {"bank": bank, "user": user_of(request), "lock": node.id, "next_url": after}
                args = {"node": node.id, "agreed": agreed}
                job = queue.submit("pages.delete", server, args, title=f"Delete “{node.name}”", **fields)
                return leave(request, job.get_absolute_url())
            trash.delete(server, bank, node.id, agreed, user_of(request))
            messages.success(request, f"Moved “{node.name[:256]}” to the trash.")
            return leave(request, url_of(bank, "folder", node.parent_id))
        tree, node = node_or_404(bank, node_id)
    unread, why = page_sync.catch_up(server, tree, 0 if tree.error else READ_SECONDS)
    linking = backlinks.linking_to(server, tree, node)
    context = node_context(tree, node, form=form, back=url_of(bank, node.kind, node.id))
    context |= {"doomed": trash.pages_in(tree, node), "linking": linking, "unread": unread, "why_unread": why}
    return dialog(request, "delete", context)


@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    tree = tree_cache.get(server, bank)
    entries = paging.page_of(request, trash.listed(server, bank, tree))
    return render(request, "editing/trash.html", node_context(tree, entries=entries))


@require_safe
def detail(request: HttpRequest, bank: str, entry_id: int) -> HttpResponse:
    entry = _entry(bank, entry_id)
    pages = paging.page_of(request, entry.pages)
    return render(request, "editing/trashed.html", {"bank": bank, "tab": "pages", "entry": entry, "pages": pages})


@require_POST
def restore(request: HttpRequest, bank: str, entry_id: int) -> HttpResponse:
    server, entry = connection.current(), _entry(bank, entry_id)
    if len(entry.page_ids) > MAX_INLINE_PAGES:
        fields = {"bank": bank, "user": user_of(request), "lock": str(entry.pk), "next_url": url_of(bank, "", None)}
        return redirect(
            queue.submit("pages.restore", server, {"entry": entry.pk}, title=f"Restore “{entry.path}”", **fields)
        )
    node_id = trash.restore(server, entry)
    if entry.pk:
        messages.warning(
            request,
            "This server cannot import text, so Hindsight is writing the pages again from memories. "
            "Their old text stays in the trash.",
        )
    else:
        messages.success(request, f"Restored “{entry.path[:512]}”.")
    is_back = node_id in tree_cache.get(server, bank).nodes
    return redirect(url_of(bank, entry.kind, node_id if is_back else None))


@require_POST
def purge(request: HttpRequest, bank: str, entry_id: int) -> HttpResponse:
    entry = _entry(bank, entry_id)
    trash.purge(connection.current(), entry)
    messages.success(request, f"Deleted “{entry.path[:512]}” for good.")
    return redirect("editing:trash", bank)


def _entry(bank: str, entry_id: int) -> Trashed:
    if entry := trash.of_bank(connection.current(), bank).filter(pk=entry_id).first():
        return entry
    raise Http404("That is no longer in the trash. It was restored, or deleted for good.")
