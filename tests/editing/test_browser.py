import pytest
from playwright.sync_api import expect

from pages.editing.models import Revision, Trashed
from tests.editing.wiki import LONG
from tests.support.browser import assert_accessible


def test_a_draft_is_previewed_survives_a_reload_and_is_dropped_once_saved(wiki, site, browser_page):
    page, tab = wiki.add(), browser_page
    wiki.add("Deploy", folder="Ops")
    tab.goto(site + wiki.url("edit", page.id))
    tab.get_by_role("button", name="Insert link").click()
    expect(tab.locator("#rendered a")).to_have_text("Deploy")
    tab.get_by_label("Markdown").fill("Port **9090**")
    expect(tab.locator("#rendered strong")).to_have_text("9090")

    tab.reload()
    expect(tab.get_by_label("Markdown")).to_have_value("Port **9090**")
    expect(tab.locator("#rendered strong")).to_have_text("9090")
    assert_accessible(tab)
    tab.get_by_role("link", name="Close").click()
    tab.get_by_role("link", name="Continue draft").click()
    expect(tab.get_by_text("This text is your unsaved draft")).to_be_visible()
    tab.keyboard.press("Control+Enter")

    expect(tab.get_by_text("Agents now get this text")).to_be_visible()
    expect(tab.get_by_role("link", name="Edit", exact=True)).to_be_visible()
    tab.wait_for_load_state()  # The text shows before the script that drops the draft has run.
    assert (wiki.text(page), tab.evaluate("localStorage.length")) == ("Port **9090**", 0)


def test_each_tab_keeps_its_own_draft_when_another_types_or_saves(wiki, site, browser_page):
    page, first = wiki.add(), browser_page
    second, third = first.context.new_page(), first.context.new_page()
    for tab in (first, second, third):
        tab.goto(site + wiki.url("edit", page.id))
    for tab, text in ((third, "Third"), (second, "Second"), (first, "First")):
        tab.get_by_label("Markdown").fill(text)
        expect(tab.get_by_text("Draft kept")).to_be_visible()
    third.close()
    first.get_by_role("button", name="Save").click()
    expect(first.get_by_role("link", name="Continue draft")).to_be_visible()

    second.reload()
    expect(second.get_by_label("Markdown")).to_have_value("Second")
    second.get_by_role("button", name="Discard it").click()
    expect(second.get_by_label("Markdown")).to_have_value("Third")
    assert wiki.text(page) == "First"


@pytest.mark.parametrize("act", ["discard", "type"])
def test_a_draft_outlives_its_tab_whatever_another_did_with_it_meanwhile(wiki, site, browser_page, act):
    page, other = wiki.add(), browser_page
    url, owner = site + wiki.url("edit", page.id), other.context.new_page()
    owner.goto(url)
    owner.get_by_label("Markdown").fill("Mine")
    other.goto(url)
    expect(other.get_by_label("Markdown")).to_have_value("Mine")
    if act == "discard":
        other.get_by_role("button", name="Discard it").click()
        expect(other.get_by_label("Markdown")).to_have_value(page.body)
    else:
        other.get_by_label("Markdown").fill("Theirs")
        other.get_by_role("button", name="Save").click()
        expect(other.get_by_text("Agents now get this text")).to_be_visible()
        other.wait_for_load_state()
    owner.close()

    later = other.context.new_page()
    later.goto(url)
    expect(later.get_by_label("Markdown")).to_have_value("Mine")


def test_a_draft_that_the_first_release_kept_still_opens(wiki, site, browser_page):
    page, tab = wiki.add(), browser_page
    tab.goto(site + wiki.url("pages:bank"))
    tab.evaluate(
        "key => localStorage.setItem(key, JSON.stringify({text: 'Old', base: ''}))", f"draft {wiki.bank}/{page.id}"
    )
    tab.goto(site + wiki.url("edit", page.id))
    expect(tab.get_by_label("Markdown")).to_have_value("Old")


def test_an_old_draft_is_merged_with_what_changed_since_and_can_be_discarded(wiki, site, browser_page):
    page, tab = wiki.add(body="Port 8080.\n\nHost alpha.\n"), browser_page
    tab.goto(site + wiki.url("edit", page.id))
    tab.get_by_label("Markdown").fill("Port 9090.\n\nHost alpha.\n")
    wiki.rewrite(page, "Port 8080.\n\nHost beta.\n")
    tab.reload()

    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_text("The changes do not clash")).to_be_visible()
    assert_accessible(tab)
    tab.reload()
    expect(tab.get_by_label("Markdown")).to_have_value("Port 9090.\n\nHost beta.\n")

    tab.get_by_role("button", name="Discard it").click()
    expect(tab.get_by_label("Markdown")).to_have_value("Port 8080.\n\nHost beta.\n")


def test_dragging_moves_a_page_in_and_out_and_a_refusal_is_shown(wiki, site, browser_page):
    page, other, tab = wiki.add(), wiki.add("Deploy", folder="Ops"), browser_page
    wiki.add("Deploy")
    tab.goto(site + wiki.url("pages:bank"))

    def row(node_id):
        return tab.locator(f"[data-node='{node_id}']")

    row(page.id).drag_to(row(other.parent_id))
    expect(tab.get_by_text("Moved “Ports” to “Ops”")).to_be_visible()
    assert "Ops/Ports" in wiki.paths()
    tab.wait_for_load_state()
    row(page.id).drag_to(tab.locator("#sidebar"), target_position={"x": 100, "y": 400})
    expect(tab.get_by_text("Moved “Ports” to the top level")).to_be_visible()
    tab.wait_for_load_state()
    row(other.id).drag_to(row(page.id))
    expect(tab.locator("#alerts")).to_contain_text("already a page called “Deploy”")
    assert wiki.paths() == ["Deploy", "Ops/", "Ops/Deploy", "Ports"]


def open_move_dialog(tab):
    tab.locator("article summary", has_text="More").press("Enter")
    tab.get_by_role("link", name="Rename or move").press("Enter")
    expect(tab.get_by_label("Name", exact=True)).to_be_focused()


def test_the_dialog_renames_and_moves_by_keyboard(wiki, site, browser_page):
    page, tab = wiki.add(), browser_page
    wiki.add("Deploy", folder="Ops")
    tab.goto(site + wiki.url("pages:page", page.id))

    open_move_dialog(tab)
    tab.keyboard.press("Escape")
    expect(tab.locator("article summary", has_text="More")).to_be_focused()
    open_move_dialog(tab)
    for keys in ("Control+a", "Space", "Enter"):
        tab.keyboard.press(keys)
    expect(tab.get_by_role("dialog")).to_contain_text("A name cannot be empty")
    assert_accessible(tab)
    tab.keyboard.type("Sockets")
    for keys in ("Tab", "ArrowDown", "Tab", "Enter"):
        tab.keyboard.press(keys)

    expect(tab.get_by_text("Moved “Sockets” to “Ops”")).to_be_visible()
    assert wiki.paths() == ["Ops/", "Ops/Deploy", "Ops/Sockets"]


def test_enter_in_a_dialog_that_has_only_just_opened_is_answered_in_the_dialog(wiki, site, browser_page):
    page, tab = wiki.add(), browser_page
    tab.goto(site + wiki.url("pages:page", page.id))
    # No timer fires from here on, so the keys come before anything that htmx puts off.
    tab.evaluate("() => { window.setTimeout = () => 0 }")
    open_move_dialog(tab)
    for keys in ("Control+a", "Space", "Enter"):
        tab.keyboard.press(keys)

    expect(tab.get_by_role("dialog")).to_contain_text("A name cannot be empty")
    assert tab.url == site + wiki.url("pages:page", page.id)


def test_the_form_of_the_dialog_also_works_when_the_browser_sends_it(wiki, site, browser_page):
    page, tab = wiki.add(), browser_page
    tab.goto(site + wiki.url("pages:page", page.id))
    open_move_dialog(tab)
    tab.get_by_label("Name", exact=True).fill("Sockets")
    tab.locator("#editing-dialog form").evaluate("form => form.submit()")  # It fires no event for htmx to catch.

    expect(tab.get_by_role("heading", name="Sockets", level=1)).to_be_visible()
    assert wiki.paths() == ["Sockets"]


def test_the_scope_is_counted_as_you_type_and_an_empty_page_explains_itself(wiki, site, browser_page):
    page, tab = wiki.add(body=""), browser_page
    wiki.facts("A fact.", tags=["ops"])
    tab.goto(site + wiki.url("settings", page.id))
    expect(tab.locator("#scope")).to_contain_text("1 memory matches")
    tab.get_by_label("Tags", exact=True).fill("type:runbook")
    expect(tab.locator("#scope")).to_contain_text("No memory matches")
    expect(tab.get_by_label("Schedule", exact=True)).to_be_hidden()
    tab.get_by_label("On a schedule").check()
    tab.get_by_label("Schedule", exact=True).fill("0 3 * * *")
    tab.get_by_role("button", name="Save").click()
    assert_accessible(tab)
    tab.get_by_role("button", name="Save anyway").click()

    expect(tab.locator("#editing-empty")).to_contain_text("no memory has the tag “type:runbook”")
    assert_accessible(tab)


def test_everything_works_without_javascript(wiki, site, new_page):
    page, tab = wiki.add(), new_page(java_script_enabled=False)
    tab.goto(site + wiki.url("pages:page", page.id))

    def press(name, role="button"):
        tab.get_by_role(role, name=name).first.click()

    press("Edit", "link")
    tab.get_by_label("Markdown").fill("Port **9090**")
    press("Preview")
    expect(tab.locator("#rendered strong")).to_have_text("9090")
    press("Save")
    press("Sources and backlinks", "link")
    tab.get_by_label("This page").get_by_role("link", name="Settings").click()
    tab.get_by_label("Size in tokens").fill("512")
    tab.keyboard.press("Enter")
    tab.locator("article summary", has_text="More").click()
    press("Delete…", "link")
    press("Move to trash")
    press("Trash", "link")
    press("Restore")

    expect(tab.locator(".prose strong")).to_have_text("9090")
    assert wiki.model(page).max_tokens == 512


def test_the_other_screens_are_accessible_and_fit_a_phone(wiki, site, new_page):
    page, gone = wiki.add("A long name " * 12, LONG, folder="Ops"), wiki.add("Gone")
    wiki.get("history", page.id)
    wiki.rewrite(page, "Short.")
    wiki.get("history", page.id)
    wiki.post("delete", gone.id, agreed=1)
    tab = new_page(viewport={"width": 390, "height": 800})
    screens = [("pages:page", page.id), ("history", page.id), ("version", page.id, Revision.objects.first().pk)]
    screens += [
        ("sources", page.id),
        ("delete", page.parent_id),
        ("new_page",),
        ("trash",),
        ("trashed", Trashed.objects.get().pk),
    ]

    for screen in screens:
        assert tab.goto(site + wiki.url(*screen)).status == 200
        assert_accessible(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390, screen


def test_a_new_page_is_previewed_and_its_draft_is_kept_until_it_is_created(wiki, site, browser_page):
    page, tab = wiki.add(folder="Guides"), browser_page
    tab.goto(site + wiki.url("edit", page.id))
    tab.get_by_label("Markdown").fill("Unsaved")
    tab.goto(site + wiki.url("new_page"))
    expect(tab.get_by_label("Question", exact=True)).to_be_hidden()
    tab.get_by_label("Markdown").fill("By **hand**")
    tab.get_by_label("Name", exact=True).fill("Notes")
    tab.get_by_label("Folder", exact=True).select_option(page.parent_id)
    tab.goto(site + wiki.url("new_page"))
    expect(tab.get_by_label("Folder", exact=True)).to_have_value(page.parent_id)
    expect(tab.locator("#rendered strong")).to_have_text("hand")
    expect(tab.get_by_label("Name", exact=True)).to_have_value("Notes")
    tab.get_by_label("Name", exact=True).press("Enter")

    expect(tab.locator("article .prose strong")).to_have_text("hand")
    tab.wait_for_load_state()
    assert tab.evaluate("Object.keys(localStorage)") == [f"draft {wiki.bank}/{page.id}"]
    tab.locator("#tree").get_by_role("link", name="Ports").click()
    expect(tab.get_by_role("link", name="Continue draft")).to_be_visible()
