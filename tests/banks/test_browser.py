"""The bank screens in Chromium."""

import pytest
from playwright.sync_api import expect

from dashboard.hindsight.types import Note
from tests.support.browser import assert_accessible


@pytest.fixture
def lived_in(hindsight_llm, llm, model, bank, poll_bank):
    """A bank with memories, a page, a model, a directive, a failure and some spend."""
    api = llm.client
    note = Note("We run Postgres behind Pgbouncer. We deploy with Argo.", "chat/1", tags=["harness:codex"])
    api.memories.retain(bank, [note])
    hindsight_llm.settle(bank)
    api.models.create(bank, "Deploys", "How do we deploy?", model_id="deploys")
    hindsight_llm.settle(bank)  # Built alone, it cannot answer from the page instead of from the memories.
    api.knowledge.create_page(bank, "Databases", "What do we run?")
    api.directives.create(bank, "Brief", "Be brief.")
    model.on(status=401)
    api.memories.retain(bank, [Note(f"A fact about {model.marker}.", "chat/2")])
    hindsight_llm.settle(bank)
    model.reset()
    poll_bank(llm, bank)
    return api


def addresses(screens, api, bank):
    observation = api.memories.list(bank, type="observation").items[0]
    fact = api.memories.list(bank, type="world").items[0]
    plain = ["memories", "documents", "add_document", "entities", "models", "directives", "operations", "spend"]
    return [
        *(f"/?q={bank}", "/spend/", "/restore/"),
        *(screens.url(name) for name in [*plain, "settings", "delete"]),
        *(screens.url("memory", memory.id) for memory in (observation, fact)),
        screens.url("document", "chat/1"),
        screens.url("entity", api.entities.list(bank).items[0].id),
        screens.url("model", "deploys"),
        screens.url("operation", api.operations.list(bank, status="failed").items[0].id),
    ]


def test_every_screen_is_accessible_and_fits_a_phone(browser_page, site, screens, lived_in, bank):
    for address in addresses(screens, lived_in, bank):
        assert browser_page.goto(site + address).ok
        browser_page.set_viewport_size({"width": 1280, "height": 900})
        assert_accessible(browser_page)
        browser_page.set_viewport_size({"width": 390, "height": 800})
        assert browser_page.evaluate("document.documentElement.scrollWidth") <= 390, address


def test_operations_update_live_and_keep_what_is_ticked_and_open(browser_page, site, screens, lived_in, bank):
    page = browser_page
    page.goto(f"{site}/banks/")
    page.get_by_label("Filter banks").press_sequentially(bank)
    expect(page.locator("#banks tbody tr")).to_have_count(1)

    page.goto(site + screens.url("operations"))
    page.get_by_role("checkbox").first.check()
    page.get_by_text("Raw error").click()
    lived_in.memories.retain(bank, [Note("We also run Redis.", "newcomer")])
    expect(page.get_by_role("link", name="newcomer")).to_be_visible()
    expect(page.get_by_text("Incorrect API key")).to_be_visible()
    page.locator("#retry-selected").press("Enter")
    expect(page.get_by_text("Queued 1 operation again")).to_be_visible()


def test_a_fact_is_followed_and_corrected_without_javascript(new_page, site, screens, lived_in):
    page = new_page(java_script_enabled=False)
    page.goto(site + screens.url("memories"))
    page.get_by_label("Type").select_option("World facts")
    page.get_by_label("Text").fill("Argo")
    page.get_by_label("Text").press("Enter")
    page.get_by_role("link", name="We deploy with Argo").click()
    page.get_by_role("link", name="Find the pages").click()
    expect(page.get_by_role("link", name="Deploys")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Correct").click()
    page.get_by_label("Text", exact=True).fill("We deploy with Flux.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("We deploy with Flux.")).to_be_visible()
