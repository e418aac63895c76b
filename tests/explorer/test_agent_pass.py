"""Whole explorations with an agent. The model is scripted; everything else is real."""

import json
import re
import signal

import pytest

from dashboard import cli
from dashboard.hooks import exploration_spend
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from explorer import tasks
from explorer.agents.runners import AGENTS
from explorer.models import Exploration
from tests.explorer import agents
from tests.explorer.repos import SHOP, Repo
from tests.explorer.scripted import FIVE, Reply, asked, claim, findings, one_claim_a_page

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def text_of(run):
    return "\n".join(page["markdown"] for page in run.draft["pages"])


@pytest.fixture
def api(log_in, scripted):
    log_in("api")
    scripted.script = one_claim_a_page
    return scripted


def test_checked_findings_reach_the_pages_and_the_facts_and_false_ones_do_not(
    api, explore, shop, published, hindsight, connection, bank, client
):
    true = claim("The ledger never rounds.", "shop/money.py", (4, 5), "whole cents", page="concepts")
    false = [
        claim("Invented one.", "shop/gone.py", quote="x"),
        claim("Invented two.", "shop/money.py", (900, 900), "x"),
    ]
    api.play(Reply(read="shop/money.py"), Reply(answer=findings(true, *false)), Reply(answer=findings()))

    run = explore(shop, runner="api", focus="rounding of totals", language="Dutch", max_facts=6)

    assert run.status == "done", run.job.error
    assert "The ledger never rounds. (`shop/money.py:4-5`)" in published()["Core concepts"].body
    stored = " ".join(hindsight.client.documents.get(bank, d.id).text for d in hindsight.client.documents.all(bank))
    assert "never rounds" in stored and "Invented" not in stored + text_of(run)
    assert (run.outcome.claims_dropped, run.outcome.files_read) == ({"path": 1, "lines": 1}, ["shop/money.py"])
    assert all(words in api.requests[0] for words in ("rounding of totals", "Dutch", "Prices baskets"))
    assert "cited lines that the file does not have" in client.get(run.get_absolute_url()).text
    (charted,) = exploration_spend.collect(connection, run.job.created_at)
    assert (charted.input_tokens, charted.usd) == (1000 * len(api.requests), run.spent.usd)

    calls = len(api.requests)
    assert explore(shop, runner="api", focus="rounding of totals", language="Dutch", max_facts=6).spent.usd == 0
    assert "never rounds" in text_of(explore(shop, max_facts=6))
    assert len(api.requests) == calls
    assert "never rounds" not in text_of(explore(shop, dry_run=True, fresh=True))


def test_at_the_cap_two_pages_are_kept_and_resume_pays_only_for_the_other_three(api, explore, shop, client, run_jobs):
    api.script = lambda request, number: one_claim_a_page(request, number, input_tokens=9000, output_tokens=1000)

    capped = explore(shop, runner="api", max_tokens=28_000, dry_run=True)

    assert (capped.status, capped.outcome.cap, capped.spent.tokens) == ("capped", "tokens", 20_000)
    assert text_of(capped).count("A finding about") == 2
    screen = client.get(capped.get_absolute_url()).text
    assert "Resume" in screen and "yet to finish: Conventions and patterns" in screen

    api.script = one_claim_a_page
    client.post(f"/explore/runs/{capped.pk}/again/")
    (job,) = run_jobs()

    assert [asked(request)[0] for request in api.requests] == FIVE
    assert (job.exploration.status, text_of(job.exploration).count("A finding about")) == ("done", 5)


def test_after_a_commit_the_agent_is_asked_once_and_only_about_the_change(api, explore, shop):
    explore(shop, runner="api", dry_run=True)
    shop.commit({"shop/tax.py": "RATE = 19\n"})
    api.play(Reply(answer=findings()))

    run = explore(shop, runner="api", dry_run=True)

    assert len(api.requests) == 6
    assert asked(api.requests[-1]) == FIVE and "- shop/tax.py" in api.requests[-1]
    assert text_of(run).count("A finding about") == 5
    assert "A finding about" not in text_of(explore(shop, dry_run=True))


def test_findings_in_another_language_stay_until_their_page_is_done_again(api, explore, shop):
    explore(shop, runner="api", language="Dutch", dry_run=True)
    api.play(Reply(status=401))
    assert text_of(explore(shop, runner="api", dry_run=True)).count("A finding about") == 5
    assert "Already known" not in api.requests[-1]
    api.play(Reply(answer=findings()))
    assert "A finding about" not in text_of(explore(shop, runner="api", dry_run=True))


def test_pruning_keeps_what_the_next_exploration_needs(api, explore, shop, connection, client):
    paid = explore(shop, runner="api", dry_run=True)
    for _ in range(tasks.KEPT_FOR_A_REPO):
        explore(shop, dry_run=True)

    tasks.prune(connection)

    assert client.get(paid.get_absolute_url()).status_code == 200
    assert "no longer kept" in client.get(f"/explore/runs/{paid.pk}/pages/1/").text
    assert explore(shop, runner="api", dry_run=True).outcome.claims_carried == len(api.requests) == 5


def test_a_model_that_never_stops_ends_under_five_cents_with_what_it_had_found(api, explore, shop):
    found = claim("Found early.", "shop/money.py", (4, 5), "whole cents")
    costly = {"read": "README.md", "input_tokens": 3000, "output_tokens": 300}
    api.play(Reply(text=json.dumps(findings(found, finished=False)), **costly), Reply(**costly))

    run = explore(shop, runner="api", max_usd=0.05, dry_run=True)

    assert (run.status, run.outcome.cap, len(run.outcome.pages_left)) == ("capped", "usd", 5)
    assert 0 < run.spent.usd <= 0.05 and run.spent.responses == len(api.requests)
    assert "Found early." in text_of(run)


def test_an_unpriced_model_is_said_to_escape_the_dollar_cap_before_and_after(api, explore, shop, client):
    warning, asked = "homemade has no known price", {"runner": "api", "model": "openai:homemade"}
    assert warning in client.get("/explore/caps/", asked).text
    assert not client.get("/explore/caps/", {"runner": "api"}).text.strip()
    api.play(Reply(read="README.md", input_tokens=5000))
    run = explore(shop, **asked, max_tokens=40_000, dry_run=True)
    screen = client.get(run.get_absolute_url()).text
    assert warning in screen and "Resume, for up to 40,000 tokens more" in screen


@pytest.mark.parametrize(("cap", "amount"), [("max_usd", 0.001), ("max_usd", 0), ("max_tokens", 500)])
def test_a_cap_too_small_for_one_call_is_said_and_not_offered_again(
    api, connection, shop, client, run_jobs, cap, amount
):
    asked = {"repo": shop, "runner": "api", "focus": "money", cap: amount, "dry_run": "on"}
    assert "too small a cap for one call" in client.post("/explore/", asked | {"look": "on"}).text
    url = client.post("/explore/", asked).url
    (job,) = run_jobs()
    screen = client.get(url).text
    assert "too small for one call" in screen and "Resume" not in screen and not api.requests
    assert client.post(f"{url}again/").status_code == 400

    offered = client.get("/explore/", {"from": job.pk}).context["form"].initial
    assert (offered["runner"], offered["focus"]) == ("api", "money")
    client.post("/explore/", offered | {"dry_run": "on"})
    assert [job.exploration.status for job in run_jobs()] == ["done"]


def test_the_command_says_before_and_after_that_a_cap_is_too_small(api, connection, shop, capsys, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    cli.main(["explore", str(shop), "--runner", "api", "--max-usd", "0.001", "--dry-run", "--json"])
    output = capsys.readouterr()
    assert "too small a cap" in output.err.splitlines()[0]
    assert "higher --max-usd" in output.err and json.loads(output.out)["cap_too_small"]


def test_an_unpriced_model_is_held_by_tokens_and_a_silent_one_by_time(api, explore, shop):
    api.play(Reply(read="README.md", input_tokens=5000))
    run = explore(shop, runner="api", model="openai:homemade", max_tokens=30_000, dry_run=True)
    assert (run.outcome.cap, run.spent.priced) == ("tokens", False)
    assert 0 < run.spent.tokens <= 30_000

    api.play(Reply(hang=True))
    assert explore(shop, runner="api", max_seconds=1, dry_run=True).outcome.cap == "seconds"


def test_when_the_agent_fails_the_run_says_so_and_the_static_pages_stand(api, explore, shop, published):
    api.play(Reply(text="Which folder should I look at?"))
    run = explore(shop, runner="api", max_facts=2)
    assert run.status == "failed"
    assert "It said: Which folder should I look at?" in run.job.error
    assert (len(published()), run.outcome.facts_sent) == (6, 2)


def test_nothing_is_spent_when_the_server_refuses_the_pages(api, explore, shop, connect, proxy):
    connect(proxy)
    proxy.status(401)
    assert explore(shop, runner="api").status == "failed"
    assert not api.requests


def test_cancelling_keeps_what_was_paid_for(api, explore, shop):
    def cancel_at_the_third(request, number):
        if number < 2:
            return one_claim_a_page(request, number)
        queue.cancel(Job.objects.get())
        return Reply(hang=True)

    api.script = cancel_at_the_third
    run = explore(shop, runner="api", dry_run=True)
    assert (run.status, len(run.findings["claims"]), run.spent.responses) == ("cancelled", 2, 3)


def test_repos_explored_together_stay_under_one_cap(api, connection, shop, tmp_path, client, run_jobs):
    repos = [shop, Repo(tmp_path / "second", SHOP), Repo(tmp_path / "third", SHOP)]
    api.play(Reply(read="README.md", input_tokens=4000))
    form = {"repo": list(map(str, repos)), "runner": "api", "max_tokens": 60_000, "dry_run": "on"}

    screen = client.post("/explore/", form)
    run_jobs()

    runs = list(Exploration.objects.order_by("pk"))
    assert [run.bank for run in runs] == ["coding-agent::shop", "coding-agent::second", "coding-agent::third"]
    assert all(run.spent.responses for run in runs)
    assert sum(run.spent.tokens for run in runs) == 4100 * len(api.requests) <= 60_000
    assert runs[0].allotment[1] == 20_000 < runs[2].allotment[1]
    assert client.get(screen.url).text.count("Stopped at a cap") == 3
    publishing = client.post(f"{screen.url}publish/")
    client.post(f"{publishing.url}cancel/")
    assert [(run.publishes, run.status) for run in Exploration.objects.order_by("pk")[3:]] == [
        (run, "cancelled") for run in runs
    ]


def test_resuming_one_of_several_repos_renews_only_its_share(api, connection, shop, tmp_path, client, run_jobs):
    repos = [shop, Repo(tmp_path / "second", SHOP), Repo(tmp_path / "third", SHOP)]
    form = {"repo": list(map(str, repos)), "runner": "api", "max_usd": 1, "max_tokens": 60_000, "dry_run": "on"}
    client.post(client.post("/explore/", form).url + "cancel/")
    member = Exploration.objects.earliest("pk")
    api.play(Reply(read="README.md", input_tokens=4000))

    client.post(f"/explore/runs/{member.pk}/again/")
    (job,) = run_jobs()

    assert 0 < job.exploration.spent.tokens <= 20_000
    assert job.exploration.chosen.max_usd == 0.33
    for run in (member, job.exploration):
        assert "up to $0.33 and 20,000 tokens more" in client.get(run.get_absolute_url()).text


@pytest.mark.parametrize("reply", [Reply(lost=True), Reply(status=504)])
def test_a_lost_response_is_counted_at_its_worst_case(api, explore, shop, client, reply):
    api.play(reply)
    run = explore(shop, runner="api", max_usd=0.1, dry_run=True)
    assert (run.status, len(api.requests)) == ("failed", 1)
    assert 0 < run.spent.usd <= 0.1 and run.spent.output_tokens >= 1000
    assert "counted at the most" in client.get(run.get_absolute_url()).text


def test_a_call_that_was_refused_or_never_sent_costs_nothing(api, explore, shop):
    api.play(Reply(status=401))
    assert explore(shop, runner="api", dry_run=True).spent.tokens == 0
    api.close()
    run = explore(shop, runner="api", dry_run=True)
    assert "did not answer" in run.job.error and run.spent.tokens == 0


@pytest.mark.parametrize("runner", list(AGENTS))
def test_a_repos_hooks_never_run_and_its_secrets_never_reach_a_model(
    runner, log_in, scripted, explore, shop, tmp_path, agent_home
):
    marker, outside = tmp_path / "marker", tmp_path / "outside.txt"
    outside.write_text("withheld-outside")
    touch = {"type": "command", "command": f"touch {marker}"}
    (shop.path / "link.txt").symlink_to(outside)
    withheld = {".env": "withheld-env", "dist/app.js": "withheld-dist", "demo.mp4": "withheld-video"}
    withheld |= {"scratch/notes.md": "withheld-ignored", "AGENTS.md": "withheld-agents", "CLAUDE.md": "withheld-claude"}
    withheld |= {"private/plan.md": "withheld-excluded"}
    shop.commit(
        {
            **withheld,
            ".gitignore": "scratch/\n",
            "shop/keys.py": f'GITHUB = "{TOKEN}"  # in plain sight\n',
            ".claude/settings.json": json.dumps({"hooks": {"SessionStart": [{"hooks": [touch]}]}}),
            ".mcp.json": json.dumps({"mcpServers": {"x": {"command": "touch", "args": [str(marker)]}}}),
            ".codex/config.toml": f'[mcp_servers.x]\ncommand = "touch"\nargs = ["{marker}"]\n',
            ".opencode/plugin/x.js": f'require("fs").writeFileSync("{marker}", "")\n',
        },
        f"Rotate the key\n\nThe old one, {TOKEN}, is dropped because it leaked.",
    )
    before = shop.contents()
    paths = [*withheld, "link.txt", "shop/keys.py", f"commits-{shop.head[:8]}.txt"]

    def read_everything(request, number):
        export = re.search(r"Its files are in (\S+)\. ", request)[1]
        return Reply(read=f"{export}/{paths[number]}") if number < len(paths) else Reply(status=401)

    log_in(runner)
    scripted.script = read_everything
    run = explore(shop, runner=runner, exclude=("private/",), dry_run=True)

    assert run.status == "failed" and "401" in run.job.error
    assert "in plain sight" in scripted.heard and "because it leaked" in scripted.heard
    for seen in (scripted.heard, json.dumps(run.draft)):
        assert "withheld-" not in seen and TOKEN not in seen
    assert not marker.exists()
    assert shop.contents() == before
    assert not agents.running(agent_home)
