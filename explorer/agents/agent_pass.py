"""An agent's part of an exploration: one conversation for each task, all on one meter."""

from collections.abc import Mapping
from functools import partial

from dashboard.git.snapshot import Snapshot
from explorer.agents import claims, prompts, workspace
from explorer.agents.findings import AgentFindings, AgentTask
from explorer.agents.runners import AGENTS
from explorer.agents.runners.answers import AgentAnswer
from explorer.agents.runners.session import AgentFailed, Session
from explorer.runs.budget import TOKENS_A_READ, USD_A_READ, CapReached, Caps, Meter
from explorer.runs.progress import ProgressRecorder
from pages.standard_pages import STANDARD_PAGES

MAX_CLAIMS_AN_ANSWER = 200
MAX_GAPS = 20

_NAMES = {topic.key: topic.name for topic in STANDARD_PAGES}


def run(
    snapshot: Snapshot, maps: Mapping[str, str], findings: AgentFindings, caps: Caps, progress: ProgressRecorder
) -> None:
    """Add to `findings`. A cap or the agent's failure ends this quietly, and is noted in the report."""
    tasks = findings.tasks(snapshot)
    if not tasks:
        progress.note("Nothing has changed since the agent last finished, so it was not started")
        return
    progress.save(report={"pages_left": _names(tasks)})
    meter = Meter(caps, progress.charge)
    try:
        progress.step("Exporting the commit for the agent")
        with workspace.prepared(snapshot, progress.run.job, progress.run.check) as place:
            for index, task in enumerate(tasks):
                meter.check_room()
                progress.step(_heading(task, progress.options.runner), index, len(tasks))
                _converse(task, 1 / (len(tasks) - index), snapshot, maps, findings, place, meter, progress)
                findings.finish(task)
                progress.save(findings=findings.dump(), report={"pages_left": _names(tasks[index + 1 :])})
    except CapReached as reached:
        progress.note(f"Stopped at the {reached}")
        # A run that only works in earlier findings has caps of nothing on purpose.
        useless = reached.needed > getattr(caps, reached.cap) and bool(caps.usd or caps.tokens)
        progress.save(report={"cap": reached.cap, "one_call": reached.needed if useless else 0})
    except AgentFailed as failure:
        progress.note("The agent failed")
        progress.save(report={"agent_error": claims.tidy(str(failure))})


def _converse(
    task: AgentTask,
    share: float,
    snapshot: Snapshot,
    maps: Mapping[str, str],
    findings: AgentFindings,
    place: workspace.Workspace,
    meter: Meter,
    progress: ProgressRecorder,
) -> None:
    options = progress.options
    reads = min(meter.usd_left / USD_A_READ, meter.tokens_left / TOKENS_A_READ) * share
    session = Session(
        prompt=prompts.for_task(
            task,
            repo=snapshot.repo.name,
            export=place.export,
            history=place.history,
            maps=maps,
            findings=findings,
            options=options,
            reads=min(max(round(reads), 3), 40),
        ),
        export=place.export,
        scratch=place.scratch,
        meter=meter,
        model=options.model,
        share=share,
        check_cancelled=progress.run.check,
        on_step=progress.note,
        git_log=partial(workspace.search_log, snapshot),
    )
    seen: list[object] = []

    def take(answer: AgentAnswer) -> None:
        report = progress.report
        for reported in answer.claims[:MAX_CLAIMS_AN_ANSWER]:
            # An agent's last report often repeats its earlier ones.
            if reported in seen:
                continue
            seen.append(reported)
            try:
                report.claims_kept += findings.add(claims.checked(snapshot, reported, str(place.export)))
            except claims.ClaimDropped as dropped:
                report.drop(dropped.reason, str(dropped))
        if answer.finished:
            gaps = [*report.not_covered, *(claims.tidy(gap[:300]) for gap in answer.not_covered[:MAX_GAPS])]
            report.not_covered = list(dict.fromkeys(filter(None, gaps)))
        progress.save(findings=findings.dump())

    session.on_answer = take
    try:
        AGENTS[options.runner].run(session)
    except CapReached:
        # The last report can be the response that reaches the cap. It is paid for, so it is not asked for again.
        if not session.finished:
            raise
    finally:
        progress.report.files_read = sorted({*progress.report.files_read, *session.files_read} - {place.history})
        progress.save()


def _names(tasks: list[AgentTask]) -> list[str]:
    return [_NAMES[page] for task in tasks for page in task.pages]


def _heading(task: AgentTask, runner: str) -> str:
    subject = f"what changed since {task.since[:8]}" if task.since else f"“{_NAMES[task.pages[0]]}”"
    return f"{AGENTS[runner].label} is studying {subject}"
