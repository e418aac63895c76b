"""The real CLIs and the `api` runner against a scripted model."""

import json
import os

import pytest

from explorer.agents.runners import AGENTS, environment
from explorer.agents.runners.session import AgentFailed, Session
from explorer.runs.budget import CapReached, Caps, Meter
from tests.explorer import agents
from tests.explorer.scripted import Reply, claim, findings

FINDING = claim("Orders are totalled in cents.", "shop.py", quote="def total")


class Cancelled(Exception):
    pass


@pytest.fixture
def session(tmp_path):
    export, scratch = tmp_path / "export", tmp_path / "scratch"
    export.mkdir()
    scratch.mkdir()
    (export / "shop.py").write_text("def total(order):\n    return 'in cents'\n")
    session = Session("Survey this.", export, scratch, Meter(Caps()))
    session.claims = []
    session.on_answer = lambda answer: session.claims.extend(answer.claims)
    return session


@pytest.fixture(params=list(AGENTS))
def runner(request, log_in, agent_home):
    log_in(request.param)
    yield AGENTS[request.param]
    assert not agents.running(agent_home)


def test_an_agent_reads_the_export_and_nothing_else_and_reports(runner, scripted, session, agent_home):
    (agent_home / "private.txt").write_text("a private note")
    scripted.play(
        Reply(read=f"{session.export}/shop.py"),
        Reply(read=f"{agent_home}/private.txt"),
        Reply(answer=findings(FINDING)),
    )
    assert runner.readiness().ready

    runner.run(session)

    assert session.claims == [FINDING]
    assert session.files_read == {"shop.py"}
    assert "in cents" in scripted.heard
    assert "a private note" not in scripted.heard
    spend = session.meter.spend
    assert (spend.input_tokens, spend.output_tokens) == (1000 * len(scripted.requests), 100 * len(scripted.requests))
    assert spend.usd > 0
    assert not (agent_home / "marker").exists()
    assert not list(agent_home.glob(".codex/sessions/**/*.jsonl"))


def test_a_model_that_never_stops_is_stopped_with_what_it_had_found(runner, scripted, session):
    session.meter = Meter(Caps(usd=0.05))
    costly = {"read": f"{session.export}/shop.py", "input_tokens": 2000, "output_tokens": 500, "seconds": 0.3}
    scripted.play(Reply(text=json.dumps(findings(FINDING, finished=False)), **costly), Reply(**costly))

    with pytest.raises(CapReached, match="dollar"):
        runner.run(session)

    spend = session.meter.spend
    assert session.claims == [FINDING]
    assert len(scripted.requests) - spend.responses <= spend.cut_off
    assert 0.02 < spend.usd <= 0.05 + (runner.name != "api") * spend.usd / spend.responses


def test_an_agent_that_says_it_has_finished_and_goes_on_is_held_to_the_cap(log_in, scripted, session):
    log_in("opencode")
    session.meter = Meter(Caps(usd=0.05, seconds=120))
    costly = {"read": f"{session.export}/shop.py", "input_tokens": 2000, "output_tokens": 500, "seconds": 0.3}
    scripted.play(Reply(text=json.dumps(findings(FINDING)), **costly), Reply(**costly))

    with pytest.raises(CapReached, match="dollar"):
        AGENTS["opencode"].run(session)

    assert session.meter.spend.usd < 0.07


def test_a_rejected_key_is_named(runner, scripted, session):
    scripted.play(Reply(status=401))
    with pytest.raises(AgentFailed, match="401") as failure:
        runner.run(session)
    assert "scripted-key" not in str(failure.value)
    assert session.meter.spend.usd == 0


def test_cancelling_ends_an_agent_that_is_waiting_for_its_model(runner, scripted, session):
    def check_cancelled():
        if scripted.requests:
            raise Cancelled

    scripted.play(Reply(hang=True))
    session.check_cancelled = check_cancelled
    with pytest.raises(Cancelled):
        runner.run(session)
    assert session.meter.spend.cut_off


def test_an_agent_that_only_asks_a_question_has_failed(runner, scripted, session):
    scripted.play(Reply(text="Which folder should I look at?"))
    with pytest.raises(AgentFailed, match="It said: Which folder should I look at"):
        runner.run(session)


def test_claude_without_a_login_fails_with_its_own_words(log_in, monkeypatch, session):
    log_in("claude")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert not AGENTS["claude"].readiness().ready
    with pytest.raises(AgentFailed, match=r"(?i)log ?in"):
        AGENTS["claude"].run(session)


def test_codex_cannot_write_or_see_its_key(log_in, scripted, session):
    log_in("codex")
    command = f"echo x > {session.export}/written; export; /bin/cat {session.export}/shop.py"
    scripted.play(Reply(call=("exec_command", {"cmd": command})), Reply(answer=findings()))
    AGENTS["codex"].run(session)
    assert "in cents" in scripted.heard
    assert "scripted-key" not in scripted.heard
    assert os.listdir(session.export) == ["shop.py"]


@pytest.mark.parametrize("name", agents.CLIS)
def test_a_cli_that_is_not_installed_cannot_be_chosen(name):
    readiness = AGENTS[name].readiness()
    assert not readiness.usable
    assert "not on PATH" in readiness.detail


def test_an_agents_environment_holds_none_of_our_secrets(monkeypatch):
    ours = ("HINDSIGHT_API_TOKEN", "HINDSIGHT_API_LLM_API_KEY", "DASHBOARD_EXPLORE_API_KEY", "DATABASE_URL", "GH_TOKEN")
    for name in (*ours, "MISTRAL_API_KEY"):
        monkeypatch.setenv(name, "secret")
    env = environment.for_agent(["*_API_KEY"])
    assert "MISTRAL_API_KEY" in env
    assert not set(ours) & set(env)


def test_the_api_runner_speaks_to_an_anthropic_endpoint_and_reads_history(log_in, monkeypatch, scripted, session):
    log_in("api")
    monkeypatch.setenv("DASHBOARD_EXPLORE_BASE_URL", scripted.url)
    session.model, session.git_log = "anthropic:claude-sonnet-4-6", lambda path, text: f"commit about {text}"
    scripted.play(
        Reply(call=("git_log", {"containing": "rounding"})),
        Reply(call=("grep", {"pattern": "c.nts"})),
        Reply(answer=findings(FINDING)),
    )
    AGENTS["api"].run(session)
    assert "commit about rounding" in scripted.heard and "shop.py:2:" in scripted.heard
    assert (session.claims, session.meter.spend.usd) == ([FINDING], pytest.approx(3 * 0.0045))
