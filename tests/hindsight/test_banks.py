from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.addresses import bank_path
from dashboard.hindsight.types import Note
from tests.support import releases


def test_abilities_tell_whether_there_is_a_model(api, llm_api):
    assert (api.check().llm, llm_api.check().llm) == (False, True)
    assert not api.banks.exists("_dashboard-probe")


def test_a_bank_is_created_listed_renamed_and_deleted(api, bank):
    assert not api.banks.exists(bank)
    api.banks.create(bank, "Payments")
    api.banks.create(bank)
    assert [found.name for found in api.banks.list() if found.id == bank] == ["Payments"]
    api.banks.rename(bank, "Billing")
    assert [found.name for found in api.banks.list() if found.id == bank] == ["Billing"]
    api.banks.delete(bank)
    assert not api.banks.exists(bank)


@pytest.mark.parametrize("prefix", ["a::b", "my café", "cursor::my%20app", "x#1?", " a+b\\c"])
def test_a_bank_with_an_odd_id_opens_searches_and_edits(api, new_bank, prefix):
    bank = new_bank(prefix)
    page = api.knowledge.create_page(bank, "Deploying", "How do we deploy?")
    api.knowledge.rename(bank, page.id, "Shipping")
    assert bank in [found.id for found in api.banks.list()]
    assert api.knowledge.page(bank, page.id).name == "Shipping"
    assert [hit.id for hit in api.knowledge.search(bank, "deploy")] == [page.id]


def test_a_bank_with_a_slash_is_explained_and_never_sent(proxy, proxied):
    with pytest.raises(errors.Rejected, match="unreachable"):
        proxied.banks.delete("team/memories")
    assert not proxy.requests


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=60))
def test_an_id_is_either_refused_or_stays_one_segment_of_the_path(bank):
    if bank_id_problem(bank, new=False):
        with pytest.raises(errors.Rejected):
            bank_path(bank)
    else:
        assert unquote(bank_path(bank)).split("/") == ["", "v1", "default", "banks", bank]


@pytest.mark.parametrize(
    "call",
    [
        lambda api, bank: api.knowledge.tree(bank),
        lambda api, bank: api.banks.stats(bank),
        lambda api, bank: api.banks.config(bank),
        lambda api, bank: api.banks.update_config(bank, {"retain_mission": "Anything"}),
        lambda api, bank: api.memories.list(bank),
        lambda api, bank: api.memories.recall(bank, "anything"),
        lambda api, bank: api.memories.reflect(bank, "anything"),
        lambda api, bank: api.memories.retain(bank, [Note("Anything at all.")]),
        lambda api, bank: api.documents.list(bank),
        lambda api, bank: api.entities.list(bank),
        lambda api, bank: api.operations.list(bank),
        lambda api, bank: api.directives.list(bank),
        lambda api, bank: api.models.list(bank),
        lambda api, bank: api.models.create(bank, "Style", "What is our style?"),
    ],
)
def test_an_unknown_bank_is_neither_empty_nor_created(api, bank, call):
    with pytest.raises(errors.NotFound):
        call(api, bank)
    assert not api.banks.exists(bank)


def test_a_setting_is_overridden_and_put_back(api, bank):
    api.banks.create(bank)
    default = api.banks.config(bank).effective["retain_chunk_size"]
    assert api.banks.update_config(bank, {"retain_chunk_size": 1234}).overrides == {"retain_chunk_size": 1234}
    restored = api.banks.update_config(bank, {"retain_chunk_size": None})
    assert (restored.overrides, restored.effective["retain_chunk_size"]) == ({}, default)
    with pytest.raises(errors.Rejected, match="no_such_setting"):
        api.banks.update_config(bank, {"no_such_setting": 1})


def test_a_template_goes_in_and_comes_out_without_pages(llm_api, bank):
    manifest = {
        "version": "1",
        "bank": {"retain_mission": "Keep decisions."},
        "mental_models": [{"id": "style", "name": "Style", "source_query": "What is our style?"}],
        "directives": [{"name": "Brief", "content": "Be brief."}],
    }
    result = llm_api.banks.import_template(bank, manifest)
    llm_api.knowledge.create_page(bank, "Deploying", "How do we deploy?")
    exported = llm_api.banks.export_template(bank)
    assert (result.models_created, result.directives_created) == (("style",), ("Brief",))
    assert [model["id"] for model in exported["mental_models"]] == ["style"]
    assert [model.id for model in llm_api.models.list(bank, pages=False)] == ["style"]
    assert exported["bank"]["retain_mission"] == "Keep decisions."


def test_directives_are_created_changed_and_deleted(api, bank):
    api.banks.create(bank)
    made = api.directives.create(bank, "Brief", "Be brief.", priority=3, tags=["style"])
    api.directives.update(bank, made.id, text="Be very brief.", active=False, tags=[])
    [found] = api.directives.list(bank)
    assert (found.text, found.priority, found.active, found.tags) == ("Be very brief.", 3, False, ())
    api.directives.delete(bank, made.id)
    with pytest.raises(errors.NotFound):
        api.directives.get(bank, made.id)


def test_the_server_is_the_release_that_was_asked_for(api):
    assert f"{api.abilities().version}.".startswith(f"{releases.WANTED or '1.2'}.")
