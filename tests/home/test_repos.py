"""The list on the home page, and the tabs that it leads to."""

import html
import re
from datetime import timedelta

from django.utils import timezone

from dashboard.jobs.models import Job
from explorer.models import Exploration
from tests.banks.conftest import Screen
from tests.connect.conftest import explore  # noqa: F401
from tests.explorer.repos import SHOP, Repo
from tests.repos.machines import conversation, link

BANK = "coding-agent::shop"


def tabs(screen):
    """The name above a screen, each tab's address, and the labels of the tab and the part that are open."""
    frame = screen.html[screen.html.index('class="repo-strip"') : screen.html.index("<main")]
    links = re.findall(r'<a[^>]* href="([^"]+)"([^>]*)>(.*?)</a>', frame, re.S)
    (_, name, _), *rest = [(url, re.sub("<.*?>", "", text).strip(), "current" in more) for url, more, text in links]
    return html.unescape(name), {label: url for url, label, _ in rest}, [label for _, label, is_open in rest if is_open]


def test_a_repo_says_what_it_is_and_how_its_pages_and_agents_stand(look, computer, tenant, explore):  # noqa: F811
    files = {name: text.replace("baskets and books", "`baskets` & books") for name, text in SHOP.items()}
    repo = Repo(computer.home / "src/shop", files).path
    explore(repo)
    tenant.retain("help-desk", {"document_id": "faq"})
    home = look()
    assert "shop Python Shop prices baskets & books their orders. Current 6 pages" in home
    assert "No agent yet" in home
    assert home.links_to(f"/banks/{BANK}/")
    assert BANK not in home
    assert home.text.index("shop Python") < home.text.index("Banks without a repo help-desk 1 memory")

    computer.unified(tenant.url)
    computer.session("s", repo, BANK)
    tenant.retain(BANK, conversation("s"))
    assert re.search("Healthy in shop Claude Code Last 14 days: .*1 retain.* Used ", look().text)
    assert "shop Python" not in look(q="DESK")
    assert "help-desk" not in look(q="claude")
    assert "No repo or bank matches" in look(q="\0%")


def test_namesakes_in_one_bank_lead_to_their_own_pages(look, computer, explore):  # noqa: F811
    explore(Repo(computer.home / "code/shop", SHOP).path)
    explore(
        Repo(computer.home / "work/shop", {name: text.replace("baskets", "hats") for name, text in SHOP.items()}).path
    )
    home = look()
    first, second = (row.url for row in home.context["rows"].repos)
    assert "rices baskets" in look(first)
    assert "rices hats" in look(second)
    assert home.text.count("Shared bank") == 2
    assert [url for _, url in look("/explore/runs/").context["rows"]] == [second, first]


def test_deleting_its_bank_takes_a_repo_without_agents_off_the_list(look, client, computer, explore):  # noqa: F811
    explore(Repo(computer.home / "code/shop", SHOP).path)
    assert "shop Python" in look()
    client.post(f"/banks/{BANK}/settings/delete/", {"confirm": BANK})
    home = look()
    assert "shop Python" not in home
    assert "0 of 3 done" in home

    old_run = Exploration.objects.get().get_absolute_url()
    assert [url for url in (old_run, "/explore/runs/") if f"/banks/{BANK}/" in look(url).html] == []
    explore(computer.home / "code/shop")
    assert "have been deleted since" in look(old_run)
    assert [url for _, url in look("/explore/runs/").context["rows"]] == [f"/banks/{BANK}/", ""]


def test_a_repo_whose_exploration_failed_leaves_the_list_after_a_day(look, client, computer, time_machine):
    client.post("/explore/", {"repo": str(Repo(computer.home / "code/shop", SHOP).path), "runner": "static"})
    Job.objects.update(status=Job.Status.FAILED)
    assert len(look().context["rows"].repos) == 1
    time_machine.move_to(timezone.now() + timedelta(hours=25))
    assert look().context["rows"].repos == []


def test_what_needs_attention_comes_first_under_the_name_of_its_repo(look, computer, tenant, connection):
    computer.unified(tenant.url)
    computer.session("s", computer.repo("src/<b>shop"), "coding-agent::<b>shop")
    home = look()
    assert re.search("Needs attention 1 Failing <b>shop Claude Code .* Fix", home.text)
    assert "<b>" not in home.html
    assert home.links_to(link(connection, "<b>shop"))


def test_a_poll_gets_nothing_until_a_row_changes(look, client, computer, tenant, still_clock):
    poll = html.unescape(re.search(r'hx-get="([^"]*seen=[^"]+)"', look().html)[1])
    assert client.get(poll, headers={"HX-Request": "true"}).status_code == 204
    computer.unified(tenant.url)
    computer.session("s", computer.repo("src/shop"), BANK)
    look()
    assert ">shop<" in client.get(poll, headers={"HX-Request": "true"}).text


def test_every_screen_of_a_repo_has_the_same_four_tabs(look, client, computer, tenant, connection):
    computer.unified(tenant.url)
    computer.session("s", computer.repo("src/shop"), BANK)
    tenant.retain(BANK, conversation("s"))
    look()
    four = {"Wiki": f"/banks/{BANK}/", "Activity": f"{link(connection, 'shop')}activity/"}
    four |= {"Health": link(connection, "shop"), "Memory": f"/banks/{BANK}/memories/"}
    seen = []
    for tab, url in four.items():
        _, urls, _ = tabs(Screen(client.get(url)))
        for label in [label for label in urls if label not in four] or [tab]:
            name, there, opened = tabs(Screen(client.get(urls[label])))
            assert (name, opened) == ("shop", [*dict.fromkeys([tab, label])])
            assert there.items() >= four.items()
            seen.append(label)
    assert " ".join(seen) == (
        "Wiki Usage Learned Questions Health "
        "Memories Documents Entities Models Directives Console Operations Spend Settings"
    )
    assert client.get(f"/banks/{BANK}/health/").url == four["Health"]
    assert client.get(f"{four['Health']}wiki/").url == four["Wiki"]


def test_a_repo_without_a_bank_offers_to_write_its_pages(look, client, computer, connection):
    client.post("/repos/add/", {"folder": str(computer.repo("src/shop"))})
    home, wiki = look(), f"{link(connection, 'shop')}wiki/"
    assert home.links_to(wiki)
    screen = look(wiki)
    assert "shop has no pages yet" in screen
    assert "/explore/?repo=" in screen.html
    assert [*tabs(screen)[1]] == ["Wiki", "Activity", "Health"]


def test_a_repo_whose_bank_no_url_can_name_keeps_its_screens(look, computer, tenant, connection):
    computer.unified(tenant.url, bankId="team/shop")
    computer.session("s", computer.repo("src/shop"), "team/shop")
    tenant.rewrite(lambda reply: reply.update(banks=[{"bank_id": "team/shop"}], total=1), "/banks$")
    home, health = look(), link(connection, "shop")
    assert home.links_to(f"{health}wiki/")
    for url in (health, f"{health}wiki/", f"{health}activity/"):
        assert [*tabs(look(url))[1]] == ["Wiki", "Activity", "Health"]


def test_a_bank_of_no_repo_or_of_several_goes_by_its_id(look, client, computer, tenant, connection):
    computer.unified(tenant.url, bankId="everything")
    for name in ("shop", "blog"):
        computer.session(name, computer.repo(f"src/{name}"), "everything")
        tenant.retain("everything", conversation(name))
    tenant.retain("help-desk", {"document_id": "faq"})
    shared, loose = look("/banks/everything/health/"), look("/banks/help-desk/health/")
    assert (tabs(shared)[0], tabs(loose)[0]) == ("everything", "help-desk")
    assert all(shared.links_to(link(connection, name)) for name in ("shop", "blog"))
    assert "No known repo uses this bank" in loose
    assert tabs(loose)[1]["Activity"] == "/banks/help-desk/activity/"
    assert client.get("/banks/nowhere/health/").status_code == 404
