"""The tree, and the mental models behind its pages."""

from datetime import timedelta

import pytest

from dashboard.hindsight import errors
from dashboard.hindsight.traces import question_digest
from tests.support.waiting import eventually


def test_nodes_are_created_moved_and_deleted_without_a_model(api, bank):
    folder = api.knowledge.create_folder(bank, "Guides")
    page = api.knowledge.create_page(bank, "Deploying", "How do we deploy?", parent_id=folder.id, tags=["ops"])
    assert api.knowledge.page(bank, page.id).body == ""
    assert [(node.kind, node.parent_id) for node in api.knowledge.tree(bank)] == [("folder", None), ("page", folder.id)]

    api.knowledge.move(bank, page.id, None)
    api.knowledge.delete(bank, folder.id)
    [node] = api.knowledge.tree(bank)
    assert (node.model_id, node.question, node.tags) == (page.model_id, "How do we deploy?", ("ops",))
    assert f"{page.id}.md" in api.knowledge.export(bank)
    with pytest.raises(errors.Unsupported, match="HINDSIGHT_API_LLM_PROVIDER"):
        api.models.refresh(bank, page.model_id)


def test_a_taken_name_is_a_conflict_however_it_is_reached(api, bank):
    api.knowledge.create_page(bank, "Deploying", "How?")
    other = api.knowledge.create_page(bank, "Testing", "How?")
    with pytest.raises(errors.Conflict):
        api.knowledge.create_page(bank, "deploying", "How?")
    with pytest.raises(errors.Conflict):
        api.knowledge.rename(bank, other.id, "Deploying")


def test_a_change_of_trigger_keeps_the_rest_of_it(api, bank):
    page = api.knowledge.create_page(bank, "Deploying", "How?", trigger={"fact_types": ["world"]})

    def after(**change):
        api.models.update(bank, page.model_id, trigger=change)
        trigger = api.knowledge.tree(bank)[0].trigger
        assert (trigger["mode"], trigger["fact_types"]) == ("delta", ["world"])
        return trigger.get("refresh_after_consolidation"), trigger.get("refresh_cron")

    assert after(refresh_cron="0 3 * * *") == (False, "0 3 * * *")
    assert after(refresh_after_consolidation=False, refresh_cron=None) == (False, None)
    assert after(refresh_after_consolidation=True, refresh_cron=None) == (True, None)


def test_a_page_is_built_previewed_rebuilt_and_traced(hindsight_llm, llm_api, bank):
    hindsight_llm.retain(bank, "We deploy with Argo every Tuesday.")
    hindsight_llm.settle(bank)
    page = llm_api.knowledge.create_page(bank, "Deploying", "How do we deploy?")
    llm_api.operations.complete(bank, page.operation_id)

    built = llm_api.models.get(bank, page.model_id)
    assert "Argo" in built.body
    assert "Argo" in built.citations[0].text
    assert llm_api.models.preview(bank, page.model_id).outcome
    llm_api.operations.complete(bank, llm_api.models.refresh(bank, page.model_id, full=True))
    assert "Argo" in llm_api.knowledge.page(bank, page.id).body
    assert llm_api.models.history(bank, page.model_id)[-1].previous_body == ""

    # The server writes a trace a moment after its operation has ended.
    eventually(lambda: any(trace.operation == "refresh_mental_model" for trace in llm_api.traces.all(bank)))
    traces = list(llm_api.traces.all(bank))
    assert {"retain", "consolidation", "refresh_mental_model"} <= {trace.operation for trace in traces}
    assert all(trace.input_tokens and trace.model == "gpt-4o-mini" for trace in traces)
    asked = {trace.question_digest for trace in traces if trace.operation == "refresh_mental_model"}
    assert question_digest(built.question) in asked
    assert llm_api.traces.kept_for(bank) == timedelta(days=1)


def test_a_model_that_is_no_page_stays_out_of_the_tree(llm_api, bank):
    llm_api.banks.create(bank)
    made = llm_api.models.create(bank, "Style", "What is our style?", tags=["style"])
    llm_api.models.update(bank, made, name="House style")
    assert [(m.name, m.question) for m in llm_api.models.list(bank, content=True)] == [
        ("House style", "What is our style?")
    ]
    assert llm_api.knowledge.tree(bank) == []
    llm_api.models.delete(bank, made)
    assert llm_api.models.list(bank) == []
