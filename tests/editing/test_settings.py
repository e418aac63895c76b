import json

import pytest

from dashboard.mirror import tree_cache
from pages.editing.models import Revision
from pages.seeding.formats.template import default_question
from tests.editing.wiki import BY_HAND, said, typed

OBSERVATIONS = BY_HAND | {"fact_types": ["observation"]}
BUILT = {"body": "Port 8080.", "evidence": {"text": "Port 8080."}}


def patches(proxy):
    return [request.json() for request in proxy.seen(method="PATCH")]


def test_a_tag_that_no_memory_has_is_warned_of_before_saving(faulty, proxy):
    faulty.facts("Deploys run on Fridays.", "Rollbacks take a minute.")
    page = faulty.add()
    form = faulty.get("settings", page.id)
    assert "2 memories match" in said(form)

    warned = faulty.submit(form, "Save", tags="type:runbook")

    assert "Not saved yet" in said(warned) and "no memory has the tag “type:runbook”" in said(warned)
    assert patches(proxy) == []
    faulty.submit(warned, "Save anyway")
    assert patches(proxy) == [{"tags": ["type:runbook"]}]


def test_a_new_page_with_such_a_tag_is_warned_of_too(living, model):
    living.add()
    living.retain("Deploys run on Fridays.")
    fields = {"name": "Deploys", "question": f"When are deploys? {model.marker}"}

    warned = living.submit(living.get("new_page"), "Have Hindsight write it", tags="type:runbook", **fields)
    assert "No memory matches" in said(warned) and living.paths() == ["Ports"]
    progress = living.submit(warned, "Create anyway", tags="")
    living.settle()

    assert "Deploys run on Fridays" in said(living.web.get(progress.request["PATH_INFO"]))


@pytest.mark.parametrize(
    ("match", "count"), [("all_strict", 1), ("all", 2), ("any_strict", 2), ("any", 3), ("exact", 1)]
)
def test_the_count_follows_the_tag_rule(wiki, match, count):
    for tags in (["a", "b"], ["a"], ["c"], []):
        wiki.facts("A fact.", tags=tags)
    assert f" {count} memor" in said(wiki.post("scope", tags="a, b", match=match, types=["world"]))


def test_a_count_that_fails_is_not_shown_as_zero(faulty, proxy):
    faulty.add()
    proxy.status(500, path="memories/list")
    text = said(faulty.post("scope", tags="a"))
    assert "could not be counted" in text and "No memory" not in text


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        ({}, []),
        ({"question": "Line one\r\nLine two", "tags": 'type:runbook,"a, b",'}, []),
        ({"size": "2048"}, [{"max_tokens": 2048}]),
        ({"mode": "full"}, [{"trigger": {"mode": "full"}}]),
        (
            {"when": "schedule", "cron": "0  3 * * *"},
            [{"trigger": {"refresh_after_consolidation": False, "refresh_cron": "0 3 * * *"}}],
        ),
        ({"when": "memories"}, [{"trigger": {"refresh_after_consolidation": True, "refresh_cron": None}}]),
        ({"question": "Other?"}, [{"source_query": "Other?"}]),
    ],
)
def test_only_what_changed_is_sent(faulty, proxy, change, sent):
    page = faulty.add(**BUILT, question="Line one\nLine two", tags=["a, b", "type:runbook"], max_tokens=100_000)
    response = faulty.submit(faulty.get("settings", page.id), "Save", **change)
    assert (response.status_code, patches(proxy)) == (200, sent)
    assert faulty.text(page) == page.body


def test_a_setting_that_someone_else_changed_meanwhile_is_left_alone(wiki):
    page = wiki.add()
    form = wiki.get("settings", page.id)
    wiki.api.models.update(wiki.bank, page.model_id, tags=["theirs"])
    wiki.submit(form, "Save", size="512")
    assert (wiki.model(page).tags, wiki.model(page).max_tokens) == (("theirs",), 512)


def test_a_setting_that_both_changed_is_refused_once(wiki):
    page = wiki.add()
    form = wiki.get("settings", page.id)
    wiki.api.models.update(wiki.bank, page.model_id, max_tokens=1024)
    refused = wiki.submit(form, "Save", size="512")
    assert "Someone changed this to “1024”" in said(refused) and wiki.model(page).max_tokens == 1024
    wiki.submit(refused, "Save")
    assert wiki.model(page).max_tokens == 512


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": "-5"}, "from 256 to 8,192"),
        ({"when": "schedule", "cron": "nightly"}, "five fields"),
        ({"when": "schedule"}, "Give a schedule"),
        ({"types": None}, "at least one kind"),
        ({"question": " "}, "required"),
    ],
)
def test_a_bad_setting_is_named_and_the_rest_is_kept(faulty, proxy, change, cause):
    response = faulty.submit(faulty.get("settings", faulty.add().id), "Save", tags="typed", **change)
    assert (response.status_code, typed(response, "tags"), patches(proxy)) == (400, "typed", [])
    assert cause in said(response)


def test_the_form_survives_a_server_that_goes_down(faulty, proxy):
    form = faulty.get("settings", faulty.add().id)
    proxy.down()
    response = faulty.submit(form, "Save", question="Typed?")
    assert "Nothing answers" in said(response) and typed(response, "question") == "Typed?"


def test_a_question_that_the_plugin_puts_back_is_warned_of_and_shown(wiki):
    page = wiki.add("Component map", question="The plugin's question?", **BUILT)
    form = wiki.get("settings", page.id)
    assert "puts back its own question" in said(form)
    assert "puts back" not in said(wiki.get("settings", wiki.add("Other").id))
    assert "put back" not in said(wiki.submit(form, "Save", question="Mine?"))

    wiki.api.models.update(wiki.bank, page.model_id, question=page.question)
    tree_cache.get(wiki.connection, wiki.bank, max_age=0)

    reader = wiki.get("pages:page", page.id)
    assert "The old question was put back" in said(reader) and "“Mine?”" in said(reader)
    assert "put back" not in said(wiki.submit(reader, "Dismiss"))


def test_a_new_question_rebuilds_the_page_once_and_keeps_the_old_text(living, llm_proxy, model):
    page = living.add(body="Written by hand.")
    living.retain("Deploys run on Fridays.")

    warned = living.submit(
        living.get("settings", page.id), "Save", question=f"When do deploys run? {model.marker}", rebuild="on"
    )
    living.submit(warned, "Save anyway")
    living.settle()

    assert "Fridays" in living.text(page) and not llm_proxy.seen("/refresh$", "POST")
    assert "by hand" in said(living.get("history", page.id))


def test_a_new_question_for_a_page_that_a_person_wrote_is_warned_of_first(living, llm_proxy, model):
    page = living.add()
    living.retain("Deploys run on Fridays.")
    living.submit(living.get("edit", page.id), "Save", text="By hand.", correct=None)

    warned = living.submit(living.get("settings", page.id), "Save", question=f"When are deploys? {model.marker}")
    assert "replaces the text that people wrote" in said(warned) and patches(llm_proxy) == []
    living.submit(living.get("edit", page.id), "Save", text="By hand, and newer.", correct=None)
    warned = living.submit(warned, "Save anyway")
    assert "replaces the text that people wrote" in said(warned) and patches(llm_proxy) == []

    living.submit(warned, "Save anyway")
    living.settle()
    assert "Fridays" in living.text(page) and "and newer" in said(living.get("history", page.id))


@pytest.mark.parametrize("history", ["built", "refreshed", "restored", "edited", "edited and refreshed"])
def test_a_new_question_is_warned_of_unless_the_server_shows_that_it_wrote_the_text(living, model, history):
    page = living.add(body="", question=f"When are deploys? {model.marker}")

    def refresh(fact):
        living.retain(fact)
        living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, page.model_id))

    refresh("Deploys run on Fridays.")
    if "edited" in history:
        living.submit(living.get("edit", page.id), "Save", text=f"{living.text(page)}\n\nAsk first.", correct=None)
    if "refreshed" in history:
        refresh("Deploys take an hour.")
    if history == "restored":
        living.post("delete", page.id, agreed=1)
        living.submit(living.get("trash"), "Restore")
    Revision.objects.all().delete()  # As in another dashboard's database.

    answer = living.submit(living.get("settings", page.id), "Save", question=f"Who deploys? {model.marker}")
    living.settle()

    assert ("Not saved yet" in said(answer)) == ("edited" in history)


@pytest.mark.parametrize("stored", [None, "Notes", default_question("Notes")])
def test_a_page_without_a_question_is_never_stale_or_refreshed_and_shows_none(living, stored):
    if stored:
        living.add("Notes", "", question=stored)
    else:
        living.add("Other")
        living.submit(living.get("new_page"), "Create page", name="Notes")
    page = living.node("Notes")
    living.submit(living.get("edit", page.id), "Save", text="By hand.")
    living.settle()
    assert living.model(page).is_stale

    for name in ("Notes", "Renamed"):
        living.submit(living.get("move", page.id), "name", name=name)
        reader = living.get("pages:page", page.id).text.partition("<article>")[2]
        assert "Current" in reader and not any(each in reader for each in ("Stale", "Refresh now"))
        assert typed(living.get("settings", page.id), "question") == ""
    assert "Notes" not in said(living.get("pages:bank"))

    for action in ("refresh", "preview"):
        assert "has no question" in said(living.post(action, page.id))
    for change in ({"rebuild": "on"}, {"when": "memories"}):
        assert "needs a question" in said(living.submit(living.get("settings", page.id), "Save", **change))
    assert "people wrote" in said(living.submit(living.get("settings", page.id), "Save", question="What now?"))
    living.settle()
    assert living.text(page) == "By hand."


def test_a_page_without_a_question_is_unchanged_by_importing_its_own_export(wiki, hindsight, program, tmp_path):
    wiki.add("Notes", question="")
    program.use(hindsight).run("export", wiki.bank, str(tmp_path / "out"))
    report = json.loads(program.run("import", wiki.bank, str(tmp_path / "out"), "--json").stdout)
    assert (report["created"], report["conflicts"], len(report["unchanged"])) == ([], [], 1)


def test_an_empty_page_over_20_facts_and_no_observations_offers_to_widen_its_types(living, model):
    page = living.add(body="", trigger=OBSERVATIONS, question=f"Which service has an owner? {model.marker}")
    living.api.banks.update_config(living.bank, {"enable_observations": False})
    living.facts(*(f"Service {number} has an owner." for number in range(20)))

    assert "Find out why" in said(living.get("pages:page", page.id))
    for screen in ("sources", "aside"):
        why = living.get(screen, page.id)
        assert "reads only observations, and there are none in the bank" in said(why)
    living.submit(why, "Read every kind of memory\xa0(20)")
    living.settle()

    assert "has an owner" in living.text(page)


def test_an_empty_page_names_its_tags_an_empty_bank_or_a_missing_model(wiki):
    page = wiki.add(body="", tags=["type:runbook"], trigger=OBSERVATIONS)
    assert "The bank has no memories yet" in said(wiki.get("aside", page.id))

    wiki.facts("A fact.", tags=["other"])
    why = wiki.get("aside", page.id)
    assert "no memory has the tag “type:runbook”" in said(why) and "has no language model" in said(why)
    wiki.submit(why, "Remove the tags and read the whole bank, of every kind\xa0(1)")
    assert "1 memory matches" in said(wiki.get("settings", page.id))
