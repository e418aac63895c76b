"""The box and the screens in Chromium."""

from playwright.sync_api import expect

from dashboard.jobs.models import Job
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
    expect(page.locator("main mark")).to_have_text(["postman", "postman"])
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


def test_enter_searches_and_only_pressing_ask_reflects(connect, hindsight_llm, bank, site, browser_page, settings):
    settings.SEARCH_SECONDS = 120
    connect(hindsight_llm)
    hindsight_llm.retain(bank, "The API listens on port 8.")
    page = browser_page
    page.goto(f"{site}/banks/{bank}/console/")
    box, ask = page.get_by_role("combobox", name="Search"), page.get_by_role("option", name=f"Ask {bank}")
    box.fill("Which port?")
    expect(ask).to_be_visible()
    assert_accessible(page)
    box.press("Enter")
    expect(page.get_by_role("button", name=f"Ask {bank}")).to_be_visible()
    with page.expect_navigation():
        page.get_by_label("Words").press("Enter")
    assert not Job.objects.filter(kind="reflect").exists()
    assert "csrf" not in page.url

    box.fill("Which port is it?")
    expect(ask).to_be_visible()
    while not ask.get_attribute("aria-selected"):
        box.press("ArrowDown")
    box.press("Enter")
    expect(page.get_by_role("region", name="Answer")).to_contain_text("port 8")
    assert_accessible(page)
    assert [job.args["question"] for job in Job.objects.filter(kind="reflect")] == ["Which port is it?"]


def test_ask_takes_what_is_in_the_field_without_javascript(connect, hindsight_llm, bank, site, new_page, settings):
    settings.SEARCH_SECONDS = 120
    connect(hindsight_llm)
    hindsight_llm.retain(bank, "The API listens on port 8.")
    page = new_page(java_script_enabled=False)
    page.goto(f"{site}/search/?q=port&bank={bank}")
    page.get_by_label("Words").fill("Which port?")
    page.get_by_role("button", name="Ask").press("Enter")
    expect(page.get_by_role("region", name="Answer")).to_be_visible()
    assert [job.args["question"] for job in Job.objects.filter(kind="reflect")] == ["Which port?"]
