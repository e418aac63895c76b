"""What editing adds to the home screen and the reader: stuck saves, flagged pages and names from the trash."""

from collections.abc import Iterator

from django.urls import reverse

from dashboard import hooks
from dashboard.mirror import tree_cache
from dashboard.mirror.models import PageCopy
from dashboard.server.connection import Connection
from pages import links
from pages.editing.models import Flag, Replacement, Trashed

MAX_ATTENTION = 20
_LABELS: dict[str, str] = {
    Flag.Kind.WIPE: "Mostly removed",
    Flag.Kind.UNDONE: "Edit undone",
    Flag.Kind.QUESTION: "Question replaced",
}


@hooks.attention.register
def attention(connection: Connection) -> Iterator[hooks.Attention]:
    stuck = Replacement.objects.on(connection).filter(step__in=Replacement.SWAPPING).exclude(error="")
    for bank, page_id, name in stuck.values_list("bank", "page_id", "page__name")[:MAX_ATTENTION]:
        text = f"The new text of “{name}” is waiting for Hindsight to take it."
        yield hooks.Attention("bad", text, bank, reverse("editing:edit", args=[bank, page_id]), "See the text")
    harms = Flag.objects.on(connection).filter(kind__in=Flag.HARMS, dismissed=False).order_by("-at")
    places = {(flag.bank, flag.page_id): flag.kind for flag in harms[:MAX_ATTENTION]}
    existing = PageCopy.objects.on(connection).filter(page_id__in=[page_id for _, page_id in places])
    for bank, page_id, name in existing.values_list("bank", "page_id", "name"):
        if kind := places.get((bank, page_id)):
            text = f"A refresh {'removed most of' if kind == Flag.Kind.WIPE else 'undid an edit of'} “{name}”."
            yield hooks.Attention("warn", text, bank, reverse("pages:page", args=[bank, page_id]), "Restore it")


@hooks.page_states.register
def flagged_pages(connection: Connection, bank: str) -> Iterator[tuple[str, hooks.State]]:
    if not (flags := list(Flag.objects.on(connection, bank).filter(dismissed=False))):
        return
    tree = tree_cache.cached(connection, bank)
    for flag in flags:
        if tree and (node := tree.nodes.get(flag.page_id)) and flag.is_news(node.question):
            yield flag.page_id, hooks.State("warn", _LABELS[flag.kind], word="check")


@links.deleted_names.register
def trashed_names(connection: Connection, bank: str) -> Iterator[tuple[str, str]]:
    for pages, folders in Trashed.objects.on(connection, bank).order_by("pk").values_list("pages", "folders"):
        yield from ((page["id"], page["name"]) for page in pages)
        yield from ((folder_id, name) for folder_id, name, _ in folders)
