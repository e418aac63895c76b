"""What editing adds to the home screen, the reader and alerts: stuck saves, flagged pages and names from the trash."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db.models import OuterRef, Subquery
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
    for bank, page_id, _, text in islice(_harmed(connection, Flag.HARMS), MAX_ATTENTION):
        yield hooks.Attention("warn", text, bank, reverse("pages:page", args=[bank, page_id]), "Restore it")


@hooks.failures.register
def gutted_pages(connection: Connection) -> Iterator[hooks.Failure]:
    for bank, page_id, name, text in _harmed(connection, [Flag.Kind.WIPE]):
        fix = "Restore the last good text, or dismiss the notice on the page."
        url = reverse("pages:page", args=[bank, page_id])
        yield hooks.Failure(f"gutted:{page_id}/{bank}", f"The page “{name}” in {bank}", text, fix, url)


@hooks.gone.register
def deleted_page(connection: Connection, key: str) -> Iterator[str]:
    if key.startswith("gutted:"):
        page_id, _, bank = key.removeprefix("gutted:").partition("/")
        if not PageCopy.objects.on(connection, bank).filter(page_id=page_id).exists():
            yield "The page was deleted."


def _harmed(connection: Connection, kinds: Sequence[str]) -> Iterator[tuple[str, str, str, str]]:
    """The bank, id and name of each page with such a flag, and what happened to it, the latest first."""
    names = PageCopy.objects.on(connection).filter(bank=OuterRef("bank"), page_id=OuterRef("page_id")).values("name")
    flags = Flag.objects.on(connection).filter(kind__in=kinds, dismissed=False).annotate(name=Subquery(names))
    for bank, page_id, kind, name in flags.order_by("-at").values_list("bank", "page_id", "kind", "name"):
        if name is not None:
            text = f"A refresh {'removed most of' if kind == Flag.Kind.WIPE else 'undid an edit of'} “{name}”."
            yield bank, page_id, name, text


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
