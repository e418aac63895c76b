import re
from urllib.parse import quote

import pytest
from django.utils.html import strip_tags
from playwright.sync_api import expect

from dashboard.repos import explorations
from explorer.models import Exploration
from tests.explorer.repos import SHOP, Repo
from tests.support.browser import assert_accessible

MONEY = "shop/money.py"


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


def links_in(html):
    found = re.findall(r'<a [^>]*href="([^"]+)"[^>]*><code>(.+?)</code>', html)
    return {strip_tags(code): url for url, code in found}


def test_pick_a_repo_watch_read_and_search(site, connect, proxy, browser_page, shop, bank, published):
    connect(proxy)
    proxy.slow(120, path="transfer/import", when=lambda request: b"documents/" in request.body)
    page = browser_page
    page.goto(f"{site}/explore/")

    page.locator("#picker").get_by_text("shop").click()
    expect(page.get_by_label("Bank", exact=True)).to_be_hidden()
    expect(page.locator("main").get_by_role("button")).to_have_count(1)
    page.get_by_text("Options", exact=True).click()
    expect(page.locator("#bank-hint")).to_contain_text("coding-agent::shop")
    assert_accessible(page)
    page.get_by_label("Bank", exact=True).fill(bank)
    page.get_by_role("button", name="Add", exact=True).click()

    # The facts are held up, and the pages are there all the same.
    expect(page.locator(".job")).to_contain_text("The pages can be read")
    expect(page.get_by_role("link", name="Connect an agent")).to_be_visible()
    page.locator("#run-pages-summary").click()
    expect(page.get_by_role("link", name="Core concepts")).to_be_visible()
    assert len(published()) == 6
    proxy.heal()
    expect(page.get_by_role("link", name="Explore again")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Read the wiki").click()
    expect(page.locator(".prose")).to_contain_text("Prices baskets")

    page.keyboard.press("/")
    page.keyboard.type("Ledger whole cents")
    page.keyboard.press("Enter")
    page.locator("main").get_by_role("link", name="Core concepts").first.click()
    page.locator(".prose").get_by_role("link", name=f"{MONEY}:4").first.click()
    expect(page.locator("mark")).to_contain_text("class Ledger")
    assert_accessible(page)


def test_without_javascript_a_folder_is_browsed_to_and_a_queued_run_is_cancelled(
    live_server, connection, new_page, shop
):
    page = new_page(java_script_enabled=False, viewport={"width": 390, "height": 800})
    page.goto(f"{live_server.url}/explore/")
    page.get_by_role("link", name="Browse folders").click()
    page.get_by_role("link", name="code", exact=True).click()
    page.get_by_label("Include shop").check()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Dry run").check()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    assert Exploration.objects.get().status == "cancelled"


def test_the_picker_keeps_what_was_ticked_and_typed(live_server, connection, browser_page, shop, tmp_path):
    others = [Repo(tmp_path / "code" / name, SHOP) for name in ("till", "vault")]
    page = browser_page
    page.goto(f"{live_server.url}/explore/?runner=api")
    expect(page.locator("#explore")).to_contain_text("masking can miss")
    page.get_by_label("Cap in dollars").fill("0.5")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Paths to leave out").fill("private/")
    page.get_by_label("Include shop").check()
    for words, rows in (("till", 1), ("", 3), ("till", 1)):
        page.get_by_label("Filter the folders").fill(words)
        expect(page.locator("#picker li")).to_have_count(rows)
        expect(page.get_by_label("Include shop")).to_be_checked()
    page.get_by_label("Include till").check()
    page.get_by_role("link", name="Browse folders").click()
    page.get_by_role("link", name="code", exact=True).click()
    page.get_by_label("Include vault").check()
    assert_accessible(page)
    page.get_by_label("Dry run").check()
    page.get_by_role("button", name="Add", exact=True).click()
    page.wait_for_url("**/batches/**")

    runs = Exploration.objects.all()
    assert {run.source for run in runs} == {str(repo) for repo in (shop, *others)}
    assert {(run.chosen.max_usd, run.chosen.exclude) for run in runs} == {(0.5, ("private/",))}


def test_a_form_that_comes_back_keeps_the_repos_that_the_picker_does_not_list(client, connection, shop):
    screen = client.post("/explore/", {"repo": ["https://git.invalid/typed.git", shop], "max_usd": "-1"})
    ticked = re.findall(r'name="repo" value="([^"]+)"[^>]* checked', screen.text)
    assert sorted(ticked) == [str(shop), "https://git.invalid/typed.git"]


def test_the_form_names_what_is_wrong_and_keeps_what_was_typed(client, connection, shop, tmp_path):
    (tmp_path / "plain").mkdir()
    for fields, cause in [
        ({"repo": ""}, "pick one from the list"),
        ({"repo": tmp_path / "missing"}, "does not exist"),
        ({"repo": tmp_path / "plain"}, "is not a git repository"),
        ({"repo": Repo(tmp_path / "empty")}, "has no commits"),
        ({"repo": shop, "bank": "_reserved"}, "reserves that"),
        ({"repo": shop, "max_usd": "-1"}, "greater than or equal to 0"),
        ({"repo": shop, "model": "--help"}, "is one word"),
    ]:
        screen = client.post("/explore/", {"focus": "<b>typed</b>", **fields})
        assert (screen.status_code, cause in screen.text) == (400, True), cause
        assert "&lt;b&gt;typed" in screen.text
    assert not Exploration.objects.exists()

    client.post("/explore/", {"repo": shop})
    twice = client.post("/explore/", {"repo": [Repo(tmp_path / "other", SHOP), shop]})
    assert "already queued" in twice.text and Exploration.objects.count() == 1


def test_the_form_says_which_runners_are_ready_and_that_the_server_is_down(client, connect, proxy, log_in, shop):
    log_in("api")
    connect(proxy)
    proxy.status(401)
    screen = client.get("/explore/", {"repo": shop, "bank": "team"})
    assert {agent.name: ready.ready for agent, ready in screen.context["agents"]} == {
        **dict.fromkeys(["claude", "codex", "opencode"], False),
        "api": True,
    }
    assert all(words in screen.text for words in ("Never passes the cap", "Only a dry run", 'value="team"'))
    assert "scripted-key" not in screen.text
    assert "Not available on this machine: Claude Code, Codex, opencode." in screen.text
    assert re.findall(r'name="runner" value="(\w+)"', screen.text) == ["static", "api"]


def test_a_section_of_the_form_is_open_when_it_holds_something(client, connection, run_jobs, shop, bank):
    def opened(screen):
        return re.findall(r'<details id="(\w+)" open', screen.text)

    assert opened(client.get("/explore/", {"repo": shop})) == []
    assert opened(client.post("/explore/", {"repo": "", "runner": "static"})) == []
    assert opened(client.get("/explore/", {"runner": "api"})) == ["deeper"]
    assert opened(client.get("/explore/", {"ref": "main"})) == ["options"]
    assert opened(client.post("/explore/", {"repo": shop, "max_usd": "x", "max_facts": "x"})) == ["deeper", "options"]
    client.post("/explore/", {"repo": shop, "bank": bank, "max_usd": 1, "max_facts": 0})
    run_jobs()
    assert opened(client.get("/explore/", {"repo": shop})) == ["deeper", "options"]


def test_a_remembered_setting_that_can_cost_money_is_shown_before_it_is_used(client, connection, run_jobs, shop, bank):
    client.post("/explore/", {"repo": shop, "bank": bank, "follow_facts": 90, "max_facts": 0})
    run_jobs()

    asked = client.post("/explore/", {"repo": shop, "shown": ""})

    assert "“Facts a day, at most” is 90" in asked.text and Exploration.objects.count() == 1
    shown = re.findall(r'name="shown" value="([^"]*)"', asked.text)
    assert client.post("/explore/", {"repo": shop, "shown": shown}).status_code == 302
    assert Exploration.objects.latest("pk").chosen.follow_facts == 90


def test_a_page_shows_which_citations_have_drifted(explore, shop, published, client, connection, bank):
    run = explore(shop, max_facts=0)
    url = f"/banks/{bank}/pages/{published()['Core concepts'].id}/"
    assert all(words in client.get(url).text for words in ("Written by the survey at", "still the latest commit"))
    assert [each.url for each in explorations.hook.collect(connection)] == [run.get_absolute_url()]

    shop.commit({"NOTES.md": "Unrelated.\n"})
    assert f"{url}drift/" in client.get(url).text
    assert "Every citation still holds" in client.get(f"{url}drift/").text

    shop.commit({MONEY: "# one more line\n" + SHOP[MONEY], "shop/orders.py": None})
    client.get(f"{url}drift/")
    screen = client.get(url).text
    assert f"<code>{MONEY}:4</code> moved to <code>{MONEY}:5</code>" in screen
    assert "<code>shop/orders.py:6</code> is gone" in screen

    shop.path.rename(shop.path.with_name("gone"))
    assert "not on this machine" in client.get(url).text


def test_citations_lead_to_the_forge_once_it_has_the_commit_and_else_to_the_cited_lines(explore, shop, client):
    def links():
        run = explore(shop, dry_run=True)
        return run, links_in(client.get(f"/explore/runs/{run.pk}/pages/2/").text)

    shop.git("remote", "add", "origin", "git@git.example:team/shop.git")
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert "class Ledger" in strip_tags(client.get(links()[1][f"{MONEY}:4"]).text)
    shop.git("remote", "set-url", "origin", "git@github.com:team/shop.git")
    assert links()[1][f"{MONEY}:4"] == f"https://github.com/team/shop/blob/{shop.head}/{MONEY}#L4"

    shop.commit({"uncited.txt": "Not for viewers.\n"})
    run, unpushed = links()
    assert "class Ledger" in strip_tags(client.get(unpushed[f"{MONEY}:4"]).text)
    assert client.get(f"/explore/runs/{run.pk}/code/?at={quote('uncited.txt:1')}").status_code == 404
