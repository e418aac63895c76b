"""Commits reach an explored repo's pages with nobody pressing anything."""

from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.jobs.models import Job
from explorer.following import watching
from explorer.models import ExploredPage, Following, Placement
from pages.editing import trash, writing
from tests.explorer.following import MONEY, NEW_TYPE, alarms, edit, states
from tests.explorer.repos import SHOP, Repo
from tests.explorer.scripted import one_claim_a_page
from tests.support.waiting import eventually


@pytest.fixture
def followed(explore, shop, rounds, connection):
    """The shop, explored and with nothing left to do."""
    explore(shop, max_facts=0)
    assert [job.status for job in rounds(connection)] == ["done"]
    assert (rounds(connection), states(connection)) == ([], ["Current"])
    return shop


def test_a_burst_of_commits_makes_one_update_and_the_pages_equal_a_fresh_survey_plus_the_edits(
    followed, rounds, explore, published, connection, bank, hindsight, client, monkeypatch
):
    page = published()["Core concepts"]
    edit(connection, bank, page, f"{page.body}\n## Owners\n\nAsk billing.\n")
    followed.commit(NEW_TYPE, "Add tax rates")
    followed.commit({MONEY: "# Moved down.\n" + SHOP[MONEY]})
    before = followed.contents()
    with monkeypatch.context() as patch:
        patch.setattr(watching, "REST", timedelta(minutes=1))
        assert rounds(connection) == []
    for url in ("/", f"/banks/{bank}/", f"/banks/{bank}/pages/{page.id}/", "/explore/repos/"):
        screen = client.get(url).text
        assert "2 commits behind" in screen and ">Current<" not in screen, url

    assert [job.status for job in rounds(connection)] == ["done"]

    fresh = {page["name"]: page["markdown"] for page in explore(followed, dry_run=True).draft["pages"]}
    assert published()["Core concepts"].body == f"{fresh['Core concepts']}\n## Owners\n\nAsk billing.\n"
    assert published()["Initiatives and enhancements"].body == fresh["Initiatives and enhancements"]
    assert (rounds(connection), states(connection), followed.contents()) == ([], ["Current"], before)
    log = hindsight.client.documents.get(bank, "gitlog:shop")
    assert f"gitlog-head:{followed.head}" in log.tags and "Add tax rates" in log.text
    assert ">Current<" in client.get(f"/banks/{bank}/pages/{page.id}/").text


def test_a_quiet_repo_starts_no_git_and_asks_no_server(explore, shop, rounds, connect, proxy, monkeypatch):
    connection = connect(proxy)
    explore(shop, max_facts=0)
    rounds(connection)
    calls = len(proxy.seen())
    monkeypatch.setenv("PATH", "")
    assert (rounds(connection), len(proxy.seen()), states(connection)) == ([], calls, ["Current"])


def test_another_branch_and_a_rebase_under_way_change_nothing(followed, rounds, published, connection):
    followed.git("checkout", "--quiet", "-b", "feature")
    followed.commit(NEW_TYPE | {MONEY: "class Purse:\n    pass\n"})
    assert (rounds(connection), states(connection)) == ([], ["Current"])
    followed.git("checkout", "--quiet", "main")
    followed.commit({MONEY: SHOP[MONEY].replace("Ledger", "Journal")})
    rounds(connection)

    with pytest.raises(Exception, match="exit status 1"):
        followed.git("rebase", "feature")
    assert (rounds(connection), states(connection)) == ([], ["Current"])
    followed.git("checkout", "--theirs", MONEY)
    followed.git("commit", "--quiet", "--all", "--no-edit")
    followed.git("rebase", "--continue")
    rounds(connection)

    assert all(name in published()["Core concepts"].body for name in ("Journal", "TaxRate"))


def test_a_force_push_takes_its_commits_out_of_the_pages(followed, rounds, published, connection, hindsight, bank):
    first = followed.head
    followed.commit(NEW_TYPE, "Add tax rates")
    rounds(connection)
    followed.git("reset", "--quiet", "--hard", first)
    followed.git("reflog", "expire", "--expire=now", "--all")
    followed.git("gc", "--quiet", "--prune=now")

    rounds(connection)

    assert not any("Tax" in page.body or "tax rates" in page.body for page in published().values())
    assert {section["commit"] for record in ExploredPage.objects.all() for section in record.sections} == {first}
    assert "tax rates" not in hindsight.client.documents.get(bank, "gitlog:shop").text


@pytest.mark.parametrize("fault", ["branch", "folder", "server"])
def test_a_fault_is_shown_leaves_the_pages_whole_and_ends_by_itself(
    fault, explore, shop, rounds, published, connect, proxy, client, bank
):
    connection = connect(proxy)
    explore(shop, max_facts=0)
    before = published()
    shop.commit(NEW_TYPE)
    away = shop.path.with_name("away")
    cause, start, end = {
        "branch": ("no branch", lambda: shop.git("branch", "-m", "trunk"), lambda: shop.git("branch", "-m", "main")),
        "folder": ("does not exist", lambda: shop.path.rename(away), lambda: away.rename(shop.path)),
        "server": ("503", lambda: proxy.status(503), proxy.heal),
    }[fault]

    start()
    assert [job.status for job in rounds(connection)] == ["failed"]

    assert cause in alarms(connection) and "stuck" in states(connection)[0] and published() == before
    assert cause in client.get(f"/explore/repos/{Placement.objects.get().pk}/").text
    end()
    assert [job.status for job in rounds(connection)] == ["done"]
    assert (alarms(connection), states(connection), Job.objects.filter(kind=watching.KIND).count()) == (
        "",
        ["Current"],
        1,
    )
    assert "TaxRate" in published()["Core concepts"].body


def test_a_commit_that_no_worker_takes_shows_as_stalled(followed, connection):
    followed.commit(NEW_TYPE)
    watching.watch(connection)
    assert alarms(connection) == ""
    Following.objects.update(behind_since=timezone.now() - timedelta(minutes=11))
    assert "Check that a worker is running" in alarms(connection)


def test_a_branch_is_still_followed_when_its_worktree_is_removed(
    explore, shop, rounds, connection, published, tmp_path
):
    shop.git("worktree", "add", "--quiet", "-b", "feature", tmp_path / "worktree")
    explore(tmp_path / "worktree", max_facts=0)
    shop.git("worktree", "remove", tmp_path / "worktree")
    shop.git("checkout", "--quiet", "feature")
    shop.commit(NEW_TYPE)
    rounds(connection)
    assert "TaxRate" in published()["Core concepts"].body


def test_what_someone_deleted_is_not_made_again(followed, rounds, published, connection, bank, hindsight):
    trash.delete(connection, bank, published()["Core concepts"].id, 1, "")
    followed.commit(NEW_TYPE)
    rounds(connection)
    assert len(published()) == 5 and states(connection) == ["Current"]

    hindsight.client.banks.delete(bank)
    followed.commit({"shop/more.py": "x = 1\n"})
    rounds(connection)
    assert "no longer on the server" in alarms(connection) and not hindsight.client.banks.exists(bank)


def test_following_can_be_switched_off_and_on(explore, shop, rounds, published, connection, client, run_jobs):
    explore(shop, max_facts=0, follow=False)
    shop.commit(NEW_TYPE)
    assert (rounds(connection), states(connection)) == ([], ["Not followed, 1 commit behind"])
    url = f"/explore/repos/{Placement.objects.get().pk}/"

    client.post(f"{url}update/")
    run_jobs()
    assert "TaxRate" in published()["Core concepts"].body and states(connection) == ["Not followed"]

    opened_on = client.get(url).context["form"].initial["opened_on"]
    assert client.post(url, {"follow": "on", "follow_facts": -1, "opened_on": opened_on}).status_code == 400
    client.post(url, {"follow": "on", "follow_facts": 0, "opened_on": opened_on})
    shop.commit({"shop/tax.py": NEW_TYPE["shop/tax.py"].replace("net price", "gross price")})
    rounds(connection)
    assert "gross price" in published()["Core concepts"].body


def test_a_detached_head_is_not_followed(explore, shop, rounds, connection):
    shop.git("checkout", "--quiet", "--detach")
    explore(shop, max_facts=0)
    shop.commit(NEW_TYPE)
    assert (rounds(connection), states(connection)) == ([], ["Not followed"])


def test_a_repo_from_the_first_release_follows_the_branch_it_was_explored_on_and_keeps_its_edits(
    explore, shop, rounds, published, connection, bank
):
    explore(shop, max_facts=0)
    page = published()["Core concepts"]
    edit(connection, bank, page, f"{page.body}\nAsk billing.\n")
    ExploredPage.objects.update(sections=[], offer="", offer_commit="", offer_cited=[])
    Following.objects.update(ref=None, head="", fingerprint="", facts_revision="")
    shop.commit(NEW_TYPE)
    shop.git("branch", "--move", "develop")
    shop.git("checkout", "--quiet", "-b", "main")
    shop.commit({"shop/stray.py": 'class Stray:\n    """Not merged."""\n'})

    rounds(connection)

    body = published()["Core concepts"].body
    assert ("TaxRate" in body, "Stray" in body, body.endswith("Ask billing.\n")) == (True, False, True)
    assert Following.objects.get().ref == "refs/heads/develop"


def test_a_save_in_the_middle_of_an_update_is_merged_too(followed, rounds, published, connection, bank, monkeypatch):
    page, replace = published()["Core concepts"], writing.replace

    def after_a_save(*arguments, **options):
        monkeypatch.setattr(writing, "replace", replace)
        edit(connection, bank, page, f"{page.body}\nJust in time.\n")
        return replace(*arguments, **options)

    monkeypatch.setattr(writing, "replace", after_a_save)
    followed.commit(NEW_TYPE)
    rounds(connection)
    assert all(words in published()["Core concepts"].body for words in ("TaxRate", "Just in time."))


def test_a_new_exclusion_removes_what_was_published_and_following_keeps_to_it(
    explore, shop, rounds, published, connection, hindsight, bank
):
    secret = 'class Takeover:\n    """Buys the rival."""\n'
    shop.commit({"private/plan.py": secret}, "Plan the takeover\n\nWe buy the rival because it is cheap.")
    explore(shop)
    rounds(connection)

    def everything():
        documents = hindsight.client.documents
        texts = [documents.get(bank, each.id).text for each in documents.all(bank)]
        return " ".join([*texts, *(page.body for page in published().values())]).lower()

    assert "rival" in everything()
    explore(shop, exclude=("private/",), max_facts=0)
    rounds(connection)
    assert "rival" not in everything()
    shop.commit(NEW_TYPE | {"private/plan.py": f"{secret}\nclass Rival(Takeover):\n    pass\n"})
    rounds(connection)
    assert "taxrate" in everything() and "rival" not in everything()


def test_a_new_exclusion_names_another_bank_that_still_lacks_it(explore, shop, bank, client):
    explore(shop, bank=f"{bank}-other", max_facts=0)
    run = explore(shop, exclude=("private/",), max_facts=0)
    assert (
        f"{bank}-other also has pages of shop, and does not leave out private/"
        in client.get(run.get_absolute_url()).text
    )


def test_following_starts_no_agent_and_keeps_what_one_found(
    explore, shop, rounds, published, connection, log_in, scripted
):
    log_in("api")
    scripted.script = one_claim_a_page
    assert explore(shop, runner="api", max_facts=0).outcome.claims_kept == 5
    asked = len(scripted.requests)
    shop.commit(NEW_TYPE | {MONEY: "# Moved down.\n" + SHOP[MONEY]})

    rounds(connection)

    assert len(scripted.requests) == asked and "TaxRate" in published()["Core concepts"].body
    assert all("From a closer reading" in page.body for path, page in published().items() if "/" not in path)


def test_with_a_model_following_spends_only_what_is_allowed_and_keeps_what_the_model_wrote(
    explore, tmp_path, rounds, connect, hindsight_llm, model, bank
):
    connection, client = connect(hindsight_llm), hindsight_llm.client
    shop = Repo(tmp_path / model.marker, SHOP)
    explore(shop)
    hindsight_llm.settle(bank)
    node = next(node for node in client.knowledge.tree(bank) if node.name == "Core concepts")
    surveyed = set(client.knowledge.page(bank, node.id).body.splitlines())
    client.operations.complete(bank, client.models.refresh(bank, node.model_id))
    by_model = set(client.knowledge.page(bank, node.id).body.splitlines()) - surveyed
    calls = len(model.calls())
    assert by_model and calls
    shop.commit(NEW_TYPE)

    assert [job.status for job in rounds(connection)] == ["done"]

    hindsight_llm.settle(bank)
    body = client.knowledge.page(bank, node.id).body
    assert "TaxRate" in body and by_model <= set(body.splitlines())
    assert len(model.calls()) == calls and not client.documents.exists(bank, f"gitlog:{model.marker}")
    waiting = Following.objects.get().facts_waiting
    assert waiting > 2 and rounds(connection) == []

    Placement.objects.update(options=Placement.objects.get().options | {"follow_facts": 2})
    rounds(connection)
    shop.commit({"shop/more.py": 'class More:\n    """More."""\n'})
    rounds(connection)
    assert Following.objects.get().facts_sent == 2 and rounds(connection) == []
    Following.objects.update(facts_day=timezone.localdate() - timedelta(days=1))
    assert len(rounds(connection)) == 1 and Following.objects.get().facts_day == timezone.localdate()


def test_a_running_dashboard_catches_up_at_start_and_after_a_kill(program, hindsight, shop, bank, published, proxy):
    assert program.use(proxy).run("explore", shop, "--bank", bank, "--max-facts", 0).returncode == 0
    shop.commit(NEW_TYPE)
    imports = len(proxy.seen("transfer/import", "POST"))

    first = program.serve()
    eventually(lambda: len(proxy.seen("transfer/import", "POST")) > imports + 1, 120)
    first.kill()
    first.wait()
    shop.commit({"shop/tax.py": NEW_TYPE["shop/tax.py"].replace("net price", "gross price")})
    program.serve()

    def healed():
        pages = hindsight.client.models.list(bank, content=True)
        return len(pages) == 6 and any("gross price" in page.body for page in pages)

    eventually(healed, 180)
