"""The scripted model must keep satisfying the real server, or the tests that lean on it prove nothing."""

import httpx
import pytest

from tests.support.browser import assert_accessible


def create_page(server, bank, question):
    page = server.api("POST", bank, "/knowledge-base/pages", json={"name": "Storage", "source_query": question})
    server.settle(bank)
    return page


def body(server, bank, page):
    return server.api("GET", bank, f"/knowledge-base/pages/{page['page_id']}")["body"]


def test_a_page_is_written_from_memories_then_extended_then_corrected(hindsight_llm, model, bank):
    hindsight_llm.retain(bank, "Invoices are stored in PostgreSQL. Sessions are stored in Redis.", document_id="a")
    hindsight_llm.settle(bank)
    page = create_page(hindsight_llm, bank, f"Where is data stored? {model.marker}")
    assert "- Invoices are stored in PostgreSQL." in body(hindsight_llm, bank, page)

    hindsight_llm.retain(bank, "Uploads are stored in a bucket.", document_id="b")
    hindsight_llm.settle(bank)
    assert "- Uploads are stored in a bucket." in body(hindsight_llm, bank, page)
    assert model.calls(kind="delta")

    hindsight_llm.api("DELETE", bank, "/documents/b")
    hindsight_llm.api("POST", bank, f"/mental-models/{page['mental_model_id']}/refresh")
    hindsight_llm.settle(bank)
    assert "Uploads" not in body(hindsight_llm, bank, page)
    assert {call.status for call in model.calls()} == {200}


def test_reflect_answers_from_what_was_retained_and_cites_it(hindsight_llm, bank):
    hindsight_llm.retain(bank, "The gateway listens on port 8443.")
    answer = hindsight_llm.api("POST", bank, "/reflect", json={"query": "Gateway port?", "include": {"facts": {}}})
    assert "port 8443" in answer["text"]
    assert answer["based_on"]["memories"]


def test_rules_set_the_text_the_usage_and_failures(hindsight_llm, model, bank):
    hindsight_llm.retain(bank, "Invoices are stored in PostgreSQL.")
    hindsight_llm.settle(bank)
    model.on(text="## Storage\n\nAll on tape.", usage=(60_000, 5))
    page = create_page(hindsight_llm, bank, f"Where are invoices stored? {model.marker}")
    assert body(hindsight_llm, bank, page).strip() == "## Storage\n\nAll on tape."
    assert model.calls(kind="write")[-1].input_tokens == 60_000

    model.on(text="One sentence.")
    hindsight_llm.retain(bank, "Receipts are stored in a bucket.")
    hindsight_llm.settle(bank)
    assert body(hindsight_llm, bank, page).strip() == "## Overview\n\nOne sentence."

    model.on(status=401)
    with pytest.raises(AssertionError, match="500"):
        hindsight_llm.retain(bank, f"This has the word {model.marker}.")


def test_the_proxy_breaks_only_the_chosen_request_and_can_go_down(proxy):
    proxy.status(503, path="/version", nth=2)
    with httpx.Client(base_url=proxy.url, trust_env=False) as http:
        assert [http.get("/version").status_code for _ in range(3)] == [200, 503, 200]
        proxy.without("features")
        assert list(http.get("/version").json()) == ["api_version"]
        proxy.down()
        with pytest.raises(httpx.TransportError):
            http.get("/version")
        proxy.heal()
        assert http.get("/v1/default/banks").status_code == 401
    assert len(proxy.seen("/version")) == 4


def test_the_accessibility_check_notices_a_violation(browser_page):
    browser_page.set_content("<img src='data:,'>")
    with pytest.raises(AssertionError, match="image-alt"):
        assert_accessible(browser_page)
