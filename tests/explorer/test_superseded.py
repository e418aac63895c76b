"""No draft is published over newer work."""

import pytest

from dashboard.jobs import queue
from explorer.models import Exploration, Placement
from explorer.runs import superseded
from tests.explorer.repos import SHOP, Repo
from tests.explorer.scripted import one_claim_a_page

TAX = {"shop/tax.py": 'class TaxRate:\n    """A share of the net price."""\n'}


@pytest.fixture
def api(log_in, scripted):
    log_in("api")
    scripted.script = one_claim_a_page
    return scripted


@pytest.fixture
def refusal(client):
    """Why Publish is refused, which the report says in place of the button."""

    def refusal(run):
        url = f"{run.get_absolute_url()}publish/"
        answer, screen = client.post(url, headers={"Accept": "application/json"}), client.get(run.get_absolute_url())
        assert answer.status_code == 409
        assert url not in screen.text and str(screen.context["refusal"]) == answer.json()["error"]
        return answer.json()["error"]

    return refusal


def test_a_draft_does_not_put_the_pages_back(explore, shop, refusal, connection, rounds):
    explore(shop, max_facts=0)
    old = explore(shop, dry_run=True)
    superseded.check(connection, old)
    followed = shop.commit({"NOTES.md": "Notes.\n"})
    rounds(connection)
    assert f"from commit {followed[:8]}" in refusal(old)

    head = shop.commit(TAX)
    explore(shop, max_facts=0)

    assert f"from commit {head[:8]}, and this draft would put them back to {old.commit[:8]}" in refusal(old)
    superseded.check(connection, explore(shop, dry_run=True))


def test_a_draft_does_not_publish_what_has_since_been_excluded_unless_it_dropped_that(
    explore, shop, refusal, client, run_jobs
):
    old = explore(shop, dry_run=True)
    explore(shop, exclude=("shop/money.py",), max_facts=0)
    assert "now leaves out shop/money.py" in refusal(old)

    dry = client.post("/explore/", {"repo": shop, "clear_excludes": "on", "dry_run": "on"})
    run_jobs()
    client.post(f"{dry.url}publish/")

    assert [job.status for job in run_jobs()] == ["done"]
    assert Placement.objects.get().chosen.exclude == ()


def test_publishing_an_older_draft_leaves_the_newer_options(explore, shop, client, run_jobs):
    old = explore(shop, dry_run=True, max_facts=1)
    explore(shop, max_facts=2, max_usd=0.25, follow=False)
    client.post(f"{old.get_absolute_url()}publish/")
    assert [job.status for job in run_jobs()] == ["done"]
    chosen = Placement.objects.get().chosen
    assert (chosen.max_facts, chosen.max_usd, chosen.follow) == (2, 0.25, False)


def test_a_draft_does_not_discard_a_later_runs_findings(api, explore, shop, refusal):
    old = explore(shop, dry_run=True)
    paid = explore(shop, runner="api", max_facts=0)
    assert f"Run {paid.pk} came later and has 5 paid findings" in refusal(old)


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_cancelled_runs_findings_are_published_for_free(
    api, explore, shop, refusal, client, run_jobs, published, dry_run
):
    def cancel(step):
        if "Conventions" in step:
            queue.cancel(Exploration.objects.get().job)

    stopped = explore(shop, runner="api", max_facts=0, dry_run=dry_run, on_step=cancel)
    assert stopped.status == "cancelled" and "2 paid findings that its draft lacks" in refusal(stopped)
    calls = len(api.requests)

    free = client.post(f"{stopped.get_absolute_url()}again/", {"free": "on"})
    run_jobs()
    if dry_run:
        client.post(f"{free.url}publish/")
        run_jobs()

    assert sum(page.body.count("A finding about") for page in published().values()) == 2
    assert (len(api.requests), Placement.objects.get().chosen.max_usd) == (calls, 2)


def test_a_batch_publishes_the_drafts_that_undo_nothing(explore, shop, client, run_jobs, bank, tmp_path):
    other = Repo(tmp_path / "other", SHOP)
    batch = client.post("/explore/", {"repo": [shop, other], "bank": bank, "max_facts": 0, "dry_run": "on"}).url
    run_jobs()
    shop.commit(TAX)
    explore(shop, max_facts=0)
    assert all(words in client.get(batch).text for words in ("Publish 1 draft", "would put them back"))

    client.post(f"{batch}publish/")

    assert [job.exploration.name for job in run_jobs()] == ["other"]
    assert client.post(f"{batch}publish/").status_code == 409


def test_people_stay_off_once_they_are_switched_off(shop, client, run_jobs, published, refusal, explore, bank):
    shop.commit({"CODEOWNERS": "* @acme/billing\n"})
    old = explore(shop, dry_run=True)
    explore(shop, max_facts=0)
    assert "@acme/billing" in published()["Reference/Where to change things"].body

    for given in ({"people": "false"}, {}):
        client.post("/explore/", {"repo": shop, "bank": bank, **given})
        assert [job.status for job in run_jobs()] == ["done"]
        assert not any("@acme/billing" in page.body for page in published().values())
    assert "no longer name people" in refusal(old)
