"""New folders, renaming and moving."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from dashboard import roles
from dashboard.hindsight.types import Node
from dashboard.mirror import tree_cache
from dashboard.mirror.tree import Tree
from dashboard.server import connection
from dashboard.web.forms import errors_on
from dashboard.web.htmx import HtmxRequest
from pages.editing import page_settings, tree_edits
from pages.editing.forms import MoveForm, PlaceForm
from pages.editing.views.screens import dialog, leave, node_context, url_of
from pages.lookup import node_or_404


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def new_folder(request: HtmxRequest, bank: str) -> HttpResponse:
    server = connection.current()
    tree = tree_cache.get(server, bank)
    form = PlaceForm(request.POST or None, tree=tree, initial={"parent": request.GET.get("parent")})
    if form.is_valid():
        with errors_on(form):
            folder = tree_edits.create_folder(server, bank, form.cleaned_data["name"], form.cleaned_data["parent"])
            return leave(request, url_of(bank, "folder", folder.id))
    context = node_context(tree, form=form, back=url_of(bank, "folder", None))
    return dialog(request, "new_folder", context)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def move(request: HtmxRequest, bank: str, node_id: str) -> HttpResponse:
    tree, node = node_or_404(bank, node_id)
    current = {"name": node.name, "parent": node.parent_id}
    form = MoveForm(request.POST or None, tree=tree, moving=node.id, initial=current)
    back = url_of(bank, node.kind, node.id)
    if form.is_valid():
        with errors_on(form):
            changes = form.changes(current)
            name, parent_id = changes.get("name"), changes.get("parent", ...)
            moved = tree_edits.place(connection.current(), bank, node.id, name=name, parent_id=parent_id)
            _report(request, tree, node, moved)
            return leave(request, back)
    context = node_context(tree, node, form=form, back=back, seeded=page_settings.is_seeded_by_plugin(node))
    return dialog(request, "move", context)


@require_POST
def drop(request: HttpRequest, bank: str) -> HttpResponse:
    """The end of a drag in the sidebar."""
    tree, node = node_or_404(bank, request.POST.get("node", ""))
    moved = tree_edits.place(connection.current(), bank, node.id, parent_id=request.POST.get("parent") or None)
    _report(request, tree, node, moved)
    if moved.parent_id and page_settings.is_seeded_by_plugin(node):
        messages.warning(
            request, "The coding-agents plugin looks for this page at the top level, and will make another."
        )
    return HttpResponseClientRefresh()


def _report(request: HttpRequest, tree: Tree, before: Node, after: Node) -> None:
    if after.parent_id != before.parent_id:
        folder = tree.nodes.get(after.parent_id or "")
        messages.success(request, f"Moved “{after.name}” to {f'“{folder.name}”' if folder else 'the top level'}.")
    elif after.name != before.name:
        messages.success(request, f"Renamed “{before.name[:256]}” to “{after.name}”.")
