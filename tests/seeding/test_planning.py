"""Planning a seed against bank contents that are built by hand."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight.abilities import Abilities
from dashboard.hindsight.types import Directive, Model, Node
from pages.seeding import planning
from pages.seeding.bank_contents import ExistingContents
from pages.seeding.formats.template import Template, TemplateDirective, TemplateModel, TemplatePage

TEMPLATE = Template(
    settings={"retain_mission": "Keep decisions."},
    directives=(TemplateDirective("Be exact", "Quote commands."),),
    models=(TemplateModel("owners", "Owners", "Who owns what?"),),
    folders=(("Ops",),),
    pages=(
        TemplatePage(("Start",), text="Read [[page:deploy]]."),
        TemplatePage(("Ops", "Deploy"), "How?", tags=("a", "b"), id="deploy"),
    ),
)
NO_BANK = ExistingContents()


def plan(template=TEMPLATE, contents=NO_BANK, *, bank="shop", llm=True, import_text=True):
    return planning.plan(bank, template, contents, Abilities("1", import_text, llm))


def names(made, state):
    return [f"{change.kind}:{change.name}" for change in made.in_state(state)]


def subject(made, name):
    return next(change.subject for change in made.changes if change.name == name)


def model(model_id, of, body=""):
    stated = (model_id, of.name, of.question, body, tuple(of.tags or ()), of.max_tokens, dict(of.trigger))
    return Model(*stated, False, None, None, None, (), "", {})


def seeded(template=TEMPLATE, contents=NO_BANK):
    """The bank's contents once everything that is missing has been created."""
    settings, models = dict(contents.overrides), dict(contents.models)
    directives, nodes = list(contents.directives), list(contents.nodes)
    for change in plan(template, contents).in_state("created"):
        new = change.subject
        if change.kind == "setting":
            settings[new.key] = new.value
        elif change.kind == "directive":
            directives.append(Directive(new.name, new.name, new.text, 0, True, (), None))
        elif change.kind == "model":
            models[new.id] = model(new.id, new)
        elif change.kind == "folder":
            nodes.append(Node(new.id, "folder", new.name, new.parent_id))
        else:
            nodes.append(Node(new.id, "page", new.name, new.parent_id, new.model_id))
            models[new.model_id] = model(new.model_id, new, new.body)
    return ExistingContents(True, settings, settings, directives, nodes, models)


def with_page(name, **changes):
    """The seeded bank, after someone changed a page."""
    contents, model_id = seeded(), subject(plan(), name).model_id
    return replace(contents, models=contents.models | {model_id: replace(contents.models[model_id], **changes)})


def test_a_new_bank_gets_everything_and_only_what_has_no_text_is_built():
    made = plan()
    assert names(made, "created") == [
        *("setting:retain_mission", "directive:Be exact", "model:Owners"),
        *("folder:Ops", "page:Start", "page:Ops/Deploy"),
    ]
    assert [change.name for change in made.changes if change.builds] == ["Owners", "Ops/Deploy"]
    assert (made.exists, made.builds(), made.refreshing) == (False, 2, 1)


def test_pages_are_placed_in_their_folders_and_linked_by_their_new_ids():
    start, folder, deploy = (subject(plan(), name) for name in ("Start", "Ops", "Ops/Deploy"))
    assert (start.parent_id, deploy.parent_id, start.body) == (None, folder.id, f"Read [[page:{deploy.id}]].")
    assert deploy.id != subject(plan(bank="other"), "Ops/Deploy").id


def test_a_server_that_lacks_a_model_or_import_is_planned_for_and_named():
    assert plan(llm=False).builds() == 0 and "no language model" in plan(llm=False).notes[0]
    without_import = plan(import_text=False)
    assert subject(without_import, "Start").body == "" and "cannot import text" in without_import.notes[0]


def test_what_the_template_does_not_state_is_not_compared():
    assert not plan(contents=with_page("Ops/Deploy", body="Built.", max_tokens=512, tags=("b", "a"))).in_state(
        "conflict"
    )


def test_text_and_settings_conflict_apart_and_only_a_new_scope_rebuilds():
    assert names(plan(contents=with_page("Start", body="Mine.")), "conflict") == ["text:Start"]
    [conflict] = plan(contents=with_page("Ops/Deploy", question="When?")).in_state("conflict")
    assert (conflict.kind, conflict.builds) == ("page", True)
    assert [(each.field, each.old, each.new) for each in conflict.differences] == [("question", "When?", "How?")]


def test_a_conflict_is_overwritten_only_with_the_token_of_what_was_shown():
    shown, later = (plan(contents=with_page("Start", body=body)) for body in ("Mine.", "Mine, again."))
    [conflict] = shown.in_state("conflict")
    tokens = [conflict.overwrite_token("shop")]
    assert (list(shown.chosen([])), list(shown.chosen(tokens)), list(later.chosen(tokens))) == ([], [conflict], [])


def test_label_groups_are_compared_one_by_one():
    bank = ExistingContents(True, {"entity_labels": [{"key": "a", "type": "text", "optional": True}, {"key": "b"}]})
    wanted = [{"key": "a", "type": "text"}, {"key": "b", "type": "text"}, {"key": "c"}]
    made = plan(Template({"entity_labels": wanted}), bank)
    assert [change.state for change in made.changes] == ["unchanged", "conflict", "created"]


def test_a_page_is_found_in_any_folder_of_that_name_and_in_any_letter_case():
    nodes = [Node("one", "folder", "OPS"), Node("two", "folder", "ops"), Node("page", "page", "DEPLOY", "two", "mm")]
    made = plan(contents=ExistingContents(True, nodes=nodes, models={"mm": model("mm", TEMPLATE.pages[1])}))
    assert names(made, "unchanged") == ["folder:Ops", "page:Ops/Deploy"]
    assert subject(made, "Start").body == "Read [[page:page]]."


def test_the_banks_default_trigger_is_used_but_never_refreshes_a_page_without_a_question():
    made = plan(contents=ExistingContents(True, {"knowledge_page_default_trigger": {"refresh_cron": "0 6 * * 1"}}))
    assert subject(made, "Ops/Deploy").trigger["refresh_cron"] == "0 6 * * 1"
    assert not any(subject(made, "Start").trigger.get(key) for key in ("refresh_cron", "refresh_after_consolidation"))


@st.composite
def templates(draw):
    paths = draw(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(tuple), max_size=6, unique=True))
    stated = st.tuples(st.sampled_from([None, "How?", "Why?"]), st.sampled_from([None, "One", "Two"])).filter(any)
    folders = sorted({path[:length] for path in paths for length in range(1, len(path))})
    return Template(folders=tuple(folders), pages=tuple(TemplatePage(path, *draw(stated)) for path in paths))


@given(templates(), templates())
def test_a_second_run_creates_nothing_and_finds_the_same_conflicts(earlier, template):
    before = seeded(earlier)
    after = seeded(template, before)
    assert names(plan(template, after), "created") == []
    assert names(plan(template, after), "conflict") == names(plan(template, before), "conflict")
    assert len({node.id for node in after.nodes}) == len(after.nodes)


@given(templates())
def test_what_was_seeded_is_recognised_after_it_is_renamed_and_moved(template):
    contents = seeded(template)
    moved = replace(contents, nodes=[replace(node, name=node.id, parent_id=None) for node in contents.nodes])
    assert all(change.state == "unchanged" for change in plan(template, moved).changes)
