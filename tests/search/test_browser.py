"""The box and the screens in Chromium."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible

PAGES = {
    "Ops/Shipping": "Intro.\n\n## Rolling back\n\nThe dog watches the release.",
    "Sayings": "Dogma, invoices, taxes, quotas and ledgers.",
    "Pets": "Our puppy barks at the postman.",
}


def test_the_box_works_by_keyboard_and_keeps_the_row_that_the_user_is_on(library, search, site, browser_page):
    bank, page = library.bank(PAGES), browser_page
    search("dog")
    asked = []
    page.on("request", lambda request: "suggestions" in request.url and asked.append(request.url))
    page.goto(f"{site}/banks/{bank}/console/")
    page.get_by_label("Question").press("/")
    expect(page.get_by_label("Question")).to_have_value("/")
    page.keyboard.press("Control+k")
    box, rows = page.get_by_role("combobox", name="Search"), page.locator("#search-rows a")
    expect(box).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(box).to_be_focused()
    assert not asked

    library.proxy.slow(600, path="/knowledge-base/search")
    box.fill("dog")
    expect(rows).to_contain_text(["Shipping", "Sayings", "All results"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    place = rows.nth(1).bounding_box()
    library.heal()
    expect(rows).to_contain_text(["Shipping", "Sayings", "meaning only", "All results"])
    assert page.locator("[aria-selected=true]").bounding_box() == place
    assert_accessible(page)

    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/banks/{bank}/pages/{library.id(bank, 'Ops/Shipping')}/#s-rolling-back")

    box.fill("puppy")
    box.press("Enter")
    expect(page).to_have_url(f"{site}/search/?q=puppy&bank={bank}")
    assert_accessible(page)


def test_search_and_the_console_work_without_javascript(library, site, new_page):
    bank, page = library.bank(PAGES), new_page(java_script_enabled=False)
    page.goto(f"{site}/banks/{bank}/console/retain/")
    page.get_by_label("Note").fill("The postman comes at nine.")
    page.get_by_role("button", name="Retain").click()
    expect(page.get_by_role("link", name="Retain another")).to_be_visible()
    library.server.settle(bank)
    page.locator("#search").fill("postman")
    page.keyboard.press("Enter")
    expect(page.locator(".search-results mark")).to_have_text(["postman", "postman"])
    page.get_by_role("link", name="Recall with more options").click()
    expect(page.locator(".search-results")).to_contain_text("comes at nine")


def test_a_reflection_appears_by_itself(connect, hindsight_llm, bank, site, browser_page):
    connect(hindsight_llm)
    hindsight_llm.retain(bank, "The API listens on port 8.")
    page = browser_page
    page.goto(f"{site}/banks/{bank}/console/reflect/")
    page.get_by_label("Question").fill("Which port?")
    page.get_by_role("button", name="Reflect").click()
    expect(page.locator(".prose")).to_contain_text("port 8")
    assert_accessible(page)
