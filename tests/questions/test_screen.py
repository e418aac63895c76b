"""The Questions screen, against real servers."""

import html
import sys
import uuid

from django.apps import apps
from django.urls import reverse

from dashboard.access.models import AuditEntry
from pages.questions import reading
from tests.questions.conftest import JSON, Agent, logged_bank, url
from tests.repos.machines import Computer
from tests.repos.test_real_cursor import Cursor
from tests.support.browser import assert_accessible

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
PLUGIN = (
    "A developer is starting a coding session in this repository with this goal:\n\n<goal>\n{}\n</goal>\n\n"
    "Report what this bank's history genuinely bears on that goal."
)


def everything_stored():
    return repr([list(model._base_manager.values()) for model in apps.get_models()])


def test_questions_are_shown_with_what_came_back_and_never_stored(
    connect, hindsight_llm, bank, people, caplog, settings
):
    caplog.set_level("DEBUG")
    connect(hindsight_llm)
    agent, editor, word = logged_bank(hindsight_llm, bank), people["editor"], f"zq{uuid.uuid4().hex[:8]}"
    agent.http("reflect", PLUGIN.format(f"Fix the {word} importer"))
    agent.http("reflect", "Who owns billing?", include={"facts": {}})
    agent.mcp("reflect", query="Who is on call?")
    agent.mcp("recall", query=f"<intruder>{word}</intruder> with {SECRET}")
    hindsight_llm.retain(bank, 'The gateway listens on port 8443. Zoë\'s "deploys" run on Fridays.')
    hindsight_llm.settle(bank)
    agent.http("recall", "Which port does the gateway listen on?")
    agent.http("recall", "Which port wine goes with sourdough, stilton or cheddar, at a Christmas dinner?")
    agent.http("recall", "A broken call", query_timestamp="never")
    agent.http("reflect", "Which port?")
    agent.mcp("recall", query="When do Zoë's deploys run?")
    agent.mcp("recall", query="A broken tool call", query_timestamp="never")
    agent.wait_for_entries(10)

    reply = editor.get(url(bank), headers=JSON)
    found = {each["question"]: each for each in reply.json()["questions"]}
    assert [(each["question"], each["transport"], each["outcome"]) for each in found.values()] == [
        ("A broken tool call", "mcp", "failed"),
        ("When do Zoë's deploys run?", "mcp", "found"),
        ("Which port?", "http", "answered"),
        ("A broken call", "http", "failed"),
        ("Which port wine goes with sourdough, stilton or cheddar, at a Christmas dinner?", "http", "weak"),
        ("Which port does the gateway listen on?", "http", "found"),
        (f"<intruder>{word}</intruder> with [masked]", "mcp", "nothing"),
        ("Who is on call?", "mcp", "declined"),
        ("Who owns billing?", "http", "nothing"),
        (f"Fix the {word} importer", "http", "declined"),
    ]
    assert 'Zoë\'s "deploys" run on Fridays.' in found["When do Zoë's deploys run?"]["memories"][0]
    assert "8443" in found["Which port?"]["answer"]
    screen = editor.get(url(bank, show="nothing"))
    assert screen.text.count("Write this page") == 5
    assert "&lt;intruder&gt;" in screen.text
    assert not [text for text in ("<intruder>", SECRET, "A broken", "Which port?") if text in screen.text]

    link = found[f"Fix the {word} importer"]["write_url"]
    form = editor.get(link)
    assert word not in link
    assert (
        form.context["form"]["question"].value() == form.context["place"]["name"].value() == f"Fix the {word} importer"
    )
    assert all("no-store" in each["Cache-Control"] for each in (reply, screen, form))
    assert [people["viewer"].get(each).status_code for each in (url(bank), link)] == [403, 403]
    assert editor.get(url(bank, "write", entry=uuid.uuid4(), at="2026-01-01")).status_code == 404

    assert bank in everything_stored()
    files = b"".join(path.read_bytes() for path in settings.DATA_DIR.rglob("*") if path.is_file())
    for text in (word, "sourdough", "Who owns billing", SECRET):
        assert text not in everything_stored() + caplog.text
        assert text.encode() not in files


def test_cursors_session_start_is_no_question(connection, hindsight, bank, client, tmp_path):
    agent, computer = logged_bank(hindsight, bank), Computer(tmp_path / "computer")
    cursor = Cursor(computer, computer.repo("shop"))
    config = {"hindsightApiUrl": hindsight.url, "hindsightApiToken": hindsight.token, "bankId": bank}
    computer.write("home/.hindsight/cursor.json", config)
    cursor.run([sys.executable, "-m", "hindsight_cursor.cli", "init", "--no-mcp"])
    cursor.hook("sessionStart", "first")
    agent.http("recall", "Project: shop. Who owns it?")
    agent.wait_for_entries(2)
    reply = client.get(url(bank), headers=JSON).json()
    assert [each["question"] for each in reply["questions"]] == ["Project: shop. Who owns it?"]
    assert "Left out 1 session start." in client.get(url(bank)).text


def test_only_an_admin_switches_the_log_and_is_warned_first(connection, hindsight, bank, people):
    hindsight.client.banks.create(bank)
    admin, editor, switch = people["admin"], people["editor"], url(bank, "switch")
    screen = editor.get(url(bank)).text
    assert "<strong>off</strong>" in screen
    assert "Ask an admin (the-admin)" in screen
    assert switch not in screen
    assert editor.post(switch, {"state": "on"}).status_code == 403
    settings_url = reverse("banks:settings", args=[bank])
    form = editor.get(settings_url).context["form"]
    assert "audit_log_enabled" not in form.fields
    refused = editor.post(settings_url, {"opened_on": form.initial["opened_on"], "audit_log_enabled": "True"})
    assert "Only an admin" in refused.text
    assert admin.post(switch, {"state": "yes"}).status_code == 400
    assert not hindsight.client.audit.state(bank).on

    assert switch in admin.get(url(bank)).text
    assert "The log stores prompts." in admin.get(switch).text
    assert "<strong>on</strong>" in admin.post(switch, {"state": "on"}, follow=True).text
    assert "is on" in AuditEntry.objects.filter(user="the-admin").latest("pk").detail
    (agent := Agent(hindsight, bank)).http("recall", "Asked while on")
    agent.wait_for_entries(1)
    assert "What it has stored stays" in admin.get(switch).text
    admin.post(switch, {"state": "off"})
    agent.http("recall", "Asked while off")
    screen = editor.get(url(bank)).text
    assert "from when it was on" in screen
    assert ("Asked while on" in screen, "Asked while off" in screen) == (True, False)

    # What the warning says of deleting.
    hindsight.client.banks.delete(bank)
    hindsight.client.banks.create(bank)
    assert "Asked while on" in editor.get(url(bank)).text


def test_the_servers_default_and_a_server_without_bank_settings_are_explained(connect, proxy, hindsight, bank, client):
    hindsight.client.banks.create(bank)
    proxy.rewrite(lambda reply: reply["config"].update(audit_log_enabled=True), path="/config$")
    connect(proxy)
    assert "<strong>on</strong> for this bank, by the server's default" in client.get(url(bank)).text
    assert "is as it was" in client.post(url(bank, "switch"), {"state": "off"}).text

    def older(reply):
        return reply | {"api_version": "0.9.0", "features": reply["features"] | {"bank_config_api": False}}

    proxy.rewrite(older, path="/version$")
    connect(proxy)
    screen = client.get(url(bank)).text
    assert "does not say whether the bank differs" in screen
    assert "HINDSIGHT_API_ENABLE_BANK_CONFIG_API" in screen
    assert url(bank, "switch") not in screen
    assert client.post(url(bank, "switch"), {"state": "on"}).status_code == 501


def test_reading_is_bounded_and_a_bad_entry_spoils_no_other(connect, proxy, hindsight, bank, client, monkeypatch):
    agent = logged_bank(hindsight, bank)
    hindsight.retain(bank, "The gateway listens on port 8443.")
    asked = ["Sourdough bread?", *(f"Which port does gateway {number} listen on?" for number in range(8))]
    for question in asked:
        agent.http("recall", question)
    agent.wait_for_entries(9)
    connect(proxy)
    monkeypatch.setattr(reading, "PAGE_SIZE", 5)
    monkeypatch.setattr(reading, "MAX_READ", 6)

    def stretches(address):
        while address:
            proxy.requests.clear()
            reply = client.get(address, headers=JSON).json()
            assert len(proxy.seen("/audit-logs/")) <= reply["read"] <= 6
            yield [each["question"] for each in reply["questions"]]
            address = reply["older"]

    assert list(stretches(url(bank))) == [asked[:3:-1], asked[3::-1]]
    assert list(stretches(url(bank, show="nothing"))) == [[], asked[:1]]
    assert "Look further back" in client.get(url(bank, show="nothing")).text
    for bad in ({"before": "yesterday"}, {"before": "9999-12-31T23:59-10:00"}, {"show": "all"}):
        assert f"“{next(iter(bad))}”" in client.get(url(bank, **bad), headers=JSON).json()["error"]

    def spoil(reply):
        if reply["items"]:
            gone = {"id": str(uuid.uuid4()), "started_at": reply["items"][2]["started_at"]}
            reply["items"][1:4] = [7, gone, {"id": "a", "started_at": "?"}]

    proxy.rewrite(spoil, path="/audit-logs$")
    outcomes = [each["outcome"] for each in client.get(url(bank), headers=JSON).json()["questions"]]
    assert outcomes == ["found", "unreadable", "unreadable", "unreadable", "found"]
    assert client.get(url(bank, show="nothing")).text.count("Cannot be read") == 3
    proxy.status(500, path="/audit-logs$")
    assert "internal error" in client.get(url(bank)).text


def test_a_long_tool_result_is_read_as_far_as_it_was_kept(connection, hindsight, bank, client):
    agent = logged_bank(hindsight, bank)
    for number in range(3):
        hindsight.retain(bank, f"Gateway {number} listens on a port. " + "It's the gateway's “own” port. " * 55)
    agent.mcp("recall", query="Which port does the gateway listen on?")
    agent.wait_for_entries(1)
    (found,) = client.get(url(bank), headers=JSON).json()["questions"]
    assert (found["outcome"], found["cut"]) == ("found", True)
    assert "It's the gateway's “own” port." in html.unescape(client.get(url(bank)).text)


def test_an_old_servers_list_needs_no_further_call_and_shows_a_tool_call_once(connect, proxy, hindsight, bank, client):
    def entry(name, start, end):
        times = {"started_at": f"2026-01-01T00:00:0{start}+00:00", "ended_at": f"2026-01-01T00:00:0{end}+00:00"}
        return {"id": name, "transport": "mcp", "request": {"query": "Why?"}, "response": None, **times}

    hindsight.client.banks.create(bank)
    items = [entry("again", 5, 6), entry("inner", 2, 3), entry("outer", 1, 4)]
    proxy.status(200, {"items": items, "total": 3}, when=lambda request: "action=recall" in request.query)
    connect(proxy)
    reply = client.get(url(bank), headers=JSON).json()
    assert ([each["id"] for each in reply["questions"]], reply["older"]) == (["again", "outer"], None)
    assert not proxy.seen("/audit-logs/")


def test_a_page_is_written_from_a_question_without_javascript(connection, hindsight, bank, site, new_page):
    agent = logged_bank(hindsight, bank)
    agent.http("recall", "How do we rotate keys?\n" + "Some more of a long prompt. " * 40)
    agent.wait_for_entries(1)
    page = new_page(viewport={"width": 390, "height": 800})
    for name in ("list", "switch"):
        page.goto(site + url(bank, name))
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page = new_page(java_script_enabled=False)
    page.goto(site + url(bank, show="nothing"))
    page.get_by_role("link", name="Write this page").click()
    page.get_by_role("button", name="Create page").click()
    page.wait_for_url("**/edit/")
    (node,) = hindsight.client.knowledge.tree(bank)
    question = hindsight.client.models.get(bank, node.model_id).question
    assert node.name == "How do we rotate keys?"
    assert question.startswith("How do we rotate keys?\nSome more")
    assert (question[-1], len(question) <= 600) == ("…", True)
    page.goto(site + url(bank, show="nothing"))
    assert node.id in page.get_by_role("link", name="Open its page").get_attribute("href")
