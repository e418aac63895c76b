from playwright.sync_api import expect

from dashboard.mirror.changes import invalidate
from tests.support.browser import assert_accessible

TEXT = "## Steps\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```python\nx = 1  # one\n```\n\n#### Detail\n\n> Quoted."


def test_reading_a_large_bank(site, connection, bank, write, browser_page):
    page = browser_page
    ids = write({f"Folder {n // 32}/Page {n}": TEXT for n in range(64)})
    page.goto(f"{site}/banks/{bank}/pages/")
    page.get_by_label("Filter by name").fill("page 4")
    expect(page.locator("#content tbody tr")).to_have_count(15)
    assert_accessible(page)

    page.get_by_label("Contents of Folder 1").click()
    page.locator("#tree").get_by_role("link", name="Page 40").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Page 40")
    assert_accessible(page)

    page.get_by_label("Contents of Folder 0").click()
    expect(page.locator("#tree").get_by_role("link", name="Page 31")).to_be_visible()
    connection.client.knowledge.rename(bank, ids["Folder 0/Page 3"], "Renamed elsewhere")
    invalidate(connection, bank)
    expect(page.locator("#tree").get_by_role("link", name="Renamed elsewhere")).to_be_visible()

    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.goto(f"{site}/server/")
    assert_accessible(page)


def test_a_hidden_tab_does_not_poll(site, connection, bank, write, browser_page):
    page, polls = browser_page, []
    page.clock.install()
    page.goto(f"{site}/banks/{bank}/pages/{write({'Notes': TEXT})['Notes']}/")
    page.on("request", lambda request: "seen=" in request.url and polls.append(request))
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    page.clock.run_for(60_000)
    page.evaluate("delete document.hidden")
    assert not polls
    with page.expect_response(lambda response: "seen=" in response.url) as poll:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert (poll.value.status, len(polls)) == (204, 1)
