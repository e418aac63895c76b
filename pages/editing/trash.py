"""Deleting pages and folders so that they can be brought back, with their ids, text, settings and history."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from django.db.models import QuerySet

from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, ArchivePage, Node
from dashboard.mirror import tree_cache
from dashboard.mirror.changes import invalidate
from dashboard.mirror.tree import Tree
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import count
from pages.editing import tree_edits, validation, writing
from pages.editing.history import revisions
from pages.editing.models import Author, Flag, Revision, Trashed
from pages.editing.writing import snapshots
from pages.editing.writing.paths import PathResolver

Progress = Callable[[str, int, int], object]


def pages_in(tree: Tree, node: Node) -> list[Node]:
    return [each for each in [node, *tree.descendants(node.id)] if each.kind == "page"]


def of_bank(connection: Connection, bank: str) -> QuerySet[Trashed]:
    return Trashed.objects.on(connection, bank).order_by("-pk")


def listed(connection: Connection, bank: str, tree: Tree) -> list[Trashed]:
    """Without the entries of deletes that never reached the server. A seeding may have used any other's ids again."""
    return [
        entry
        for entry in of_bank(connection, bank).defer("pages")
        if not entry.unconfirmed or any(each not in tree.nodes for each in [entry.node_id, *entry.page_ids])
    ]


def delete(
    connection: Connection, bank: str, node_id: str, agreed: int, user: str = "", progress: Progress | None = None
) -> Trashed:
    """`agreed` is the number of pages that the user was told would go."""
    with tree_edits.changing(connection, bank) as tree:
        node = tree_edits.find(tree, node_id)
        affected = pages_in(tree, node)
        if len(affected) > agreed:
            raise Problem(
                f"“{node.name}” now holds {count(len(affected), 'page')}, not {agreed}, so nothing was deleted."
            )
        pages = []
        for done, page in enumerate(affected):
            if progress:
                progress("Keeping a copy of each page", done, len(affected))
            pages.append(snapshots.dump(snapshots.take(connection, bank, page)))
        if node.kind == "folder":
            now = tree_cache.get(connection, bank, max_age=0)
            if {each.id for each in pages_in(now, tree_edits.find(now, node_id))} != {each.id for each in affected}:
                raise Problem(f"The pages in “{node.name}” have just changed, so nothing was deleted. Try again.")
        inside = [each for each in [node, *tree.descendants(node.id)] if each.kind == "folder"]
        entry = Trashed.objects.create(
            server=connection.key,
            bank=bank,
            node_id=node.id,
            kind=node.kind,
            path=tree.path(node.id),
            above=snapshots.dump_folders(tree.ancestors(node.id)),
            folders=snapshots.dump_folders(sorted(inside, key=lambda folder: len(tree.ancestors(folder.id)))),
            pages=pages,
            page_ids=[page.id for page in affected],
            user=user,
            unconfirmed=True,
        )
        # The attempt of an earlier delete that failed is out of date now.
        attempts = of_bank(connection, bank).filter(node_id=node.id, page_ids=entry.page_ids, unconfirmed=True)
        attempts.exclude(pk=entry.pk).delete()
        with suppress(errors.NotFound):
            connection.client.knowledge.delete(bank, node.id)
        entry.unconfirmed = False
        entry.save(update_fields=["unconfirmed"])
    return entry


def restore(connection: Connection, entry: Trashed) -> str:
    """Put back whatever of the entry is missing from the tree, so repeating it after a fault adds nothing twice.

    Returns the id under which to look for the entry's node.
    """
    bank = entry.bank
    tree = tree_cache.get(connection, bank, max_age=0)
    wanted = {page["id"]: _with_free_ids(connection, entry, snapshots.load(page), tree) for page in entry.pages}
    pages = [page for page in wanted.values() if page.id not in tree.nodes]
    by_import = bool(pages) and connection.client.abilities().import_text
    has_text = any(page.body for page in pages)
    try:
        folders, ids = _folders(connection, entry, tree, by_import)
        if not by_import:
            # Such a page comes back under a new id, so an earlier attempt is known by its place and question.
            restored = {(node.parent_id, node.name, node.question) for node in tree.pages}
            pages = [page for page in pages if (ids.get(page.parent_id), page.name, page.question) not in restored]
        pages = [_placed(page, ids, tree) for page in pages]
        if by_import:
            writing.create(connection, bank, pages, folders=folders, author=Author.PERSON, record=False)
        else:
            for page in pages:
                _recreate_without_text(connection, bank, page)
    finally:
        invalidate(connection, bank)
    if by_import or not has_text:
        entry.delete()
    return wanted[entry.node_id].id if entry.node_id in wanted else entry.node_id


def purge(connection: Connection, entry: Trashed) -> None:
    """Forget the entry, and the history of its pages."""
    tree = tree_cache.get(connection, entry.bank, max_age=0)
    others = of_bank(connection, entry.bank).exclude(pk=entry.pk).values_list("page_ids", flat=True)
    for page_id in set(entry.page_ids).difference(tree.nodes, *others):
        for model in (Flag, Revision):
            model.objects.on(connection, entry.bank).filter(page_id=page_id).delete()
    entry.delete()


def _with_free_ids(connection: Connection, entry: Trashed, page: ArchivePage, tree: Tree) -> ArchivePage:
    """Where a different page has taken its id, it gets another one, the same at every try, and its history along."""
    if entry.unconfirmed or page.id not in tree.nodes:
        return page
    there = connection.client.models.get(entry.bank, tree.nodes[page.id].model_id or "")
    if (there.body, there.question, there.tags, there.trigger) == (
        page.body,
        page.question,
        (*page.tags,),
        page.trigger,
    ):
        return page
    seed = entry.bank, page.id, entry.deleted_at.isoformat()
    moved = replace(page, id=new_id("kp", *seed), model_id=new_id("mm", *seed))
    revisions.copy(connection, entry.bank, page.id, moved.id, until=entry.deleted_at)
    return moved


def _folders(
    connection: Connection, entry: Trashed, tree: Tree, by_import: bool
) -> tuple[list[ArchiveFolder], dict[str | None, str | None]]:
    """The folders to import, and the id that each of the entry's folders has from now on."""
    resolver = PathResolver(tree.nodes.values())
    ids: dict[str | None, str | None] = {None: None}
    above = entry.above
    # The innermost folder that is still there may have moved; those that were around it then do not matter.
    remaining = [index for index, folder in enumerate(above) if folder[0] in tree.nodes]
    for folder_id, name, old_parent in [*above[remaining[-1] if remaining else 0 :], *entry.folders]:
        parent_id = ids.get(old_parent)
        ids[folder_id] = folder_id if folder_id in tree.nodes else resolver.folder(parent_id, name, folder_id)
        if not by_import and ids[folder_id] not in tree.nodes:
            ids[folder_id] = connection.client.knowledge.create_folder(entry.bank, name, parent_id).id
    return resolver.folders_to_import(ids.values()) if by_import else [], ids


def _placed(page: ArchivePage, ids: dict[str | None, str | None], tree: Tree) -> ArchivePage:
    parent_id = ids.get(page.parent_id)
    siblings = [node for node in tree.pages if node.parent_id == parent_id]
    return replace(page, parent_id=parent_id, name=validation.free_name(page.name, siblings))


def _recreate_without_text(connection: Connection, bank: str, page: ArchivePage) -> None:
    """Where the server cannot import, the page comes back under a new id, to be rebuilt from memories."""
    connection.client.knowledge.create_page(
        bank,
        page.name,
        page.question,
        parent_id=page.parent_id,
        tags=page.tags,
        max_tokens=page.max_tokens,
        trigger=page.trigger,
    )
