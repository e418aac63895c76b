"""What is inside a page's text: citations, tables, diagrams and code."""

import re

import pytest
from django.utils.html import strip_tags
from playwright.sync_api import expect

from dashboard.access import accounts
from dashboard.mirror.changes import invalidate
from explorer.git import sources
from explorer.models import ExploredPage
from explorer.runs import starting
from explorer.runs.options import Options
from tests.explorer.repos import SHOP, Repo
from tests.support.browser import assert_accessible

PHONE = {"width": 390, "height": 800}
LEDGER, SETTING = "shop/money.py:4", "shop/settings.py:3"
SETTINGS = (
    'import os\n\nPORT = os.getenv("SHOP_PORT", "80")\npassword = "hunter2-Xq81-kd02"\n' + "\n" * 80 + "END = 1\n"
)
TABLE = """| Name | Size | Note |
|---|--:|---|
| item10 | 1,200 | A sentence that is long enough to need several lines in a narrow column |
| Item2 | -3 | `LD_AUTH_PROXY_USERNAME_HEADER_OF_THE_REQUEST` |
| item1 | | b |
| item3 | 2.5 | c |
| item4 | 2.25 | d |
"""
DIAGRAM = "```mermaid\nflowchart LR\n browser --> gateway --> orders --> ledger --> store\n```"
CODE = "```sh\nmake init\nmake test\n```"


@pytest.fixture
def shop(tmp_path):
    repo = Repo(tmp_path / "shop", SHOP | {"shop/settings.py": SETTINGS})
    repo.git("remote", "add", "origin", "git@github.com:team/shop.git")
    return repo


@pytest.fixture
def explored(connection, bank, shop):
    """Explores the shop, and gives the paths of its pages by name."""

    def explore():
        (order,) = starting.args_for([sources.resolve(str(shop))], bank, Options())
        starting.run_now(connection, order, lambda step: None)
        return {page.name: f"/banks/{bank}/pages/{page.page_id}/" for page in ExploredPage.objects.all()}

    return explore


@pytest.fixture
def read(site, connection, bank, write, new_page):
    def open_text(text, **options):
        page, page_id = new_page(**options), write({"Notes": text})["Notes"]
        invalidate(connection, bank)
        page.goto(f"{site}/banks/{bank}/pages/{page_id}/")
        return page

    return open_text


def citation(page, text):
    return page.locator(".prose").get_by_role("link", name=text, exact=True).first


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_citations_open_in_place_in_lists_tables_and_paragraphs(site, explored, shop, browser_page):
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    page, pages, excerpt = browser_page, explored(), browser_page.locator(".excerpt")
    page.goto(site + pages["Core concepts"])
    link = citation(page, LEDGER)
    assert link.locator("span").bounding_box()["width"] == 0
    link.press("Enter")
    expect(page.locator("li > .excerpt mark[data-line='4'] .k")).to_have_text("class")
    expect(excerpt.locator("header")).to_contain_text(f"{LEDGER} at {shop.head[:8]}")
    forge = f"https://github.com/team/shop/blob/{shop.head}/shop/money.py#L4"
    expect(excerpt.get_by_role("link", name="github.com")).to_have_attribute("href", forge)
    expect(link).to_have_attribute("aria-expanded", "true")
    assert_accessible(page)
    excerpt.locator("pre").press("Escape")
    expect(excerpt).to_have_count(0)
    expect(link).to_be_focused()
    link.click()
    expect(excerpt).to_contain_text("class Ledger")
    link.click()
    expect(excerpt).to_have_count(0)

    page.goto(site + pages["Key decisions and rationale"])
    citation(page, shop.head[:8]).click()
    expect(excerpt).to_contain_text(re.compile("Floats lost a cent.*shop/orders.py", re.DOTALL))
    assert_accessible(page)
    excerpt.get_by_role("button", name="Close").click()
    expect(excerpt).to_have_count(0)

    page.set_viewport_size(PHONE)
    page.goto(site + pages["Configuration"])
    page.locator("td").get_by_role("link", name=SETTING).click()
    expect(page.locator("td > .excerpt")).to_contain_text('password = "[masked]"')
    box = excerpt.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390 == page.evaluate("document.documentElement.scrollWidth")
    assert_accessible(page)
    excerpt.get_by_role("link", name="Whole file").click()
    expect(page.locator("main pre")).to_contain_text("END = 1")
    assert "hunter2" not in page.content()
    assert_accessible(page)

    shop.path.rename(shop.path.with_name("gone"))
    page.goto(site + pages["Core concepts"])
    link.click()
    expect(excerpt).to_contain_text("The repo is not on this machine.")
    expect(excerpt.get_by_role("link", name="github.com")).to_have_attribute("href", forge)


def test_without_a_script_a_citation_leads_to_the_code_screen(site, explored, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(site + explored()["Core concepts"])
    citation(page, LEDGER).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(LEDGER)
    expect(page.locator("mark")).to_have_text("class Ledger:")


def test_a_viewer_sees_only_the_lines_around_what_is_cited(explored, client, settings):
    url, in_place = f"{explored()['Configuration']}code/", {"HX-Request": "true"}
    settings.LOGIN_REQUIRED = True
    assert client.get(url, {"at": SETTING}, headers=in_place).status_code == 401
    client.force_login(accounts.create("ann", "viewer", "plum-harbour-lantern"))
    for headers in ({}, in_place):
        text = strip_tags(client.get(url, {"at": SETTING}, headers=headers).text)
        assert "SHOP_PORT" in text
        assert not any(hidden in text for hidden in ("END = 1", "hunter2", "Whole file"))
        assert client.get(url, {"at": SETTING, "whole": 1}, headers=headers).status_code == 403
        assert client.get(url, {"at": "shop/settings.py:85"}, headers=headers).status_code == 404


def test_a_table_sorts_by_keyboard_and_scrolls_without_breaking_words(read):
    page = read(TABLE, viewport=PHONE)
    names, sorted_by = page.locator(".prose td:first-child"), page.locator(".prose [aria-sort]")
    size = page.get_by_role("button", name="Size")
    size.press("Enter")
    expect(names).to_have_text(["Item2", "item4", "item3", "item10", "item1"])
    expect(sorted_by).to_have_attribute("aria-sort", "ascending")
    size.press("Space")
    expect(names).to_have_text(["item10", "item3", "item4", "Item2", "item1"])
    expect(sorted_by).to_have_attribute("aria-sort", "descending")
    size.press("Enter")
    expect(names).to_have_text(["item10", "Item2", "item1", "item3", "item4"])
    expect(sorted_by).to_have_count(0)
    page.locator(".prose").get_by_role("button", name="Name").click()
    expect(names).to_have_text(["item1", "Item2", "item3", "item4", "item10"])
    assert_accessible(page)

    assert page.locator(".prose td code").bounding_box()["height"] < 25
    assert page.locator(".prose .scroll").evaluate("box => box.scrollWidth > box.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("script", [True, False])
def test_a_diagram_is_enlarged_and_scrolled_by_keyboard(read, script):
    page = read(f"{DIAGRAM}\n\nAfter.", viewport=PHONE, java_script_enabled=script)
    image, enlarge = page.locator(".diagram img"), page.get_by_role("button", name="Enlarge")
    after, close = page.get_by_text("After."), page.get_by_role("button", name="Close")
    small, place = image.bounding_box(), after.bounding_box()
    expect(close).to_be_hidden()
    enlarge.press("Enter")
    expect(close).to_be_focused()
    expect(close).to_be_in_viewport()
    assert small["width"] < 390 < image.bounding_box()["width"] / 2
    assert after.bounding_box() == pytest.approx(place, abs=1)
    if script:
        assert_accessible(page)
        page.keyboard.press("ArrowRight")
        expect(page.locator(".diagram [popover]")).not_to_have_js_property("scrollLeft", 0)
    page.keyboard.press("Escape")
    expect(enlarge).to_be_focused()
    assert image.bounding_box()["width"] == small["width"]


def test_a_flowchart_takes_the_colours_of_the_theme(read):
    corner_of_a_box = """async image => {
        await image.decode();
        const size = ["width", "height"].map(name => +image.getAttribute(name));
        const canvas = new OffscreenCanvas(...size).getContext("2d");
        canvas.drawImage(image, 0, 0, ...size);
        const colour = [...canvas.getImageData(20, 20, 1, 1).data].slice(0, 3);
        const token = getComputedStyle(image).getPropertyValue("--accent-soft");
        return ["#" + colour.map(part => part.toString(16).padStart(2, "0")).join(""), token];
    }"""
    page = read(DIAGRAM)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.reload()
        drawn, token = page.locator(".diagram img").evaluate(corner_of_a_box)
        assert drawn == token


def add(page, html):
    """Swaps more in, as going to another page does."""
    page.evaluate("html => htmx.swap('.prose', html, {swapStyle: 'beforeend'})", html)


def test_code_an_element_and_a_url_are_copied(read, site):
    page = read(CODE, permissions=["clipboard-read", "clipboard-write"])
    button = page.locator(".copyable button")
    button.press("Enter")
    expect(page.locator("[aria-live=polite]", has_text="Copied")).to_have_count(1)
    assert clipboard(page) == "make init\nmake test"
    assert_accessible(page)
    expect(button).to_have_text("Copy")

    add(page, '<pre class="code" id="one">ls</pre><button data-copy="one">A</button>')
    add(page, '<button data-copy-url="/healthz">B</button><button data-copy-url="/nothing/">C</button>')
    expect(button).to_have_count(2)
    for selector, text in (("[data-copy=one]", "ls"), ("[data-copy-url='/healthz']", None)):
        page.locator(selector).click()
        expect(page.locator(selector)).to_have_text("Copied")
        assert clipboard(page) == (text or page.request.get(f"{site}/healthz").text())
    page.get_by_role("button", name="C", exact=True).click()
    expect(page.locator("#alerts")).to_contain_text("The text could not be loaded.")


def test_without_a_clipboard_the_code_is_selected_and_the_screen_says_so(read):
    page = read(CODE)
    page.evaluate("delete Navigator.prototype.clipboard")
    page.locator(".copyable button").click()
    expect(page.locator("#alerts")).to_contain_text("The clipboard is not available here.")
    assert page.evaluate("getSelection().toString()").strip() == "make init\nmake test"
    assert_accessible(page)
