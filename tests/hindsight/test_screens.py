"""The main screens on a bank in use, so that a run against an older release covers more than the client."""

from django.urls import reverse

from dashboard.banks import polling
from dashboard.hindsight.types import Note
from dashboard.mirror import bank_list
from tests.support.waiting import eventually


def test_a_bank_in_use_shows_on_every_screen(client, connect, hindsight_llm, llm_api, bank):
    connection = connect(hindsight_llm)
    llm_api.banks.create(bank)
    llm_api.memories.retain(bank, [Note("We run Postgres behind Pgbouncer.", "chat/1")])
    hindsight_llm.settle(bank)
    page = llm_api.knowledge.create_page(bank, "Databases", "What do we run?")
    hindsight_llm.settle(bank)
    eventually(lambda: any("refresh" in trace.operation for trace in llm_api.traces.all(bank)))
    assert not polling.catch_up(connection, bank_list.state(connection, bank))
    [fact] = llm_api.memories.list(bank, type="world").items

    def screen(name, *args, **query):
        response = client.get(reverse(name, args=[bank, *args]), query)
        assert response.status_code == 200, response.content.decode()
        return response

    assert bank in client.get("/", {"q": bank}).text
    assert "Postgres" in screen("pages:page", page.id).text
    assert "Postgres" in screen("banks:memories").text
    assert "Postgres" in screen("banks:memory", fact.id).text
    assert "Databases" in screen("banks:uses", document="chat/1").text
    assert "Postgres" in screen("banks:document", "chat/1").text
    assert "Pgbouncer" in screen("banks:entities").text
    assert "Databases" not in screen("banks:models").text
    assert "Stored 1 fact" in screen("banks:operations").text
    assert "Retain mission" in screen("banks:settings").text
    [row] = screen("banks:spend").context["page"].object_list
    assert (row.share.name, row.refreshes, row.timing) == ("Databases", 1, "On new memories")
    assert row.share.total.tokens

    for action, timing in [("slow", "Daily at 03:00 UTC"), ("pause", "Only when asked"), ("undo", "On new memories")]:
        after = client.post(reverse("banks:hold", args=[bank]), {"action": action, "model": page.model_id}, follow=True)
        assert after.context["page"].object_list[0].timing == timing
