"""What a bank learned, on the real server."""

import sys
from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from dashboard.access import accounts
from dashboard.hindsight import archive_format
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, ArchivePage
from dashboard.mirror import page_cache
from pages.editing import trash, writing
from pages.editing.models import Revision
from pages.feed import entries, views
from tests.banks.conftest import Screen, Screens, api, one_day  # noqa: F401
from tests.banks.test_transcripts import array, lines
from tests.repos.machines import Computer
from tests.repos.test_real_cursor import Cursor
from tests.support.browser import assert_accessible

pytestmark = pytest.mark.usefixtures("api", "one_day")


@pytest.fixture
def url(bank):
    return reverse("feed:learned", args=[bank])


@pytest.fixture
def feed(client, url):
    return lambda at=url, **query: client.get(at, query or None, headers={"Accept": "application/json"}).json()


@pytest.fixture
def store(hindsight, bank, monkeypatch):
    """Stores documents as if some days ago. An archive can say when its facts were stored."""
    record = archive_format._document

    def run(*documents, days_ago=0):
        def dated(*args):
            row, at = record(*args), timezone.now() - timedelta(days=days_ago)
            return row | {"facts": [fact | {"created_at": at.isoformat()} for fact in row["facts"]]}

        monkeypatch.setattr(archive_format, "_document", dated)
        hindsight.client.archive.write(bank, documents=documents)

    return run


def note(name, *facts, **marks):
    return ArchiveDocument(name, "Text.", [ArchiveFact(fact) for fact in facts], **marks)


def test_facts_show_on_the_day_they_were_learned_and_bulk_drowns_nothing(
    client, url, feed, store, proxy, connect, bank, monkeypatch
):
    store(note("last-week", "Old."), days_ago=7)
    store(note("first-day", "Recent."), days_ago=6)
    about_2019 = ArchiveFact("We left Heroku.", mentioned_at=datetime(2019, 1, 1, tzinfo=UTC))
    store(ArchiveDocument("chat", "Text.", [about_2019], tags=["source:chat", "harness:codex", "user:ana"]))
    store(*(note(f"git:{n}", f"Commit {n}.", tags=["source:git"], metadata={"author": f"A{n}"}) for n in range(2)))
    store(*(note(f"survey:{n}", *(f"File {n}/{m}." for m in range(11)), tags=["source:explorer"]) for n in range(5)))
    connect(proxy)
    week = feed()
    assert [(each["kind"], each["count"], each["agent"], each["person"]) for each in week["entries"]] == [
        ("exploration", 55, "explorer", None),
        ("commits", 2, "git", None),
        ("conversation", 1, "codex", "ana"),
        ("document", 1, None, None),
    ]
    assert week["entries"][-1]["day"] == week["since"]
    assert len(proxy.seen("/memories|/documents")) == 2 + 7
    assert [each["document"] for each in feed(week["earlier"])["entries"]] == ["last-week"]
    screen = Screen(client.get(url))
    assert "1 fact from a conversation Codex ana" in screen
    assert screen.text.count("File ") == views.ROWS
    assert screen.links_to(week["entries"][0]["url"])

    first = feed(week["entries"][0]["url"])
    rest = feed(first["next"])
    assert len({fact["id"] for page in (first, rest) for fact in page["entries"][0]["items"]}) == 55
    assert rest["next"] is None
    monkeypatch.setattr(views, "ENTRIES", 3)
    assert [each["document"] for each in feed(feed()["next"])["entries"]] == ["first-day"]
    monkeypatch.setattr(entries, "MAX_FACTS", 10)
    assert "Only the latest 10 facts" in Screen(client.get(url))

    assert "Nothing new" in Screen(client.get(url, {"until": "2020-01-01"}))
    assert feed(until="9999-12-31")["until"] == week["until"]
    for day in ("yesterday", "0001-01-01"):
        assert "must be a day" in feed(until=day)["error"]
    proxy.status(500, path="/memories/list")
    assert "internal error" in Screen(client.get(url), 502)


def test_page_changes_say_who_and_lead_to_their_diff(client, url, feed, connection, bank):
    def page(name):
        return ArchivePage(new_id("kp"), new_id("mm"), name, "Which port?", "The port is 8080.")

    made, foreign = [page(f"Page {number}") for number in range(5)], page("Foreign")
    connection.client.archive.write(bank, pages=[foreign])
    writing.create(connection, bank, made, author=writing.Author.EXPLORER)
    for port in (9090, 7070):
        edit = writing.Edit(made[0].id, f"The port is {port}.")
        writing.replace(connection, bank, [edit], author=writing.Author.PERSON, user="ana")
    trash.delete(connection, bank, made[1].id, 1, "ana")
    page_cache.get(connection, bank, foreign.id)
    echo = Revision.objects.filter(user="ana").latest("at")
    echo.pk, echo.author, echo.user, echo.at = None, "server", "", echo.at - timedelta(microseconds=1)
    echo.save()

    by = {(each["agent"], each["person"]): each for each in feed()["entries"]}
    assert {who: each["count"] for who, each in by.items()} == {
        (None, "ana"): 2,
        ("explorer", None): 4,
        (None, None): 1,
    }
    deleted, changed = by[None, "ana"]["items"]
    assert (deleted["action"], changed["action"], changed["times"]) == ("deleted", "changed", 2)
    assert "<del>9090</del><ins>7070</ins>" in client.get(changed["url"]).text
    assert "Page 1" in Screen(client.get(deleted["url"]))
    assert Screen(client.get(url)).links_to(changed["url"])
    assert client.get(reverse("feed:change", args=["another", echo.pk])).status_code == 404


def test_a_correction_names_its_page_and_its_editor(client, url, feed, connection, hindsight, bank):
    page = ArchivePage(new_id("kp"), new_id("mm"), "Ports", "Which port?", "The port is 8080.")
    writing.create(connection, bank, [page], author=writing.Author.EXPLORER)
    edit = writing.Edit(page.id, "The port is 9090.")
    writing.replace(connection, bank, [edit], author=writing.Author.PERSON, user="ana", correct=True)
    hindsight.settle(bank)
    assert [each["person"] for each in feed()["entries"] if each["kind"] == "correction"] == ["ana"]
    assert "1 fact from a correction to “Ports” ana" in Screen(client.get(url))


def test_an_old_server_says_that_facts_are_missing(client, url, proxy, connect):
    proxy.rewrite(lambda reply: reply | {"api_version": "0.10.0"}, path="/version")
    connect(proxy)
    screen = Screen(client.get(url))
    assert "needs Hindsight 0.10.1" in screen
    assert "Nothing new" not in screen


def test_real_conversations_and_their_chunks_read_as_conversations(client, url, hindsight, bank, tmp_path):
    computer = Computer(tmp_path / "computer")
    cursor = Cursor(computer, computer.repo("shop"))
    config = {"hindsightApiUrl": hindsight.url, "hindsightApiToken": hindsight.token, "bankId": bank}
    computer.write(
        "home/.hindsight/cursor.json", config | {"retainTags": ["user:ana"], "retainMetadata": {"machine": "mac"}}
    )
    cursor.run([sys.executable, "-m", "hindsight_cursor.cli", "init", "--no-mcp"])
    cursor.hook("sessionEnd", "first")
    long = [("user", "Explain."), ("assistant", " ".join(f'Step "{n}"\nis next.' for n in range(400)))]
    hindsight.retain(bank, lines(long), document_id="lines", tags=["source:chat", "harness:codex"])
    hindsight.retain(bank, array(long), document_id="array", context="claude-code")
    hindsight.settle(bank)

    screens, api = Screens(client, bank), hindsight.client  # noqa: F811
    [stored] = api.documents.list(bank, tags=["user:ana"]).items
    assert "Cursor ana" in screens.get("documents")
    document = screens.get("document", stored.id)
    assert "Written by Cursor ana mac" in document
    assert "ana Where do refunds live? Cursor Refunds are handled" in document
    assert document.links_to(screens.url("document_text", stored.id))
    chunks = api.memories.list(bank, document_id="lines").items + api.memories.list(bank, document_id="array").items
    assert len(chunks) >= 8
    lists = [Screen(client.get(url)), screens.get("memories")]
    assert all("ana: Where do refunds live?" in screen for screen in lists)
    for screen in [*lists, screens.get("document", "lines"), screens.get("document", "array")]:
        assert 'Step "0" is next.' in screen
        assert not any(raw in screen for raw in ('"role"', "[role:", "\\n", '\\"'))
    assert 'Codex Step "0" is next.' in screens.get("document", "lines", show="chunks")
    for chunk in chunks:
        read, raw = screens.get("memory", chunk.id).text.split("Raw text")
        assert not any(mark in read for mark in ("{", "}", "\\"))
        assert chunk.text in raw

    [first] = [chunk for chunk in chunks if chunk.document_id == "lines" and "Explain." in chunk.text]
    form = screens.get("edit_memory", first.id).form()
    assert form["text"].startswith("User: Explain.")
    assert "Nothing was changed" in screens.post("edit_memory", first.id, **form)
    screens.post("edit_memory", first.id, **form | {"text": 'User: Explain "net".'})
    assert api.memories.get(bank, first.id).text == 'User: Explain "net".'


def test_a_plain_form_comes_back_to_the_feed_and_a_viewer_has_none(client, url, store, hindsight, bank, settings):
    store(note("notes", "The port is 8080."), days_ago=2)
    [fact], screens = hindsight.client.memories.list(bank).items, Screens(client, bank)
    edit, validity = (f"{screens.url(name, fact.id)}?next={url}" for name in ("edit_memory", "memory_validity"))
    form = Screen(client.get(edit)).form(text="The port is 9090.")
    assert "The port is 9090. Corrected" in Screen(client.post(edit, form, follow=True))
    assert "The port is 9090. Invalidated Undo" in Screen(client.post(validity, follow=True))
    assert "Today" not in Screen(client.get(url))
    assert client.post(validity, {"reinstate": ""}).url == url
    assert "Today" not in Screen(client.get(url))
    for foreign in ("//example.com/", "https://example.com/", "/%5Cexample.com"):
        assert client.post(validity.replace(f"={url}", f"={foreign}")).url == screens.url("memory", fact.id)

    settings.LOGIN_REQUIRED = True
    accounts.create("admin", "admin")
    client.force_login(accounts.create("viewer", "viewer"))
    screen = Screen(client.get(url))
    assert "The port is 9090." in screen
    assert "/validity/" not in screen.html
    assert client.post(validity, {"reinstate": ""}).status_code == 403


def test_a_fact_is_corrected_and_invalidated_in_its_row(site, new_page, url, store, hindsight, bank, proxy, connect):
    store(note("notes", "The port is 8080.", metadata={"user": "long-name" + "e" * 140}))
    connect(proxy)
    [fact], page = hindsight.client.memories.list(bank).items, new_page(viewport={"width": 390, "height": 800})
    page.goto(site + url)
    row = page.locator(f"#fact-{fact.id}")
    row.get_by_role("link", name="Correct").click()
    row.get_by_role("link", name="Cancel").click()
    expect(row.get_by_role("link", name="Correct")).to_be_focused()
    page.keyboard.press("Enter")
    row.get_by_label("Text").fill("The port is 9090.")
    proxy.status(500, method="PATCH")
    row.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("internal error")
    expect(row.get_by_label("Text")).to_have_value("The port is 9090.")
    assert_accessible(page)
    proxy.heal()
    hindsight.client.memories.edit(bank, fact.id, text="Theirs.")
    row.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Someone changed this to “Theirs.”")
    row.get_by_role("button", name="Save").click()
    row.get_by_role("button", name="Invalidate").click()
    expect(row.get_by_role("button", name="Undo")).to_be_focused()
    assert hindsight.client.memories.recall(bank, "port") == []
    page.keyboard.press("Enter")
    expect(row).to_contain_text("Agents can recall this fact again.")
    assert [each.text for each in hindsight.client.memories.recall(bank, "port")] == ["The port is 9090."]
    assert page.url == site + url
    for screen in (url, Screens(None, bank).url("documents"), Screens(None, bank).url("document", "notes")):
        page.goto(site + screen)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
