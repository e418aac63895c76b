"""The screens in Chromium."""

from playwright.sync_api import expect

from dashboard.repos.scan import scanner
from tests.support.browser import assert_accessible


def test_the_list_refreshes_itself_and_every_screen_is_accessible(site, new_page, computer, tenant, connection):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(f"{site}/repos/")
    expect(page.get_by_text("No repo uses memory yet")).to_be_visible()
    computer.unpack("cursor-401")
    tenant.fill(computer.unpack("unified-opencode-cline", tenant.url))
    scanner.clear_caches(connection)
    scanner.scan(connection)
    shop = page.get_by_role("link", name="shop", exact=True)
    expect(shop).to_be_visible()
    screen = site + shop.get_attribute("href")
    for url in (
        f"{site}/repos/",
        screen,
        f"{screen}files/",
        f"{screen}activity/",
        f"{site}/repos/connect/",
        f"{site}/repos/add/",
    ):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, url
        assert_accessible(page)


def test_a_setup_is_tested_by_keyboard_without_javascript(site, new_page, computer, tenant, connection):
    computer.unified(tenant.url, apiToken="a-wrong-key")
    computer.session("s", computer.repo("shop"), "coding-agent::shop")
    page = new_page(java_script_enabled=False)
    page.goto(f"{site}/repos/")
    page.get_by_role("link", name="shop", exact=True).press("Enter")
    page.get_by_role("button", name="Test this set-up").press("Enter")
    page.wait_for_url("**/jobs/*/")
    while page.get_by_role("button", name="Cancel").count():
        page.reload()
    expect(page.get_by_text("rejected the plugin's token")).to_be_visible()
