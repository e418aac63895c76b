"""Previewing and applying, on the real server."""

import dataclasses
import io
import zipfile
from pathlib import Path

import pytest

from dashboard.hindsight import errors
from dashboard.problems import Problem
from pages import standard_pages
from pages.editing import writing
from pages.editing.models import Revision
from pages.editing.writing import creating
from pages.seeding import capturing, gallery
from pages.seeding.seeder import SeedOptions
from tests.editing.conftest import faulty  # noqa: F401
from tests.editing.test_journal import NEW, stopped_at

TEMPLATE = {
    "bank": {"reflect_mission": "Know the shop", "entity_labels": [{"key": "ops", "values": [{"value": "deploy"}]}]},
    "directives": [{"name": "Brief", "content": "Be brief"}],
    "mental_models": [{"id": "mood", "name": "Mood", "source_query": "How is it going?"}],
    "pages": [
        {"name": "Start", "question": "Where to start?", "text": "Port 8080. See [[page:deploy]]."},
        {"folder": "Ops", "pages": [{"name": "Deploy", "id": "deploy", "question": "How?", "tags": ["ops:deploy"]}]},
        {"folder": "Empty"},
    ],
}
PATHS = {"Start", "Ops/", "Ops/Deploy", "Empty/"}
PLAIN = {
    "version": "1",
    "bank": {
        "retain_mission": "Keep orders",
        "enable_observations": True,
        "disposition_empathy": 4,
        "recall_max_tokens": None,
    },
    "mental_models": [
        {"id": "a", "name": "Orders", "source_query": "What sells?", "trigger": {"refresh_after_consolidation": True}},
        {"id": "b", "name": "Returns", "source_query": "What comes back?", "max_tokens": 1024, "tags": []},
    ],
    "directives": [{"name": "Polite", "content": "Be polite", "priority": 9}],
}


def names(entries):
    return {f"{entry['kind']}:{entry['name']}" for entry in entries}


def writes(proxy):
    harmless = ("dry_run=true", "_dashboard-probe")
    return [r for r in proxy.requests if r.method != "GET" and not any(word in r.path + r.query for word in harmless)]


def edit(seeding, bank, path, text):
    edits = [writing.Edit(seeding.tree(bank)[path].id, text)]
    writing.replace(seeding.connection, bank, edits, author=writing.Author.PERSON)


def test_a_preview_writes_nothing_and_applying_does_what_it_said(seeding, bank):
    preview = seeding.preview(bank, TEMPLATE)
    assert not seeding.client.banks.exists(bank)
    assert seeding.apply(bank, TEMPLATE) == preview
    tree = seeding.tree(bank)
    assert set(tree) == PATHS
    assert seeding.text(bank, "Start") == f"Port 8080. See [[page:{tree['Ops/Deploy'].id}]]."
    assert tree["Ops/Deploy"].tags == ("ops:deploy",)
    assert seeding.client.banks.config(bank).overrides["reflect_mission"] == "Know the shop"
    assert [model.name for model in seeding.client.models.list(bank, pages=False)] == ["Mood"]
    assert [directive.text for directive in seeding.client.directives.list(bank)] == ["Be brief"]


@pytest.mark.parametrize("slug", gallery.BUILT_IN)
def test_each_built_in_template_applies_and_then_has_nothing_to_add(seeding, bank, slug):
    first, second = seeding.apply(bank, slug), seeding.apply(bank, slug)
    assert (second["created"], second["conflicts"], second["unchanged"]) == ([], [], first["created"])
    groups = seeding.client.banks.config(bank).overrides["entity_labels"]
    labels = {f"{group['key']}:{each['value']}" for group in groups if group["tag"] for each in group["values"]}
    assert {tag for node in seeding.tree(bank).values() for tag in node.tags} == labels


def test_the_coding_repo_template_has_the_explorers_pages(seeding, new_bank):
    seeding.apply(bank := new_bank("coding-agent::shop"), "coding-repo")
    repo = bank.removeprefix("coding-agent::")
    assert {(n.name, n.question, n.tags) for n in seeding.tree(bank).values()} == {
        (topic.name, topic.question(repo), (topic.tag,)) for topic in standard_pages.STANDARD_PAGES
    }


def test_seeding_twice_over_a_changed_mission_and_an_edited_page_writes_nothing(seeding_at, proxy, bank):
    seeding = seeding_at(proxy)
    seeding.apply(bank, TEMPLATE)
    seeding.client.banks.update_config(bank, {"reflect_mission": "Mine"})
    edit(seeding, bank, "Start", "Port 9090.")
    proxy.requests.clear()
    report = seeding.apply(bank, TEMPLATE)
    assert (writes(proxy), report["created"]) == ([], [])
    assert names(report["conflicts"]) == {"setting:reflect_mission", "text:Start"}
    assert report["conflicts"][0]["differences"] == [{"field": "value", "old": "Mine", "new": "Know the shop"}]

    page_id = seeding.tree(bank)["Start"].id
    assert names(seeding.apply(bank, TEMPLATE, ["text:Start"])["overwritten"]) == {"text:Start"}
    assert seeding.client.knowledge.page(bank, page_id).body.startswith("Port 8080.")
    assert seeding.client.banks.config(bank).overrides["reflect_mission"] == "Mine"


def test_every_kind_of_conflict_can_be_overwritten(seeding, bank):
    seeding.apply(bank, TEMPLATE)
    page = {"name": "start", "question": "New?", "tags": ["t"], "max_tokens": 99, "text": "New"}
    changed = {
        "bank": {"reflect_mission": "New", "entity_labels": [{"key": "ops", "values": [{"value": "new"}]}]},
        "directives": [{"name": "Brief", "content": "New", "is_active": False}],
        "mental_models": [{"id": "mood", "name": "New", "source_query": "New?", "max_tokens": 300}],
        "pages": [page | {"trigger": {"refresh_cron": "0 6 * * *"}}],
    }
    assert len(seeding.apply(bank, changed, True)["overwritten"]) == 6
    assert seeding.preview(bank, changed)["conflicts"] == []
    node = seeding.tree(bank)["Start"]
    assert (node.question, node.tags, node.trigger["refresh_cron"]) == ("New?", ("t",), "0 6 * * *")


def test_an_overwrite_token_expires_when_the_value_changes_after_the_preview(seeding, bank):
    seeding.apply(bank, {"bank": {"reflect_mission": "First"}})
    seeder = seeding.seeder({"bank": {"reflect_mission": "Template"}})
    tokens = [change.overwrite_token(bank) for change in seeder.preview(bank, SeedOptions()).changes]
    seeding.client.banks.update_config(bank, {"reflect_mission": "Typed meanwhile"})
    assert names(seeder.apply(bank, SeedOptions(), lambda plan: tokens)["conflicts"]) == {"setting:reflect_mission"}
    assert seeding.client.banks.config(bank).overrides["reflect_mission"] == "Typed meanwhile"


def test_labels_and_strategies_are_added_to_those_of_the_bank(seeding, bank):
    for name in ("mine", "yours"):
        strategy = {name: {"retain_chunk_size": 2000}}
        seeding.apply(bank, {"bank": {"entity_labels": [{"key": name}], "retain_strategies": strategy}})
    overrides = seeding.client.banks.config(bank).overrides
    assert [group["key"] for group in overrides["entity_labels"]] == ["mine", "yours"]
    assert set(overrides["retain_strategies"]) == {"mine", "yours"}


def test_pages_join_folders_that_exist_and_renamed_ones_are_not_made_again(seeding, bank):
    knowledge = seeding.client.knowledge
    knowledge.create_folder(bank, "ops")
    seeding.apply(bank, TEMPLATE)
    tree = seeding.tree(bank)
    assert set(tree) == {"Start", "ops/", "ops/Deploy", "Empty/"}
    knowledge.rename(bank, tree["Start"].id, "Begin")
    knowledge.move(bank, tree["ops/Deploy"].id, None)
    knowledge.delete(bank, tree["Empty/"].id)
    assert names(seeding.apply(bank, TEMPLATE)["created"]) == {"folder:Empty"}
    assert set(seeding.tree(bank)) == {"Begin", "ops/", "Deploy", "Empty/"}


def test_two_projects_share_a_bank(seeding, new_bank):
    bank = new_bank("team")
    for project in ("api", "web"):
        report = seeding.apply(bank, "coding-repo", variables={"project": project}, shared=True)
        assert report["conflicts"] == []
        assert f"tagged project:{project}, and the bank has none yet" in report["notes"][-1]
    tree = seeding.tree(bank)
    assert len(tree) == 12
    for project, other in [("api", "web"), ("web", "api")]:
        node = tree[f"{project}/Component map ({project})"]
        assert set(node.tags) == {"knowledge:component", f"project:{project}"}
        assert node.trigger["tags_match"] == "all_strict"
        assert f"How is {project} divided" in node.question and other not in node.question


def test_hindsights_own_template_gives_what_the_servers_import_gives(seeding_at, hindsight_llm, new_bank):
    seeding, ours, theirs = seeding_at(hindsight_llm), new_bank(), new_bank()
    assert seeding.apply(ours, PLAIN)["builds"] == 2
    seeding.client.banks.import_template(theirs, PLAIN)
    first, second = (seeding.client.banks.export_template(bank) for bank in (ours, theirs))
    for exported in (first, second):
        exported["mental_models"].sort(key=lambda model: model["id"])
    assert first == second
    report = seeding.preview(theirs, second)
    assert (report["created"], report["conflicts"]) == ([], [])


def test_a_plain_templates_models_can_become_pages(seeding, bank):
    seeding.apply(bank, PLAIN, as_pages=True)
    tree = seeding.tree(bank)
    assert {name: node.trigger["refresh_after_consolidation"] for name, node in tree.items()} == {
        "Orders": True,
        "Returns": False,
    }
    assert seeding.client.models.list(bank, pages=False) == []


def builds(server, bank):
    return list(server.client.operations.all(bank, kind="refresh_mental_model"))


def test_the_announced_builds_are_queued_and_read_what_the_bank_already_held(seeding_at, hindsight_llm, model, bank):
    seeding = seeding_at(hindsight_llm)
    hindsight_llm.retain(bank, f"We deploy on Fridays. {model.marker}")
    hindsight_llm.settle(bank)
    model.on(text="Fridays.")
    template = {"pages": [{"name": "Built", "question": f"When? {model.marker}"}, {"name": "Given", "text": "Mine"}]}
    assert seeding.preview(bank, template)["builds"] == 1
    seeding.apply(bank, template)
    seeding.apply(bank, template)
    hindsight_llm.settle(bank)
    assert len(builds(hindsight_llm, bank)) == 1
    assert "Fridays." in seeding.text(bank, "Built")
    assert seeding.text(bank, "Given") == "Mine"
    assert not seeding.tree(bank)["Given"].trigger["refresh_after_consolidation"]


STEPS = ["(?<!/transfer)/import$", "/directives$", "/mental-models$", "/transfer/import$", "/mm-[^/]+/refresh$"]


@pytest.mark.parametrize("after", [False, True], ids=["request lost", "answer lost"])
@pytest.mark.parametrize("step", STEPS)
def test_a_run_that_breaks_at_any_step_is_finished_by_the_next(seeding_at, proxy_for, hindsight_llm, bank, step, after):
    proxy = proxy_for(hindsight_llm)
    seeding = seeding_at(proxy)
    proxy.status(500, path=step, method="POST", after=after, when=lambda request: "dry_run=true" not in request.query)
    with pytest.raises(errors.ServerFault):
        seeding.apply(bank, TEMPLATE)
    proxy.heal()
    seeding.apply(bank, TEMPLATE)
    tree = seeding.tree(bank)
    assert set(tree) == PATHS
    assert len(seeding.client.directives.list(bank)) == 1
    assert len(seeding.client.models.list(bank)) == 3
    assert {operation.model_id for operation in builds(hindsight_llm, bank)} == {"mood", tree["Ops/Deploy"].model_id}
    last = seeding.preview(bank, TEMPLATE)
    assert (last["created"], last["conflicts"], last["builds"]) == ([], [], 0)


def test_a_write_that_the_server_only_claims_is_an_error(seeding_at, proxy, bank):
    proxy.status(200, {"mental_model_id": "mood"}, path="/mental-models$", method="POST")
    with pytest.raises(errors.WriteNotConfirmed, match="model “Mood”"):
        seeding_at(proxy).apply(bank, TEMPLATE)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "bank: {retain_mision: x}",
            "line 2, bank.retain_mision: unknown key “retain_mision”. Did you mean “retain_mission”",
        ),
        ("bank: {disposition_empathy: 9}", "line 2, bank.disposition_empathy: 9 is more than"),
        ("bank: {entity_labels: [{key: k, vales: []}]}", "Did you mean “values”?"),
        ("bank: {retain_extraction_mode: loud}", "line 2, bank.retain_extraction_mode: the extraction mode must be"),
        ("bank: {default_timezone: Mars/Base}", "line 2, bank.default_timezone: Hindsight refused"),
        ("- {name: b, question: q, trigger: {mode: quick}}", "line 2, pages[1].trigger.mode: “quick” is not one of"),
        (
            "- {name: b, question: q, trigger: {refresh_cron: daily}}",
            "line 2, pages[1].trigger.refresh_cron: that is not a schedule",
        ),
        (f"mental_models: [{{id: a, name: {'n' * 300}, source_query: q}}]", "line 2, mental_models[0].name"),
    ],
    ids=lambda text: text[:30],
)
def test_an_invalid_template_creates_nothing_not_even_the_bank(seeding, bank, line, message):
    first = "pages: [{name: a, question: q}" + (f",\n {line[2:]}]" if line.startswith("-") else f"]\n{line}")
    with pytest.raises(Problem) as caught:
        seeding.apply(bank, first)
    assert message in str(caught.value)
    assert not seeding.client.banks.exists(bank)


def test_a_server_without_import_or_the_settings_api_still_gets_the_tree(seeding_at, proxy, bank):
    proxy.rewrite(lambda it: it["features"].update(document_import_api=False, bank_config_api=False), path="^/version")
    seeding = seeding_at(proxy)
    assert "without their starting text" in seeding.apply(bank, TEMPLATE)["notes"][-1]
    assert set(seeding.tree(bank)) == PATHS
    again = seeding.apply(bank, TEMPLATE)
    assert (again["created"], again["conflicts"], proxy.seen("transfer/import|/config")) == ([], [], [])


def test_the_calls_of_a_preview_do_not_grow_with_the_pages(seeding_at, proxy, new_bank):
    seeding, calls = seeding_at(proxy), []
    for size in (2, 30):
        bank, template = new_bank(), {"pages": [{"name": f"p{n}", "text": "t"} for n in range(size)]}
        seeding.apply(bank, template)
        proxy.requests.clear()
        assert len(seeding.preview(bank, template)["unchanged"]) == size
        calls.append(len(proxy.requests))
    assert calls[0] == calls[1] <= 8


def test_a_saved_bank_seeds_the_same_tree_elsewhere(seeding, new_bank):
    source, copy = new_bank(), new_bank()
    extra = {"name": "shop {{ notes }}", "question": "shop's workshop?", "text": "\\{{ project }}", "max_tokens": 77}
    extra["trigger"] = {"refresh_cron": "0 6 * * *", "mode": "full"}
    escaped = extra | {"name": "shop \\{{ notes }}", "text": "\\\\{{ project }}"}
    seeding.apply(source, TEMPLATE | {"pages": [*TEMPLATE["pages"], escaped]})
    text, _ = capturing.as_template(seeding.connection, source, title="Shop", text=True, project="shop")
    assert seeding.preview(source, text, variables={"project": "shop"})["conflicts"] == []

    seeding.apply(copy, text, variables={"project": "mill"})
    before, after = seeding.tree(source), seeding.tree(copy)
    assert set(after) == PATHS | {"mill {{ notes }}"}
    assert seeding.text(copy, "Start").endswith(f"[[page:{after['Ops/Deploy'].id}]].")
    assert seeding.text(copy, "mill {{ notes }}") == "\\{{ project }}"
    assert after["mill {{ notes }}"].question == "mill's workshop?"
    assert after["mill {{ notes }}"].trigger == before["shop {{ notes }}"].trigger
    blank = {"id": "", "model_id": "", "parent_id": "", "updated_at": None}
    assert all(dataclasses.replace(before[p], **blank) == dataclasses.replace(after[p], **blank) for p in PATHS)
    assert seeding.client.banks.config(copy).overrides["reflect_mission"] == "Know the mill"


def test_a_bank_with_names_that_only_the_server_takes_can_be_saved_too(seeding, new_bank):
    source, copy, knowledge = new_bank(), new_bank(), seeding.client.knowledge
    for _ in range(2):
        knowledge.create_page(source, "Same", "", parent_id=knowledge.create_folder(source, "Twin").id, max_tokens=-5)
    knowledge.create_page(source, " ", "q")
    knowledge.create_folder(source, "two\nlines" + "x" * 300)
    seeding.apply(copy, capturing.as_template(seeding.connection, source, title="Odd")[0])
    assert set(seeding.tree(copy)) == {"Twin/", "Twin/Same", "Twin/Same (2)", "Untitled", f"two lines{'x' * 247}/"}


def test_the_example_in_the_docs_applies(seeding, bank):
    manual = (Path(__file__).parents[2] / "docs/templates.md").read_text("utf-8")
    example = manual.partition("```yaml\n")[2].partition("```")[0]
    seeding.apply(bank, example, variables={"owner": "Payments", "project": "shop"})
    assert seeding.text(bank, "Start here").startswith("Payments runs shop. Ask in #shop, and read [[page:kp-")


def test_many_new_pages_are_read_back_together(seeding_at, proxy, bank, monkeypatch):
    monkeypatch.setattr(creating, "MAX_SINGLE_READS", 1)
    seeding = seeding_at(proxy)
    seeding.apply(bank, TEMPLATE)
    assert not proxy.seen("/knowledge-base/pages/")
    page = seeding.client.knowledge.page(bank, seeding.tree(bank)["Start"].id)
    revision = Revision.objects.get(page_id=page.id)
    assert (revision.status, revision.body, revision.at) == (Revision.Status.SAVED, page.body, page.updated_at)


@pytest.mark.parametrize("then", ["seed", "export"])
def test_a_page_that_a_stopped_save_left_deleted_is_not_missing(faulty, proxy, seeding_at, bank, then):  # noqa: F811
    page = stopped_at(faulty, proxy, "import")
    seeding = seeding_at(proxy)
    if then == "seed":
        template = {"pages": [{"folder": "Ops", "pages": [{"name": "Ports", "text": "From the template"}]}]}
        assert seeding.apply(bank, template)["created"] == []
    else:
        assert capturing.as_files(seeding.connection, bank).contents["Ops/Ports.md"].decode().endswith(NEW)
    assert faulty.text(page) == NEW


def test_a_model_whose_page_has_not_landed_yet_keeps_its_id(seeding_at, proxy, bank):
    seeding, template = seeding_at(proxy), {"pages": [{"name": "Ports", "question": "Which?"}]}
    seeding.apply(bank, template)
    proxy.rewrite(lambda tree: {"roots": []}, path="/tree$", times=1)
    seeding.apply(bank, template)
    assert len(seeding.client.models.list(bank)) == 1
    first, second = (
        zipfile.ZipFile(io.BytesIO(sent.body[sent.body.index(b"PK\3\4") :])) for sent in proxy.seen("transfer")
    )
    assert first.read("knowledge_pages.json") == second.read("knowledge_pages.json")
