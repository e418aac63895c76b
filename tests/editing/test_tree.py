import pytest

from pages.editing import validation
from pages.editing.models import Revision, Trashed
from pages.editing.views import trash as trash_views
from tests.editing.wiki import said, typed


def test_a_folder_is_made_inside_another_but_not_twice(wiki):
    page = wiki.add(folder="Ops")
    form = wiki.get("new_folder", data={"parent": page.parent_id})

    wiki.submit(form, "Create folder", name=" Deploys ")
    again = wiki.submit(form, "Create folder", name="deploys")

    assert wiki.paths() == ["Ops/", "Ops/Deploys/", "Ops/Ports"]
    assert "already a folder called “Deploys” in “Ops”" in said(again)
    assert typed(again, "name") == "deploys"


def test_a_page_to_write_by_hand_opens_in_the_editor_and_is_never_refreshed(wiki):
    wiki.add()
    editor = wiki.submit(wiki.get("new_page"), "Create page", name="Notes")
    wiki.submit(editor, "Save", text="By hand")

    node = next(node for node in wiki.api.knowledge.tree(wiki.bank) if node.name == "Notes")
    assert (wiki.text(node), node.trigger["refresh_after_consolidation"]) == ("By hand", False)


def test_a_stale_dialog_does_not_undo_what_someone_else_did(wiki):
    page, other = wiki.add(), wiki.add("Other", folder="Ops")
    first, second = wiki.get("move", page.id), wiki.get("move", page.id)
    wiki.submit(first, "Save", parent=other.parent_id)
    wiki.submit(second, "Save", name="Sockets")
    assert wiki.paths() == ["Ops/", "Ops/Other", "Ops/Sockets"]
    wiki.submit(first, "Save", parent=other.parent_id)
    assert wiki.paths() == ["Ops/", "Ops/Other", "Ops/Sockets"]


def test_a_move_that_would_undo_someone_elses_is_refused_once(wiki):
    page, other = wiki.add(folder="Ops"), wiki.add("Other", folder="Dev")
    form = wiki.get("move", page.id)
    wiki.post("drop", node=page.id, parent="")

    refused = wiki.submit(form, "Save", parent=other.parent_id)
    assert "Someone changed this to “Top level”" in said(refused) and "Ports" in wiki.paths()
    wiki.submit(refused, "Save")
    assert "Dev/Ports" in wiki.paths()


def test_a_rename_and_a_move_send_only_what_changed(faulty, proxy):
    page, other = faulty.add(), faulty.add("Other", folder="Ops")

    faulty.submit(faulty.get("move", page.id), "Save", name="Sockets <b>")
    moved = faulty.submit(faulty.get("move", page.id), "Save", parent=other.parent_id)
    assert "Moved “Sockets &lt;b&gt;” to “Ops”" in moved.text
    faulty.submit(faulty.get("move", page.id), "Save")
    faulty.post("drop", node=page.id, parent="")

    sent = [request.json() for request in proxy.seen(method="PATCH")]
    assert sent == [{"name": "Sockets <b>"}, {"parent_id": other.parent_id}, {"parent_id": None}]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("OTHER", "already a page called “Other”"), ("x" * 257, "at most 256"), (" ", "cannot be empty")],
)
def test_a_bad_name_never_reaches_the_server(faulty, proxy, name, cause):
    page, _ = faulty.add(), faulty.add("Other")
    response = faulty.submit(faulty.get("move", page.id), "Save", name=name)
    assert (response.status_code, typed(response, "name")) == (400, name) and cause in said(response)
    assert not proxy.seen(method="PATCH")


def test_a_folder_goes_neither_into_itself_nor_into_a_page_nor_too_deep(wiki):
    deep = wiki.add(folder="/".join("d" * (validation.MAX_DEPTH - 1)))
    other = wiki.add(folder="Ops")
    top = next(node for node in wiki.api.knowledge.tree(wiki.bank) if (node.name, node.parent_id) == ("d", None))
    before = wiki.paths()

    assert "into itself" in said(wiki.post("drop", node=top.id, parent=deep.parent_id))
    assert "no longer exists" in said(wiki.post("drop", node=top.id, parent=other.id))
    assert "33 levels deep" in said(wiki.post("drop", node=other.parent_id, parent=deep.parent_id))
    assert deep.parent_id not in wiki.get("move", top.id).text
    assert wiki.paths() == before


def delete(wiki, node_id):
    return wiki.submit(wiki.get("delete", node_id), "Move to trash")


def restore(wiki):
    return wiki.submit(wiki.get("trash"), "Restore")


def test_a_deleted_folder_says_how_many_pages_go_and_comes_back_whole(wiki):
    first = wiki.add(folder="Ops", tags=["type:runbook"], max_tokens=999)
    second = wiki.add("Rollback", "Undo it.", folder="Deploys", parent_id=first.parent_id)
    wiki.api.knowledge.create_folder(wiki.bank, "Empty", first.parent_id)
    wiki.submit(wiki.get("edit", second.id), "Save", text="Undo it twice.")
    before = wiki.paths()

    assert "<strong>2 pages</strong> will go" in wiki.get("delete", first.parent_id).text
    delete(wiki, first.parent_id)
    assert wiki.paths() == []
    assert "Undo it twice." in said(wiki.get("trashed", Trashed.objects.get().pk))
    restore(wiki)

    assert (wiki.paths(), wiki.text(first), wiki.text(second)) == (before, first.body, "Undo it twice.")
    assert (wiki.model(first).tags, wiki.model(first).max_tokens) == (("type:runbook",), 999)
    assert "<ins> twice</ins>" in wiki.get("history", second.id).text
    assert "The trash is empty" in said(wiki.get("trash"))


def test_a_folder_that_gained_a_page_since_the_question_is_not_deleted(wiki):
    page = wiki.add(folder="Ops")
    question = wiki.get("delete", page.parent_id)
    wiki.add("New", parent_id=page.parent_id)

    response = wiki.submit(question, "Move to trash")

    assert "now holds 2 pages" in said(response) and typed(response, "agreed") == "2"
    assert len(wiki.paths()) == 3


def test_a_page_comes_back_when_its_folder_is_gone_or_its_name_is_taken(wiki):
    page = wiki.add(folder="Ops/Deep")
    delete(wiki, page.id)
    wiki.api.knowledge.delete(wiki.bank, page.parent_id)
    restore(wiki)
    assert wiki.paths() == ["Ops/", "Ops/Deep/", "Ops/Deep/Ports"]

    delete(wiki, page.id)
    wiki.add("ports", "Newer", parent_id=page.parent_id)
    restore(wiki)
    assert wiki.paths()[2:] == ["Ops/Deep/Ports (restored)", "Ops/Deep/ports"]
    assert wiki.text(page) == page.body


@pytest.mark.parametrize("in_folder", [False, True])
def test_an_edited_page_stays_in_the_trash_when_its_template_is_seeded_again(wiki, in_folder):
    wiki.seed("From the template.")
    page = wiki.node("Ports")
    doomed = page.parent_id if in_folder else page.id
    wiki.submit(wiki.get("edit", page.id), "Save", text="Edited by hand.", note="Checked", correct=None)
    for _ in range(2):
        delete(wiki, doomed)
        wiki.seed("From the template.")
    assert wiki.get("trash").text.count(">Restore<") == 2

    for _ in range(2):
        restore(wiki)

    restored = wiki.node("Ports (restored)")
    assert (wiki.text(restored), wiki.text(wiki.node("Ports")).strip()) == ("Edited by hand.", "From the template.")
    assert "Checked" in said(wiki.get("history", restored.id)) and "The trash is empty" in said(wiki.get("trash"))


def test_folders_without_pages_come_back(wiki):
    outer = wiki.api.knowledge.create_folder(wiki.bank, "Outer")
    wiki.api.knowledge.create_folder(wiki.bank, "Inner", outer.id)
    delete(wiki, outer.id)
    restore(wiki)
    assert wiki.paths() == ["Outer/", "Outer/Inner/"]


@pytest.mark.parametrize("after", [False, True])
def test_after_a_failed_delete_the_page_is_in_the_tree_or_in_the_trash(faulty, proxy, after):
    page = faulty.add()
    proxy.status(500, method="DELETE", after=after)

    assert delete(faulty, page.id).status_code >= 400

    assert (faulty.paths() == [], "Ports" in said(faulty.get("trash"))) == (after, after)


def test_a_failed_restore_keeps_the_entry_and_can_be_repeated(faulty, proxy):
    page = faulty.add(folder="Ops")
    delete(faulty, page.parent_id)
    proxy.status(500, path="transfer/import", times=1)

    assert restore(faulty).status_code == 502
    restore(faulty)

    assert (faulty.paths(), faulty.text(page)) == (["Ops/", "Ops/Ports"], page.body)


def test_a_server_that_cannot_import_gets_the_question_back_and_the_trash_keeps_the_text(faulty, proxy):
    page = faulty.add(folder="Ops")
    proxy.rewrite(lambda reply: reply["features"].update(document_import_api=False), path="/version")
    delete(faulty, page.parent_id)

    assert all("cannot import text" in said(restore(faulty)) for _ in range(2))

    assert faulty.paths() == ["Ops/", "Ops/Ports"]
    assert "port 8080" in said(faulty.get("trashed", Trashed.objects.get().pk))


def test_many_pages_are_deleted_and_restored_by_jobs(wiki, run_jobs, monkeypatch):
    monkeypatch.setattr(trash_views, "MAX_INLINE_PAGES", 1)
    page = wiki.add(folder="Ops")
    wiki.add("Second", parent_id=page.parent_id)

    delete(wiki, page.parent_id)
    assert ([job.status for job in run_jobs()], wiki.paths()) == (["done"], [])
    restore(wiki)
    assert ([job.status for job in run_jobs()], len(wiki.paths())) == (["done"], 3)


def test_deleting_for_good_forgets_the_text_and_its_history(wiki):
    page = wiki.add()
    delete(wiki, page.id)
    wiki.submit(wiki.get("trashed", Trashed.objects.get().pk), "Yes, forget the text and its history")
    assert not Trashed.objects.exists() and not Revision.objects.exists()


def test_backlinks_are_real_links_and_are_named_before_a_delete(wiki):
    page = wiki.add()
    bodies = {
        "Wiki link": f"[[page:{page.id}]]",
        "By URL": f"[a]({wiki.url('pages:page', page.id)})",
        "Only code": f"`[[page:{page.id}]]`",
    }
    for name, body in bodies.items():
        wiki.get("pages:page", wiki.add(name, body).id)

    for screen in ("aside", "sources", "delete"):
        text = said(wiki.get(screen, page.id))
        assert [name for name in bodies if name in text] == ["Wiki link", "By URL"]


def test_links_into_a_folder_are_named_before_its_delete_and_keep_their_names_after(wiki):
    page = wiki.add(folder="Ops")
    inside = wiki.add("Neighbour", f"[[page:{page.id}]]", parent_id=page.parent_id)
    outside = wiki.add("Outside", f"See [[page:{page.id}]] in [[page:{page.parent_id}]].")
    for each in (inside, outside):
        wiki.get("pages:page", each.id)

    assert "1 page links into this folder: Outside" in said(wiki.get("delete", page.parent_id))
    delete(wiki, page.parent_id)

    text = said(wiki.get("pages:page", outside.id))
    assert "Ports (no such page)" in text and "Ops (no such page)" in text and page.id not in text


def test_the_delete_dialog_reads_new_pages_for_their_links_or_says_that_it_could_not(faulty, proxy):
    page = faulty.add()
    faulty.add("Deploy", f"See [[page:{page.id}]].")
    dialog = said(faulty.get("delete", page.id))
    assert "1 page links here: Deploy" in dialog and "could not be read" not in dialog

    newer = faulty.add("Newer", f"See [[page:{page.id}]].")
    proxy.status(500, path=newer.id)
    assert "1 page could not be read yet" in said(faulty.get("delete", page.id))


def test_a_folder_that_has_gained_its_first_page_is_not_deleted(wiki):
    page = wiki.add(folder="Ops")
    assert "now holds 1 page, not 0" in said(wiki.post("delete", page.parent_id, agreed=0))


def test_a_warm_page_view_asks_the_server_nothing(faulty, proxy):
    page = faulty.add()
    for _ in range(2):
        proxy.requests.clear()
        assert [faulty.get(name, page.id).status_code for name in ("pages:page", "aside")] == [200, 200]
    assert proxy.requests == []


def test_a_name_and_a_text_make_a_page_in_one_step(wiki):
    wiki.add()
    drawn = wiki.submit(wiki.get("new_page"), "Create page", name="Notes", text="By **hand**")
    scripted = wiki.post("new_page", name="More notes", text="By **hand**")
    for reader in (drawn, scripted):
        assert "By <strong>hand</strong>" in reader.text and "Edited by a person" in said(reader)
    assert wiki.text(wiki.node("Notes")) == wiki.text(wiki.node("More notes")) == "By **hand**"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": "ports", "action": "write"}, "already a page called"),
        ({"name": "New", "action": "build", "question": "Why?"}, "would replace your text"),
        ({"name": "New", "action": "preview"}, "<strong>words</strong>"),
    ],
)
def test_a_new_page_that_is_not_made_keeps_its_text(wiki, fields, words):
    wiki.add()
    form = wiki.post("new_page", text="My **words**", **fields)
    assert (words in said(form), typed(form, "text"), wiki.paths()) == (True, "My **words**", ["Ports"])
