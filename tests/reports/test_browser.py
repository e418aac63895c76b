"""The team's screens in a real browser."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from dashboard.repos.scan import scanner
from dashboard.repos.team.models import ReportingMachine
from tests.reports.people import Person, agent
from tests.repos.machines import conversation
from tests.support.browser import assert_accessible


def test_the_grid_leads_to_the_fix_follows_reports_and_fits_a_phone(computer, tenant, connection, site, new_page):
    tenant.retain("coding-agent::shop", conversation("first"))
    one, two, three = (Person(f"dev-{number}") for number in (1, 2, 3))
    one.report(agent(session="first"), *(agent(f"service-{number}", "waiting") for number in range(8)))
    two.report(agent(), agent("blog"), at=timezone.now() + timedelta(hours=3))
    three.report(agent(verdict="waiting"))
    ReportingMachine.objects.filter(user=three.user).update(quiet_at=timezone.now())
    scanner.scan(connection)

    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(f"{site}/team/")
    expect(page.locator("tbody th a")).to_have_text(["dev-2", "dev-3", "dev-1"])
    expect(page.locator("tbody td").first).to_be_in_viewport(ratio=1)
    for link in ("", "dev-2"):
        if link:
            page.get_by_role("link", name=link).press("Enter")
            expect(page.get_by_role("heading", name="dev-2 on laptop-1")).to_be_visible()
        expect(page.get_by_text("Fix: Set apiToken.").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert_accessible(page)

    page.go_back()
    one.report(agent())
    page.evaluate("document.body.dispatchEvent(new Event('wake'))")
    expect(page.locator("tbody th a")).to_have_text(["dev-1", "dev-2", "dev-3"])
