"""Going from page to page in a browser, without a full load."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from dashboard.mirror.changes import invalidate

LONG = "\n\n".join(f"## Part {number}\n\nWords." for number in range(40))
PLACE = "[scrollY, document.getElementById('sidebar').scrollTop]"


@pytest.fixture
def reader(site, connection, bank, browser_page):
    def opened(path=""):
        browser_page.goto(f"{site}/banks/{bank}/{path}")
        browser_page.evaluate("window.sameDocument = true")
        return browser_page

    return opened


def row(tab, name):
    return tab.locator("#tree").get_by_role("link", name=name, exact=True)


def assert_shows(tab, name):
    expect(tab.locator("h1")).to_have_text(name)
    expect(tab.locator("#tree [aria-current]")).to_have_text(name)
    assert tab.title().startswith(f"{name} · ")
    assert tab.evaluate("window.sameDocument")


def test_back_and_forward_bring_the_page_its_title_and_both_scroll_positions(reader, bank, write):
    ids = write({f"Page {number}": LONG for number in range(55)})
    tab = reader()
    front, title = tab.url, tab.title()
    tab.evaluate("scrollTo(0, 700); document.getElementById('sidebar').scrollTop = 400")

    row(tab, "Page 25").click()
    assert_shows(tab, "Page 25")
    expect(tab.locator("h1")).to_be_focused()
    assert (tab.url, tab.evaluate(PLACE)) == (f"{front}pages/{ids['Page 25']}/", [0, 400])
    assert tab.title() == title.replace("Page 0", "Page 25")
    tab.get_by_role("link", name="Part 20").click()
    tab.wait_for_function("() => history.state?.page > 0")
    place = tab.evaluate(PLACE)

    tab.evaluate("history.go(-2)")
    assert_shows(tab, "Page 0")
    assert (tab.url, tab.title(), tab.evaluate(PLACE)) == (front, title, [700, 400])
    tab.evaluate("history.go(2)")
    assert_shows(tab, "Page 25")
    assert tab.evaluate(PLACE) == place


def test_next_opens_the_folder_that_it_leads_into_and_the_poll_follows(reader, connection, bank, write):
    ids = write({"Overview": "Start."} | {f"{name}/{name} {n}": "Text." for name in "AB" for n in range(12)})
    tab = reader()
    tab.get_by_label("Contents of B").click()
    expect(row(tab, "B 11")).to_be_visible()

    tab.get_by_role("link", name="Next").press("Enter")
    assert_shows(tab, "A 0")
    assert row(tab, "A 11").is_visible() and row(tab, "B 11").is_visible()

    connection.client.knowledge.rename(bank, ids["A/A 0"], "A renamed")
    invalidate(connection, bank)
    tab.evaluate("htmx.trigger(document.body, 'wake')")
    assert_shows(tab, "A renamed")
    assert row(tab, "B 11").is_visible()


def test_back_from_a_page_brings_the_table_as_it_was_filtered(reader, write):
    write({"Backup": "Text.", "Deploy": "Text."})
    tab = reader()
    tab.get_by_role("link", name="All pages").click()
    tab.get_by_label("Filter by name").fill("dep")
    expect(tab.locator("tbody tr")).to_have_count(1)
    tab.locator("tbody").get_by_role("link", name="Deploy").click()
    assert_shows(tab, "Deploy")
    tab.go_back()
    expect(tab.get_by_label("Filter by name")).to_have_value("dep")
    expect(tab.locator("tbody tr")).to_have_count(1)


def test_a_late_answer_about_the_old_page_does_not_replace_the_new_one(reader, connection, bank, write):
    ids, held = write({"One": "First.", "Two": "Second.", "Three": "Third."}), []
    tab = reader()
    tab.route(lambda url: "seen=" in url or ids["Two"] in url, lambda route: held.append(route))
    connection.client.knowledge.rename(bank, ids["One"], "One renamed")
    invalidate(connection, bank)
    tab.evaluate("htmx.trigger(document.body, 'wake')")
    row(tab, "Two").click()
    row(tab, "Three").click()
    assert_shows(tab, "Three")
    assert "seen=" in held[0].request.url and ids["Two"] in held[1].request.url
    for route in held[:2]:
        with tab.expect_request_finished(lambda request, route=route: request == route.request):
            route.continue_()
    tab.wait_for_timeout(100)
    assert_shows(tab, "Three")


def test_a_page_that_was_asked_for_early_shows_without_waiting_and_catches_up(reader, connection, bank, write):
    ids = write({"One": "First.", "Two": "Second."})
    tab = reader()
    with tab.expect_request_finished(lambda request: ids["Two"] in request.url):
        row(tab, "Two").hover()
    tab.route(lambda url: "shown=" in url, lambda route: route.abort())
    connection.client.knowledge.rename(bank, ids["Two"], "Renamed")
    invalidate(connection, bank)
    tab.clock.set_fixed_time(datetime.now() + timedelta(seconds=5))
    row(tab, "Two").click()
    assert_shows(tab, "Renamed")


def test_a_modified_click_opens_a_tab(reader, write):
    write({"One": "First.", "Two": "Second."})
    tab = reader()
    with tab.context.expect_page() as other:
        row(tab, "Two").click(modifiers=["ControlOrMeta"])
    expect(other.value.locator("h1")).to_have_text("Two")
    assert_shows(tab, "One")


def test_a_click_that_fails_shows_why_or_asks_to_sign_in(reader, connection, bank, write, settings):
    ids = write({"One": "First.", "Two": "Second.", "Three": "Third."})
    tab = reader()
    connection.client.knowledge.delete(bank, ids["Two"])
    invalidate(connection, bank)
    row(tab, "Two").click()
    expect(tab.get_by_text("has no such page")).to_be_visible()

    reader()
    settings.LOGIN_REQUIRED = True
    row(tab, "Three").click()
    tab.wait_for_url(lambda url: "next=" in url and ids["Three"] in url)
