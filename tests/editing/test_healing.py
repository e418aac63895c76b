"""An edited page goes on learning: the real server, with only its language model scripted."""

from explorer.git import sources
from explorer.publishing import triggers
from explorer.runs import starting
from explorer.runs.options import Options
from pages.standard_pages import DECISIONS
from tests.editing.wiki import said, typed
from tests.explorer.repos import SHOP, Repo
from tests.support.waiting import eventually

SECTION = "## Rounding\n\nTotals are rounded **once**, after tax; see `shop/orders.py:1`."


def test_an_explored_page_keeps_an_edit_and_gains_a_decision_that_amends_an_older_one(
    living, model, tmp_path, monkeypatch
):
    monkeypatch.setattr(triggers, "MIN_REFRESH_SECONDS", 0)
    repo = sources.resolve(str(Repo(tmp_path / "shop", SHOP)))
    (order,) = starting.args_for([repo], living.bank, Options(runner="static"))
    assert starting.run_now(living.connection, order, lambda step: None).status == "done"
    living.settle()
    page = next(node for node in living.api.knowledge.tree(living.bank) if node.name == DECISIONS.name)
    editor = living.get("edit", page.id)
    explored = typed(editor, "text")
    assert "Floats lost a cent" in explored and "\n## " in f"\n{explored}"

    living.submit(editor, "Save", text=f"\n{explored}".replace("\n## ", f"\n{SECTION}\n\n## ", 1).lstrip())
    living.settle()
    amendment = f"It was decided that shop now keeps amounts in mills, which changed the cents rule ({model.marker})."
    living.retain(amendment, tags=[DECISIONS.tag])

    eventually(lambda: amendment in living.text(page), what="the page to refresh by itself")
    assert SECTION in living.text(page) and "Floats lost a cent" in living.text(page)
    # The server showed its model the edited page to amend, and did not start again from nothing.
    assert "rounded **once**" in model.calls(kind="delta")[0].prompt
    timeline = said(living.get("history", page.id))
    assert timeline.index("<strong>Hindsight<") < timeline.index("A person<") < timeline.index("The explorer<")


def test_a_full_rebuild_knows_the_edit_through_its_correction(living):
    page = living.add(tags=["type:runbook"])
    living.submit(living.get("edit", page.id), "Save", text="The API listens on port 9090.\n")
    living.settle()

    living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, page.model_id, full=True))

    assert living.text(page).startswith("## Overview") and "listens on port 9090" in living.text(page)


def test_a_memory_that_the_page_had_not_read_before_an_edit_still_reaches_it(living):
    page = living.add(body="## Ports\n\nThe API listens on port 8080.\n")
    living.retain("Metrics are served on port 9100.")
    living.submit(living.get("edit", page.id), "Save", text="## Ports\n\nThe API moved to 9090.\n", correct=None)
    assert living.model(page).is_stale

    living.api.operations.complete(living.bank, living.api.models.refresh(living.bank, page.model_id))

    assert "port 9100" in living.text(page) and "moved to 9090" in living.text(page)
