"""From an empty dashboard to an agent that remembers, and on through the main tasks: on a phone, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from dashboard.repos.scan import scanner
from tests.connect.unified import Unified
from tests.explorer.repos import SHOP, Repo
from tests.support.browser import assert_accessible
from tests.support.waiting import eventually

WIDTH = 390
MAX_TABS = 150


class Keyboard:
    def __init__(self, page, scripted):
        self.page, self.scripted = page, scripted

    def reach(self, role, name):
        target = self.page.get_by_role(role, name=name, exact=True).first
        expect(target).to_be_visible()
        self.tab_to(target)

    def tab_to(self, target):
        for _ in range(MAX_TABS):
            if target.evaluate("it => it === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {target} on {self.page.url}")

    def press(self, role, name, then):
        self.reach(role, name)
        self.enter(then)

    def enter(self, then):
        url, on_this_screen_too = self.page.url, self.showing(then).count()
        self.page.keyboard.press("Enter")
        if on_this_screen_too:
            expect(self.page).not_to_have_url(url)
        self.see(then)

    def type(self, role, name, text):
        self.reach(role, name)
        self.page.keyboard.insert_text(text)

    def showing(self, words):
        return self.page.locator("main").get_by_text(words).locator("visible=true")

    def see(self, words):
        """The screen has these words, fits the phone and, where axe can run, has no violation."""
        expect(self.showing(words).first).to_be_visible()
        self.page.wait_for_load_state()
        assert self.page.evaluate("document.documentElement.scrollWidth") <= WIDTH, self.page.url
        if self.scripted:
            assert_accessible(self.page)

    def reload_until(self, words):
        def shows():
            self.page.reload()
            return self.page.get_by_text(words).count()

        if not self.scripted:
            eventually(shows, 120, words)
        self.see(words)


@pytest.mark.parametrize("scripted", [False, True], ids=["without JavaScript", "with it"])
def test_the_main_tasks(site, new_page, computer, connection, monkeypatch, scripted):
    monkeypatch.setenv("HOME", str(computer.home))
    repo = Repo(computer.home / "code/shop", SHOP).path
    page = new_page(viewport={"width": WIDTH, "height": 800}, java_script_enabled=scripted)
    keys = Keyboard(page, scripted)

    def scan():
        scanner.clear_caches(connection)
        scanner.scan(connection)

    scan()
    page.goto(site)
    keys.see("0 of 3 done")
    keys.press("link", "Pick a repo", then="Repos on this machine")
    keys.reach("checkbox", "Include shop")
    page.keyboard.press("Space")
    keys.reach("button", "Add")
    page.keyboard.press("Enter")
    page.wait_for_url("**/explore/runs/*/")
    keys.reload_until("Explore again")
    scan()

    keys.press("link", "Read the wiki", then="Written by the survey")
    expect(page.get_by_role("heading", level=1)).to_have_text("Component map")
    keys.press("link", "Next Core concepts", then="Keeps every amount in whole cents")
    keys.tab_to(page.locator("a.citation", has_text="money.py").first)
    keys.enter(then='"""Adds up the entries."""')
    if not scripted:
        keys.press("link", "Back", then="Written by the survey")
    keys.press("link", "Key decisions and rationale", then="Floats lost a cent")

    keys.press("link", "Add a page", then="New page")
    keys.type("textbox", "Name", "Deploy")
    keys.type("textbox", "Markdown", "Releases leave on Tuesdays.")
    keys.press("button", "Create page", then="Edited by")
    keys.press("link", "Edit", then="Retain the change")
    keys.type("textbox", "Markdown", "Zeppelins carry them. ")
    keys.press("button", "Save", then="Edited by")

    keys.tab_to(page.locator("#search"))
    page.keyboard.insert_text("zeppelins")
    keys.enter(then="carry them")
    expect(page.get_by_role("region", name="Best passage")).to_contain_text("Deploy")

    keys.press("link", "Repos", then="1 of 3 done")
    keys.press("link", "Choose an agent", then="coding-agent.json")
    keys.press("button", "Connect Claude Code", then="Its config points at this server")
    claude = Unified(computer, "0.8.5")
    scan()
    keys.press("link", "Back to the repos", then="2 of 3 done")
    claude.session("monday", repo, "Which queue shall we use?", "We chose Zanzibar as the queue.")
    scan()
    keys.reload_until("Your agent remembers")
    keys.press("link", "See what it retained", then="Zanzibar")

    keys.press("link", "Activity", then="How agents use memory")
    keys.press("link", "Learned", then="Zanzibar")
    keys.press("link", "Health", then="The bank holds its conversation")
    keys.press("link", "Memory", then="Zanzibar")
    keys.press("link", "Documents", then="conversation:monday")
    keys.press("link", "Wiki", then="Written by the survey")
    keys.press("link", "All pages", then="Deploy")
