"""A page's settings, for a new page and for one that exists."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from dashboard import roles
from dashboard.hindsight import errors
from dashboard.hindsight.models import DEFAULT_PAGE_TRIGGER
from dashboard.hindsight.types import Model, Node
from dashboard.mirror import packing, tree_cache
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web.forms import errors_on
from pages.editing import empty_reasons, page_settings, scope, tree_edits
from pages.editing.forms import SCHEDULES, PlaceForm, SettingsForm
from pages.editing.page_settings import PageSettings
from pages.editing.views import editor
from pages.editing.views.screens import node_context, url_of, user_of
from pages.lookup import node_or_404

_EMPTY_SCOPE = (
    "Not saved yet: no memory matches these settings. To keep them, send the form again with “warned” set to {}"
)
_OWN_TEXT = (
    "Not saved yet: a new question replaces the text that people wrote or imported. "
    "To go ahead, send the form again with “at_risk” set to {}"
)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def new_page(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    tree = tree_cache.get(server, bank)
    place = PlaceForm(request.POST or None, tree=tree, initial={"parent": request.GET.get("parent")})
    form = (
        SettingsForm(_with_defaults(request.POST), PageSettings())
        if request.POST
        else SettingsForm(None, defaults(bank))
    )
    text = request.POST.get("text", "")
    text = text if text.strip() else ""
    action = request.POST.get("action", "write" if text else "build")
    warning = None
    if request.POST and action not in ("count", "preview") and all([place.is_valid(), form.is_valid()]):
        name, parent_id, chosen = place.cleaned_data["name"], place.cleaned_data["parent"], form.options()
        with errors_on(form):
            if action == "write":
                # Without a question there is nothing for Hindsight to keep answering.
                chosen = chosen if chosen.question else replace(chosen, when="manual")
                page_id = tree_edits.create_written_page(server, bank, name, parent_id, chosen, text, user_of(request))
                if not text:
                    return redirect("editing:edit", bank, page_id)
                # The fragment tells the script to drop its draft.
                return redirect(f"{url_of(bank, 'page', page_id)}#created")
            if text:
                raise Problem("Hindsight would replace your text. Press “Create page” to keep it, or clear it first.")
            if not chosen.question:
                form.add_error("question", "Hindsight needs a question to write the page from.")
            elif not (warning := _empty_scope_warning(request, bank, chosen)):
                page_id, operation_id = tree_edits.create_built_page(server, bank, name, parent_id, chosen)
                if operation_id:
                    return redirect("editing:refreshing", bank, page_id, operation_id)
                return redirect("pages:page", bank, page_id)
    refusal = _refusal(warning)
    context = node_context(tree, place=place, warning=warning, refusal=refusal) | form_context(bank, form)
    context |= editor.panes(tree, Node("new", "page", ""), text) | {"counted": action == "count"}
    status = 400 if form.errors or place.errors else 409 if refusal else 200
    return render(request, "editing/new_page.html", context, status=status)


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, page_id, "page")
    saving, warning, at_risk = request.POST.get("action") != "count", None, ""
    try:
        model = server.client.models.get(bank, node.model_id or "")
    except errors.HindsightError as error:
        if not request.POST:
            raise
        # The form comes back as typed. It cannot be saved, since we cannot tell what others have changed.
        form = SettingsForm(request.POST, page_settings.read(node.own_question, node.tags, node.trigger))
        if saving:
            form.add_error(None, str(error))
    else:
        question = replace(node, question=model.question).own_question
        current = page_settings.read(question, model.tags, model.trigger, model.max_tokens)
        form = SettingsForm(request.POST or None, current)
    if saving and form.is_valid():
        with errors_on(form):
            changed, chosen = set(form.changes(form.stored)), form.options()
            if not chosen.question and ("rebuild" in request.POST or chosen.when != "manual"):
                raise Problem("Hindsight needs a question to write the page from.")
            if "question" in changed:
                at_risk = _own_text_warning(request, bank, node, model)
            if page_settings.SCOPE & changed and chosen.question:
                warning = _empty_scope_warning(request, bank, chosen)
            if not warning and not at_risk:
                return _save(request, bank, node, chosen, changed)
    context = node_context(tree, node, warning=warning, at_risk=at_risk, seeded=page_settings.is_seeded_by_plugin(node))
    refusal = _refusal(warning, at_risk)
    context |= form_context(bank, form) | {"refusal": refusal}
    return render(request, "editing/settings.html", context, status=400 if form.errors else 409 if refusal else 200)


@roles.viewer
@require_POST
def count(request: HttpRequest, bank: str) -> HttpResponse:
    return render(request, "editing/_scope.html", _measured(bank, SettingsForm(request.POST, PageSettings()).options()))


@require_POST
def widen(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    """Apply one of the remedies that an empty page offers, and build it."""
    server = connection.current()
    _, node = node_or_404(bank, page_id, "page")
    page_settings.require_question(node)
    key = request.POST.get("remedy", "")
    if not set(key.split("+")) <= page_settings.SCOPE:
        raise Problem("That is not one of the remedies. Reload the page and choose again.")
    wider = scope.widen(page_settings.read(node.question, node.tags, node.trigger), key)
    page_settings.save(server, bank, node, wider, key.split("+"))
    if server.client.abilities().llm is False:
        messages.success(request, "Saved. The page will be built once the server has a language model.")
        return redirect("pages:page", bank, page_id)
    return redirect("editing:refreshing", bank, page_id, server.client.models.refresh(bank, node.model_id or ""))


def _save(request: HttpRequest, bank: str, node: Node, options: PageSettings, changed: set[str]) -> HttpResponse:
    server, rebuild = connection.current(), "rebuild" in request.POST
    if changed or rebuild:
        page_settings.save(server, bank, node, options, changed)
    outcome = "Settings saved." if changed else "A rebuild was asked for." if rebuild else "No setting was changed."
    messages.success(request, outcome)
    if "question" in changed:
        if operation := empty_reasons.under_way(server.client, bank, node):
            return redirect("editing:refreshing", bank, node.id, operation.id)
    elif rebuild:
        operation_id = server.client.models.refresh(bank, node.model_id or "", full=True)
        return redirect("editing:refreshing", bank, node.id, operation_id)
    elif changed & page_settings.SCOPE:
        messages.info(request, "The text stays as it is. Older memories that are now in scope need a rebuild.")
    return redirect(url_of(bank, "page", node.id))


def defaults(bank: str) -> PageSettings:
    """What the server would give a new page of this bank."""
    client = connection.current().client
    abilities = client.abilities()
    config = client.banks.config(bank).effective if abilities.bank_config else {}
    own = {
        key: value for key, value in (config.get("knowledge_page_default_trigger") or {}).items() if value is not None
    }
    trigger = {**DEFAULT_PAGE_TRIGGER, **({} if abilities.observations else {"fact_types": None}), **own}
    return page_settings.read("", (), trigger)


def _with_defaults(posted: QueryDict) -> QueryDict:
    """A name and a text are enough for a new page."""
    data, usual = posted.copy(), PageSettings()
    # The form always sends `match`. Where it does, no kinds of memory means that none was ticked.
    if "match" not in data:
        data.setlistdefault("types", list(usual.types))
    for name in ("match", "when", "mode", "size"):
        data.setdefault(name, str(getattr(usual, name)))
    return data


def _empty_scope_warning(request: HttpRequest, bank: str, chosen: PageSettings) -> str:
    """A token for the scope if it holds no memory. The form sends it back once the user has seen the warning."""
    token = repr((chosen.tags, chosen.match, chosen.types))
    if request.POST.get("warned") == token:
        return ""
    return token if scope.measure(connection.current().client, bank, chosen).count == 0 else ""


def _own_text_warning(request: HttpRequest, bank: str, node: Node, model: Model) -> str:
    """Likewise, a token for a text that people may have written and that a new question would replace."""
    if not model.body or request.POST.get("at_risk") == (token := packing.digest(model.body)):
        return ""
    return token if page_settings.has_own_text(connection.current(), bank, node, model) else ""


def _refusal(warning: str | None, at_risk: str = "") -> str:
    """The warnings for a script, which has no form to carry their tokens."""
    return "\n".join(said.format(token) for said, token in [(_EMPTY_SCOPE, warning), (_OWN_TEXT, at_risk)] if token)


def _measured(bank: str, chosen: PageSettings) -> dict[str, object]:
    try:
        return {"scope": scope.measure(connection.current().client.within(10), bank, chosen)}
    except errors.HindsightError as error:
        return {"scope_error": str(error)}


def form_context(bank: str, form: SettingsForm) -> dict[str, object]:
    try:
        abilities = connection.current().client.within(3).abilities()
    except errors.HindsightError:
        abilities = None
    return {
        "form": form,
        "schedules": SCHEDULES,
        "has_model": not abilities or abilities.llm is not False,
        "can_import": not abilities or abilities.import_text,
        **_measured(bank, form.options() if form.is_bound else form.current),
    }
