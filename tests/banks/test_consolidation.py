"""Facts that the server gave up drawing observations from, in an operation that it calls completed."""


def test_a_model_that_is_down_during_consolidation_raises_an_alarm_until_a_retry_works(
    screens, hindsight_llm, llm, model, bank, poll_bank
):
    model.on(kind="consolidate", status=503)
    hindsight_llm.retain(bank, f"We deploy {model.marker} with Argo.")
    hindsight_llm.settle(bank)
    assert llm.client.banks.stats(bank, fresh=True).failed_consolidation == 1
    alarm = "failed to consolidate 1 fact"
    poll_bank(llm, bank)
    assert alarm in screens.home()
    listed = screens.get("operations")
    assert "Gave up Consolidate" in listed
    assert "The language model failed on 1 fact" in screens.get("operation", listed.context["rows"][0].id)
    assert "No operation needs attention" not in screens.get("operations", status="attention")

    screens.post("act_on_operations", consolidate="")
    hindsight_llm.settle(bank)
    poll_bank(llm, bank)
    assert alarm in screens.home()

    # A later consolidation that works passes over the failed fact.
    model.reset()
    hindsight_llm.retain(bank, "We test with Pytest.")
    hindsight_llm.settle(bank)
    poll_bank(llm, bank)
    listed = screens.get("operations")
    assert alarm in listed
    words = [row.verdict.word for row in listed.context["rows"] if row.title == "Consolidate"]
    assert words == ["Done", "Gave up", "Gave up"]

    screens.post("act_on_operations", consolidate="")
    hindsight_llm.settle(bank)
    poll_bank(llm, bank)
    assert alarm not in screens.home()
    assert any("Argo" in memory.text for memory in llm.client.memories.all(bank, type="observation"))
