"""Pages keep their ids when the survey renames them, and the main five are published first."""

from dataclasses import replace

import pytest

from explorer.models import ExploredPage, Placement
from explorer.publishing import pages
from explorer.runs.drafts import ExplorationDraft
from explorer.survey import SurveyPage
from pages.editing import tree_edits


def sub_page(part, name, text="Text."):
    return SurveyPage(
        f"components/{part}", name, "Components", "knowledge:component", "What?", text, f"{part} component"
    )


@pytest.fixture
def publish(explore, shop, connection, bank):
    """Publishes these sub-pages beside the shop's own pages, and gives the ids of all sub-pages by name."""
    draft = ExplorationDraft.load(explore(shop, max_facts=0).draft)

    def publish(*more, **options):
        placement = Placement.objects.get()
        nodes = pages.tree_of(connection, bank)
        whole = replace(draft, pages=(*draft.pages, *more), cited=draft.cited | {page.key: [] for page in more})
        pages.Publication(connection, placement, nodes, placement.commit, lambda: None, **options).write(whole)
        nodes = pages.tree_of(connection, bank)
        return {
            node.name: node.id
            for node in nodes.values()
            if node.parent_id and nodes[node.parent_id].name == "Components"
        }

    return publish


def test_a_renamed_page_keeps_its_id_and_a_name_that_a_person_chose_stays(publish, connection, bank):
    first = publish(sub_page("a", "a component"), sub_page("b", "b component"))
    ExploredPage.objects.update(name="")  # as 0.1.0 left them
    tree_edits.place(connection, bank, first["b component"], name="Ours")

    assert publish(sub_page("a", "Alpha"), sub_page("b", "Beta")) == {
        "Alpha": first["a component"],
        "Ours": first["b component"],
    }
    assert publish(sub_page("a", "First"), sub_page("b", "Second")) == {
        "First": first["a component"],
        "Ours": first["b component"],
    }


def test_a_page_under_a_new_key_keeps_its_id_but_never_takes_that_of_another(publish, connection, bank):
    first = publish(sub_page("a", "Alpha"), sub_page("b", "Beta"))
    tree_edits.place(connection, bank, first["Beta"], name="Gamma")

    second = publish(sub_page("moved", "Alpha", "Moved."), sub_page("b", "Beta"), sub_page("c", "Gamma", "New."))

    assert (second["Alpha"], second["Gamma"]) == (first["Alpha"], first["Beta"])
    bodies = {name: connection.client.knowledge.page(bank, page_id).body.strip() for name, page_id in second.items()}
    assert bodies == {"Alpha": "Moved.", "Gamma": "Text.", "Gamma (2)": "New."}


def test_the_main_pages_can_be_read_before_the_rest_is_published(explore, shop, published, monkeypatch):
    monkeypatch.setattr(pages, "BATCH", 2)
    create, seen = pages.writing.create, []

    def create_and_look(*arguments, **options):
        create(*arguments, **options)
        seen.append(set(published()))

    monkeypatch.setattr(pages.writing, "create", create_and_look)
    shop.commit({"shop/settings.py": 'import os\n\nPORT = os.getenv("SHOP_PORT", "80")\n'})
    run = explore(shop, max_facts=0)

    assert len(seen[0]) == 5 and not any("/" in path for path in seen[0])
    assert seen[0] < seen[-1] and "Reference/Configuration" in seen[-1]
    assert any(step["text"].startswith("The main pages can be read") for step in run.steps)
