"""What the dashboard does with a report, before any bank is read."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from dashboard.access import tokens
from dashboard.access.models import AuditEntry
from dashboard.problems import Problem
from dashboard.repos.scan import scanner
from dashboard.repos.team import receiving, remotes, schema
from dashboard.repos.team.hooks import failing_hooks
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.server import connection as connections
from tests.reports.people import JSON_ONLY, agent, report
from tests.repos.machines import link


@pytest.fixture
def dev(person):
    scanner.scan(connections.current(), bank_seconds=0)
    return person("dev-1")


def test_only_a_reporters_or_an_editors_token_reports_and_a_reporters_does_nothing_else(dev, person, settings):
    editor, viewer = person("dev-2", "editor", "editor"), person("dev-3", token_role="viewer")
    assert [who.report(agent()).status_code for who in (dev, editor, viewer)] == [200, 200, 403]
    by_session = editor.browser.post("/team/reports/", report(agent()), content_type="application/json")
    assert by_session.status_code == 401
    script = Client(headers={"Authorization": f"Bearer {dev.token}"})
    assert {script.get(url).status_code for url in ("/", "/team/", "/repos/", "/account/")} == {403}
    assert list(AuditEntry.objects.values_list("user", "outcome")) == [("dev-3", "refused")]

    settings.LOGIN_REQUIRED = False
    assert dev.report(agent()).json()["person"] == "dev-1"
    assert Client().post("/team/reports/", report(), content_type="application/json").status_code == 401
    dev.token = tokens.PREFIX + "wrong"
    assert dev.report(agent()).status_code == 401


def test_a_report_speaks_for_its_own_account_and_cannot_call_itself_healthy(dev, person):
    other = person("dev-2")
    other.report(agent())
    dev.report(agent(verdict="healthy", person="dev-2"), person="dev-2", user="dev-2")
    assert dev.rows() == [("dev-1", "shop", "unconfirmed"), ("dev-2", "shop", "failing")]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"{", 400, "malformed"),
        (b"[" * 100_000, 400, "malformed"),
        (b"\xff\xfe", 400, "malformed"),
        (report(agent(verdict="fine")), 400, "agents.0.verdict"),
        (report(agent(cause="x" * 4000)), 400, "agents.0.cause"),
        (report(agent(last_recall="9999-12-31T23:59:59Z")), 400, "agents.0.last_recall"),
        (report(agent(activity=[{"day": "2026-01-01", "reads": -1}])), 400, "activity.0.reads"),
        (report(*[agent()] * (schema.MAX_AGENTS + 1)), 400, "at most 2000"),
        (report(agent(), padding="x" * schema.MAX_BYTES), 413, "4 MB"),
        ({"format": 2, "rows": []}, 400, "Upgrade hindsight-dashboard on the team's dashboard"),
        (report(format=0), 400, "Upgrade hindsight-dashboard on the reporting machine"),
        (report(at=timezone.now() - timedelta(minutes=1)), 409, "before the last report"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_report_is_refused_with_its_cause_and_changes_nothing(dev, body, status, words):
    dev.report(agent("blog"))
    response = dev.send(body)
    assert (response.status_code, words in response.json()["error"]) == (status, True), response.text
    assert dev.rows() == [("dev-1", "blog", "failing")]


def test_too_frequent_reports_hold_up_no_other_machine(dev, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    answers = [dev.report(agent()) for _ in range(receiving.REPORTS_A_MINUTE + 1)]
    assert [answer.status_code for answer in answers[-2:]] == [200, 429]
    assert answers[-1]["Retry-After"] == "60"
    assert dev.report(agent(), machine=2).status_code == 200
    time_machine.shift(60)
    assert dev.report(agent()).status_code == 200


def test_a_wrong_clock_and_another_release_are_marked_and_lock_nobody_out(dev):
    ahead = timezone.now() + timedelta(days=400)
    recalled = (ahead - timedelta(hours=1)).isoformat()
    notes = dev.report(agent(last_recall=recalled, unheard_of=1), at=ahead, release="9.0.0").json()["notes"]
    assert "1 year ahead" in notes[0]
    assert "release 9.0.0" in notes[1]
    assert abs(timezone.now() - timedelta(hours=1) - AgentStatus.objects.get().recall_at) < timedelta(minutes=2)
    assert "1 year ahead" in dev.browser.get("/team/").text
    assert dev.report(agent()).json()["notes"] == []


def test_a_quiet_machine_is_shown_as_quiet_and_its_failure_stands(dev, time_machine):
    dev.report(agent("blog", "waiting"), agent())
    dev.report(agent("docs", "waiting"), machine=2, repeats=False)
    time_machine.move_to(timezone.now() + timedelta(minutes=31))
    rows = {row["repo"]: (row["verdict"], row["quiet"]) for row in dev.status()["agents"]}
    assert rows == {"shop": ("failing", True), "blog": ("unknown", True), "docs": ("waiting", False)}
    assert "Gone quiet" in dev.browser.get("/team/").text
    failures = sorted((each.in_doubt, each.subject) for each in failing_hooks(connections.current()))
    assert failures == [(False, "Claude Code in shop, dev-1 on laptop-1"), (True, "")]
    time_machine.shift(receiving.FORGET_AFTER)
    receiving.forget_old()
    assert not AgentStatus.objects.exists()


def test_the_grid_puts_the_worst_first_and_says_each_cause_once(dev, person):
    dev.report(agent("blog", "waiting"))
    person("dev-2").report(agent("shop"), agent("api"), agent("blog", "off", remote="example.com/other/blog"))
    screen = dev.browser.get("/team/")
    grid = screen.context["grid"]
    assert [name for _, name in grid.columns] == ["api", "shop", "example.com/acme/blog", "example.com/other/blog"]
    assert [(line.machine.person, line.cells) for line in grid.lines] == [
        ("dev-2", ["failing", "failing", "", "off"]),
        ("dev-1", ["", "", "waiting", ""]),
    ]
    assert screen.text.count("The server rejected the token.") == 1
    assert "Set <code>apiToken</code>" in screen.text
    for query in ("state=failing", "q=API", f"repo={grid.columns[0][0]}"):
        assert [line.machine.person for line in dev.browser.get(f"/team/?{query}").context["grid"].lines] == ["dev-2"]
    poll = {"seen": screen.context["version"]}
    dev.report(agent("blog"))
    assert dev.browser.get("/team/", poll, headers={"HX-Request": "true"}).status_code == 200


def test_a_repos_activity_adds_up_its_people_and_a_quiet_machine_makes_it_a_lower_bound(dev, person, time_machine):
    def activity():
        scanner.scan(connections.current(), bank_seconds=0)
        return dev.browser.get(link(connections.current(), "shop") + "activity/", headers=JSON_ONLY).json()

    today = timezone.now()
    day = {"day": f"{today:%Y-%m-%d}", "sessions": 2, "given_memory": 1, "searches": 3, "reads": 0}
    dev.report(agent(activity=[day]))
    behind = today - timedelta(days=30)
    person("dev-2").report(agent(activity=[day | {"day": f"{behind:%Y-%m-%d}"}]), at=behind)
    assert [each["person"] for each in activity()["agents"]] == ["dev-1", "dev-2"]
    totals = {"sessions": 4, "given_memory": 2, "searches": 6, "reads": 0, "credited": None, "at_least": []}
    assert activity()["totals"] == totals
    screen = dev.browser.get(f"/team/machines/{ReportingMachine.objects.get(user=dev.user).pk}/").text
    assert "3 searches, 0 reads in 14 days. Memory credited: not measured" in screen
    time_machine.move_to(today + timedelta(hours=1))
    assert activity()["totals"]["at_least"] == ["sessions", "given_memory", "searches", "reads"]


def test_a_machine_is_forgotten_by_its_owner_or_an_admin(person):
    owner, editor, admin = person("dev-1", "editor"), person("dev-2", "editor"), person("lead", "admin")
    for machine in (1, 2):
        owner.report(agent(), machine=machine)
    first, second = (f"/team/machines/{each.pk}/forget/" for each in ReportingMachine.objects.order_by("pk"))
    assert editor.browser.post(first).status_code == 403
    assert [owner.browser.post(first).status_code, admin.browser.post(second).status_code] == [302, 302]
    assert not AgentStatus.objects.exists()


def test_clones_match_by_remote_whatever_its_form():
    forms = [
        "git@example.com:Acme/shop.git",
        "https://u:secret@example.com/acme/shop/",
        "ssh://git@example.com:22/acme/shop",
    ]
    assert set(map(remotes.normalize, forms)) == {"example.com/acme/shop"}
    assert remotes.normalize("file:///srv/git/shop.git") == remotes.normalize("/srv/git/shop.git/")
    assert "srv" not in remotes.normalize("/srv/git/shop.git")
    assert remotes.repo_key("", "api", "one") != remotes.repo_key("", "api", "two")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from([*schema.Report.model_fields, *schema.Agent.model_fields]), JSON)
def test_any_value_in_any_field_is_refused_or_comes_out_printable(field, value):
    body = report(agent() | {field: value})
    try:
        parsed = schema.parse(json.dumps(body | ({field: value} if field in body else {})).encode())
    except Problem as problem:
        assert str(problem).startswith("The report is")
    else:
        assert "\\u0000" not in parsed.model_dump_json()


def test_reported_text_cannot_turn_a_screen_backwards():
    parsed = schema.parse(json.dumps(report(agent(cause="No \u202etoken\u2069."))).encode())
    assert parsed.agents[0].cause == "No token."


def test_a_machine_too_many_is_refused_and_the_others_go_on(dev, monkeypatch):
    monkeypatch.setattr(receiving, "MAX_MACHINES", 2)
    answers = [dev.report(agent(), machine=number) for number in (1, 2, 3, 1)]
    assert [each.status_code for each in answers] == [200, 200, 400, 200]
    assert "may have 2 machines" in answers[2].json()["error"]
