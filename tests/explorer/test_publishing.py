"""What an exploration leaves in a real bank, the first time and after."""

import pytest

from dashboard import hooks
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveDocument, ArchivePage
from explorer.models import Placement
from pages.editing import writing
from pages.standard_pages import STANDARD_PAGES
from tests.explorer.following import NEW_TYPE, edit
from tests.explorer.repos import Repo

NAMES = [*(topic.name for topic in STANDARD_PAGES), "File guides/File guide"]


def outcomes(run):
    return {page["name"]: page["outcome"] for page in run.outcome.pages.values()}


def top_pages(server, bank):
    return [node for node in server.client.knowledge.tree(bank) if node.kind == "page" and not node.parent_id]


def writes(proxy):
    return [request for request in proxy.seen() if request.method != "GET" and "_dashboard-probe" not in request.path]


def test_the_pages_and_their_facts_reach_the_bank_and_a_second_run_writes_nothing(
    explore, shop, published, connect, proxy, hindsight, bank
):
    connect(proxy)
    before = shop.contents()

    run = explore(shop)

    assert run.status == "done", run.job.error
    assert sorted(published()) == sorted(NAMES)
    assert "Keeps every amount in whole cents" in published()["Core concepts"].body
    assert {node.name: node.tags for node in top_pages(hindsight, bank)} == {t.name: (t.tag,) for t in STANDARD_PAGES}
    recalled = hindsight.api("POST", bank, "/memories/recall", json={"query": "why are amounts in cents"})["results"]
    assert any("Floats lost a cent" in fact["text"] for fact in recalled)
    assert shop.contents() == before
    assert not any(node.is_stale for node in hindsight.client.knowledge.tree(bank))
    pages_import, facts_import = writes(proxy)
    assert b"knowledge_pages.json" in pages_import.body and b"documents/" not in pages_import.body
    assert b"documents/" in facts_import.body

    again = explore(shop)

    assert set(outcomes(again).values()) == {"unchanged"}
    assert len(writes(proxy)) == 2


def test_a_new_commit_updates_our_pages_and_sends_only_what_differs(explore, shop, published, hindsight, bank):
    first, before = explore(shop), published()
    shop.commit(NEW_TYPE)

    run = explore(shop)

    after = published()
    assert outcomes(run)["Core concepts"] == "updated"
    assert "TaxRate" in after["Core concepts"].body
    assert {name: page.id for name, page in after.items()} == {name: page.id for name, page in before.items()}
    assert 0 < run.outcome.facts_sent < run.outcome.facts_chosen
    documents = list(hindsight.client.documents.all(bank))
    assert sum(document.fact_count for document in documents) == run.outcome.facts_chosen
    markers = {document.id for document in documents if document.id.startswith("survey-baseline:")}
    assert markers == {f"survey-baseline:{shop.head}"} != {f"survey-baseline:{first.commit}"}


def test_an_edited_page_is_left_alone_and_the_newer_text_is_offered(explore, shop, published, connection, bank, client):
    explore(shop, max_facts=0)
    page = published()["Core concepts"]
    edit(connection, bank, page, "Ask the billing team.")
    assert outcomes(explore(shop, max_facts=0))["Core concepts"] == "kept"
    shop.commit(NEW_TYPE)

    assert outcomes(explore(shop, max_facts=0))["Core concepts"] == "conflict"

    assert published()["Core concepts"].body == "Ask the billing team."
    offer = f"/banks/{bank}/pages/{page.id}/offer/"
    assert offer in client.get(f"/banks/{bank}/pages/{page.id}/").text
    assert offer in [each.url for each in hooks.attention.collect(connection)]
    screen = client.get(offer)
    assert "TaxRate" in screen.text and "<del>" in screen.text
    client.post(offer, {"action": "replace", "seen": "an older comparison"})
    assert published()["Core concepts"].body == "Ask the billing team."

    client.post(offer, {"action": "replace", "seen": screen.context["seen"]})

    assert "TaxRate" in published()["Core concepts"].body
    assert outcomes(explore(shop, max_facts=0))["Core concepts"] == "unchanged"


def test_pages_that_were_there_first_are_filled_if_empty_and_otherwise_kept(
    explore, shop, published, hindsight, bank, client
):
    there = [
        ArchivePage(new_id("kp"), new_id("mm"), "component MAP", "What is there?", "Written by hand."),
        ArchivePage(new_id("kp"), new_id("mm"), "Core concepts", "Which ideas?", ""),
    ]
    hindsight.client.archive.write(bank, pages=there)

    run = explore(shop, max_facts=0)

    pages = published()
    assert len(pages) == len(NAMES)
    assert (outcomes(run)["component MAP"], pages["component MAP"].body) == ("conflict", "Written by hand.")
    assert (pages["Core concepts"].id, pages["Core concepts"].question) == (there[1].id, "Which ideas?")
    assert "Ledger" in pages["Core concepts"].body

    offer = f"/banks/{bank}/pages/{there[0].id}/offer/"
    client.post(offer, {"action": "keep", "seen": client.get(offer).context["seen"]})
    assert outcomes(explore(shop, max_facts=0))["component MAP"] == "kept"


def test_a_renamed_page_and_a_moved_repo_make_no_duplicates(explore, shop, published, hindsight, bank):
    explore(shop, max_facts=0)
    hindsight.client.knowledge.rename(bank, published()["Core concepts"].id, "Glossary")
    shop.path = shop.path.rename(shop.path.with_name("store"))
    shop.commit(NEW_TYPE)

    explore(shop, max_facts=0)

    assert len(published()) == len(NAMES)
    assert "TaxRate" in published()["Glossary"].body


def test_a_lost_database_makes_no_duplicates(explore, shop, published):
    explore(shop, max_facts=3)
    Placement.objects.all().delete()
    run = explore(shop, max_facts=3)
    assert set(outcomes(run).values()) == {"unchanged"}
    assert (len(published()), run.outcome.facts_sent) == (len(NAMES), 0)


def test_two_repos_of_one_name_share_a_bank_without_harming_each_other(
    explore, shop, published, tmp_path, hindsight, bank
):
    other = Repo(tmp_path / "elsewhere" / "shop", {"README.md": "# Other\n\nAnother shop sells hats to sailors.\n"})
    first, before = explore(shop, max_facts=4), published()

    second = explore(other, max_facts=4)

    after = published()
    assert {name: after[name] for name in NAMES} == before
    assert "hats" in after["shop (2)/Component map"].body
    facts = sum(document.fact_count for document in hindsight.client.documents.all(bank))
    assert facts == first.outcome.facts_sent + second.outcome.facts_sent


def test_the_plugin_finds_a_finished_survey_and_nothing_to_skip_or_delete(explore, shop, hindsight, bank):
    theirs = ArchiveDocument("repository-core-concepts", "The plugin's own.", tags=["source:upload", "harness:codex"])
    hindsight.client.archive.write(bank, documents=[theirs])

    explore(shop, max_facts=3)

    def listed(tag, match="all_strict"):
        return {document.id for document in hindsight.client.documents.all(bank, tags=[tag], tags_match=match)}

    assert listed("source:survey-baseline") == listed("survey-state:done") == {f"survey-baseline:{shop.head}"}
    assert len(listed("source:upload")) == 4
    assert hindsight.client.documents.get(bank, theirs.id).text == theirs.text
    # The plugin's loose queries, whose results it takes for its own git log or deletes.
    assert not listed("source:git", "all") | listed("source:git-log", "all")


@pytest.mark.parametrize("after", [False, True], ids=["refused", "answer lost"])
def test_a_second_run_that_fails_halfway_loses_no_page_and_can_be_repeated(
    explore, shop, published, connect, proxy, after
):
    connection = connect(proxy)
    explore(shop, max_facts=0)
    shop.commit(NEW_TYPE)
    proxy.status(500, path="transfer/import", after=after)

    failed = explore(shop, max_facts=0)

    assert (failed.status, bool(failed.job.error)) == ("failed", True)
    assert all(published()[name].body for name in NAMES)
    proxy.heal()
    assert "conflict" not in outcomes(explore(shop, max_facts=0)).values()
    writing.recover(connection)
    assert sorted(published()) == sorted(NAMES)
    assert "TaxRate" in published()["Core concepts"].body


def test_a_dry_run_is_reviewed_then_published_without_the_repo(
    explore, shop, published, hindsight, bank, client, run_jobs
):
    dry = explore(shop, dry_run=True, max_facts=3)
    assert not hindsight.client.banks.exists(bank)
    assert "up to 3 facts" in client.get(dry.get_absolute_url()).text
    assert "Ledger" in client.get(f"/explore/runs/{dry.pk}/pages/2/").text
    shop.path.rename(shop.path.with_name("gone"))

    client.post(f"/explore/runs/{dry.pk}/publish/")

    assert [job.status for job in run_jobs()] == ["done"]
    assert "Ledger" in published()["Core concepts"].body
    assert sum(document.fact_count for document in hindsight.client.documents.all(bank)) == 3


def test_a_sub_page_goes_with_its_component_unless_someone_wrote_on_it(explore, tmp_path, published, connection, bank):
    def package(name):
        manifest = {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n'}
        return manifest | {f"{name}/{name}/part{n}.py": f'class Part{n}:\n    """A part."""\n' for n in range(80)}

    repo = Repo(tmp_path / "large", package("api") | package("billing") | package("mail") | package("search"))
    explore(repo, max_facts=0)

    def about(word):
        return [page for path, page in published().items() if "/" in path and word in path]

    assert f"[[page:{about('mail')[0].id}]]" in published()["Component map"].body
    edit(connection, bank, about("billing")[0], "Still worth knowing.")
    repo.commit(dict.fromkeys(package("billing") | package("mail")))

    explore(repo, max_facts=0)

    assert about("api") and not about("mail")
    assert [page.body for page in about("billing")] == ["Still worth knowing."]


def test_a_server_with_a_model_refreshes_the_pages_from_the_facts_but_not_at_once(
    explore, shop, connect, hindsight_llm, bank
):
    connect(hindsight_llm)
    client = hindsight_llm.client
    explore(shop, max_facts=6)
    hindsight_llm.settle(bank)

    pages = top_pages(hindsight_llm, bank)
    assert all(node.trigger["refresh_after_consolidation"] for node in pages)
    assert not any(client.models.history(bank, node.model_id) for node in pages)
    for node in pages:
        client.operations.complete(bank, client.models.refresh(bank, node.model_id))
    assert any(client.models.get(bank, node.model_id).citations for node in pages)
    assert not {"updated", "conflict", "created"} & set(outcomes(explore(shop, max_facts=6)).values())


def test_a_survey_that_ran_out_of_time_does_not_replace_a_whole_one(explore, shop, published, client):
    explore(shop, max_facts=0)
    before = published()
    shop.commit({"shop/late.py": "class Late:\n    pass\n", "shop/money.py": "class Changed:\n    pass\n"})

    hurried = explore(shop, max_seconds=0)

    assert (hurried.status, published()) == ("capped", before)
    assert f"/explore/runs/{hurried.pk}/publish/" in client.get(hurried.get_absolute_url()).text
