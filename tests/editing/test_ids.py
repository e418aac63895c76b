"""The ids that follow from a bank and a path. They are stored on users' servers, so no recipe may ever change."""

from argparse import Namespace
from types import SimpleNamespace

import pytest

from dashboard.hindsight.abilities import Abilities
from dashboard.hindsight.types import Node
from explorer.models import ExploredPage, Placement
from explorer.publishing import pages as publishing
from pages.editing import writing
from pages.editing.management.commands import page as command
from pages.editing.writing.paths import PathResolver
from pages.seeding import planning
from pages.seeding.bank_contents import ExistingContents
from pages.seeding.formats.template import Template, TemplatePage


@pytest.fixture
def created(monkeypatch):
    """What `writing.create` was given."""
    seen = SimpleNamespace()

    def create(connection, bank, pages, *, folders, **_):
        seen.pages, seen.folder_ids = pages, [folder.id for folder in folders]

    monkeypatch.setattr(writing, "create", create)
    return seen


def put(path, nodes=()):
    command._create(None, PathResolver(nodes), Namespace(bank="shop", path=path, question="", tags=[]), "Text")


def seed(nodes=()):
    template = Template(folders=(("Ops",), ("Ops", "Café")), pages=(TemplatePage(("Ops", "Café", "Deploy"), "How?"),))
    plan = planning.plan("shop", template, ExistingContents(True, nodes=list(nodes)), Abilities("1", True, True))
    return [change.subject for change in plan.changes]


def publish(nodes=()):
    placement, _ = Placement.objects.get_or_create(server="s", bank="shop", label="Ops", at_top=False)
    ExploredPage.objects.get_or_create(placement=placement, key="k", page_id="kp-1")
    page = SimpleNamespace(key="k", name="Deploy", folder="Café", markdown="Text", question="How?", tag="t")
    draft = SimpleNamespace(pages=[page], cited={"k": []}, complete=False, fact_count=0)
    server = SimpleNamespace(key="s", client=SimpleNamespace(abilities=lambda: Abilities("1", True, True)))
    publishing.Publication(server, placement, {n.id: n for n in nodes}, "c", lambda: None).write(draft)


def test_the_page_command_names_folders_by_bank_parent_and_lowercase_name(created):
    put("Ops/Café/Deploy")
    assert created.folder_ids == ["kf-4d01f2d5c6455feeb09558a15f6c9168", "kf-21b8b4a33a5d559abc7d569b3fc3b4e4"]


def test_the_page_command_leaves_a_renamed_folder_alone(created):
    put("Ops/Deploy")
    [first] = created.folder_ids
    put("Ops/Deploy", [Node(first, "folder", "Renamed")])
    assert created.pages[0].parent_id != first


def test_a_template_names_folders_and_pages_by_bank_and_path():
    outer, inner, page = seed()
    assert [outer.id, inner.id, page.id, page.model_id] == [
        "kf-4f93f37020f25c569aa5e93484d9eedd",
        "kf-984a6c89446655b299aa65e5ce04f3d8",
        "kp-694ed19c23455e0695d8fe57148079bb",
        "mm-694ed19c23455e0695d8fe57148079bb",
    ]


def test_a_template_takes_the_next_ids_where_the_first_are_in_use():
    page = seed([Node(seed()[-1].id, "folder", "In the way")])[-1]
    assert [page.id, page.model_id] == ["kp-1c275ceefb795dd38a0e0c5f8c1d3cb9", "mm-1c275ceefb795dd38a0e0c5f8c1d3cb9"]


def test_the_explorer_names_folders_by_bank_parent_and_exact_name(db, created):
    publish()
    assert [*created.folder_ids, created.pages[0].model_id] == [
        "kf-3a445cc2625d5978b910bdf8af8b81af",
        "kf-d9f4ff02f3145cf0bf80a4dc0aaef9c2",
        "mm-17c54801ef745fdba671b8404f6906fe",
    ]


def test_the_explorer_follows_its_renamed_folder(db, created):
    publish()
    before = created.folder_ids
    ExploredPage.objects.all().delete()
    publish([Node(before[0], "folder", "Renamed")])
    assert created.folder_ids == before
