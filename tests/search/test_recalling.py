"""Memories across banks, and conversations among them."""

import json
from concurrent.futures import ThreadPoolExecutor

from pages.search.query import recalling


def banks_with(library, *texts):
    banks = [library.bank() for _ in texts]
    for bank, text in zip(banks, texts, strict=True):
        library.server.retain(bank, text)
    return banks


def test_memories_of_all_banks_come_best_first_and_only_on_request(library, search, client):
    tax, zoo = banks_with(library, "Invoices are due in April.", "The otter is called Zed.")
    library.bank({"Page": "Nothing is retained here."})
    assert "memory_banks" not in search("otter")
    client.get("/search/suggestions/", {"q": "otter", "memories": "all", "full": ""})
    assert not library.proxy.seen("/recall")

    found = search("otter", memories="all")
    assert next(hit["bank"] for hit in found["results"] if hit["kind"] == "memory") == zoo
    assert sorted(found["memory_banks"]["asked"]) == sorted([tax, zoo])
    screen = client.get("/search/", {"q": "otter", "memories": "all"}).text
    assert "The <mark>otter</mark> is called Zed" in screen
    assert "Memories searched in 2 banks" in screen
    assert "in no folder" in " ".join(search("otter in:Ops", memories="all")["notices"])
    assert client.get("/search/", {"q": "otter", "memories": "some"}).status_code == 400


def test_banks_that_failed_or_were_past_the_limit_are_named(library, search, client, monkeypatch):
    monkeypatch.setattr(recalling, "MAX_BANKS", 2)
    oldest, failing, good = banks_with(library, *["The otter swims."] * 3)
    library.proxy.status(500, path=f"/{failing}/memories/recall")
    found = search("otter", memories="all")
    assert [hit["bank"] for hit in found["results"]] == [good]
    assert (found["memory_banks"]["not_asked"], [*found["memory_banks"]["failed"]]) == ([oldest], [failing])
    screen = client.get("/search/", {"q": "otter", "memories": "all"}).text
    assert f"could not be recalled from “{failing}”" in screen
    assert "1 left out" in screen


def test_a_bank_that_still_waits_when_time_runs_out_is_never_asked(library, search, monkeypatch):
    waiting, slow = banks_with(library, *["The otter swims."] * 2)
    pool = ThreadPoolExecutor(1)
    monkeypatch.setattr(recalling, "_pool", pool)
    monkeypatch.setattr(recalling, "time_limit", lambda: 1)
    library.proxy.slow(600, path="/recall")
    reached = search("otter", memories="all")["memory_banks"]
    pool.shutdown()
    assert "did not answer" in reached["failed"][slow]
    assert reached["not_asked"] == [waiting]
    assert not library.proxy.seen(f"/{waiting}/memories/recall")


def test_a_conversation_reads_as_turns_in_search_and_in_the_console(library, client):
    turns = [{"role": "user", "content": "What is the otter called?"}, {"role": "assistant", "content": "<b>Zed</b>."}]
    [bank] = banks_with(library, "\n".join(map(json.dumps, turns)))
    wanted = {"q": "otter", "bank": bank, "full": ""}
    for url in ("/search/", "/search/suggestions/", f"/banks/{bank}/console/"):
        screen = client.get(url, wanted).text
        assert "<strong>Assistant" in screen
        assert "&lt;b&gt;Zed" in screen
        assert "role&quot;" not in screen
