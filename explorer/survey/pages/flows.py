"""How it works: the calls from the main routes, commands and jobs to storage."""

from collections import Counter
from collections.abc import Iterator

from explorer.survey.code.components import stem
from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.diagram import flowchart
from explorer.survey.pages.markup import cite, code, listed, text
from explorer.survey.reference.code import Code
from explorer.survey.reference.flows.links import Access
from explorer.survey.reference.flows.reading import Flow, read
from explorer.survey.reference.flows.tracing import Step

MAX_FACTS = 6


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    source = Code(analysis.inventory, analysis.graph, analysis.matches, analysis.names)
    flows = read(source, analysis.api, analysis.schema, analysis.commands)
    if not flows:
        return []
    page = PageBuilder(analysis.inventory.name, topics.FLOWS)
    stores = any(flow.first.stores for flow in flows)
    page.paragraph(
        f"How {text(page.repo)} works: the chain of calls{' down to storage' * stores}, step by step, behind "
        f"{listed((code(flow.entry.name) for flow in flows), 6)}."
    )
    page.paragraph(
        "These are the main calls, not all, in the order in which they are written; some run only on a condition. "
        "Middleware, permission checks, events and calls whose target the code does not declare are left out."
    )
    for at, flow in enumerate(flows):
        _write_flow(page, flow)
        if at < MAX_FACTS:
            page.fact(_summary(flow), 0.5)
    return [page]


def _write_flow(page: PageBuilder, flow: Flow) -> None:
    entry, first = flow
    page.heading(code(entry.name) if entry.kind == "route" else f"The {entry.kind} {code(entry.name)}")
    declared = "" if entry.kind == "program" else f" {cite_place(entry.at)}"
    lines = [f"The {entry.kind}{declared} runs {code(first.name) or 'its handler'} {_span(first)}."]
    lines += [_sentence(step, part) for step, part in _walk(first)]
    page.paragraph("\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1)))
    page.paragraph(_diagram(first))


def _diagram(first: Step) -> str:
    """None for a single arrow. Functions of one name are told apart by their files."""
    steps = _steps(first)
    names = Counter(step.name for step in steps)
    boxes = {step: f"{step.name} in {stem(step.site.path)}" if names[step.name] > 1 else step.name for step in steps}

    def box(part: Step | Access) -> str:
        if isinstance(part, Step):
            return boxes[part] or "handler"
        return f"table {part.table}" if part.table else "storage"

    arrows = {(box(step), box(part)): 1.0 for step, part in _walk(first)}
    return flowchart(list(dict.fromkeys(name for pair in arrows for name in pair)), arrows) if len(arrows) > 1 else ""


def _steps(first: Step) -> list[Step]:
    return [first, *(part for _, part in _walk(first) if isinstance(part, Step))]


def _walk(step: Step) -> Iterator[tuple[Step, Step | Access]]:
    for part in step.parts:
        yield step, part
        if isinstance(part, Step):
            yield from _walk(part)


def _sentence(step: Step, part: Step | Access) -> str:
    who, where = code(step.name) or "The handler", cite(step.site.path, part.line)
    if isinstance(part, Step):
        return f"{who} calls {code(part.name)} at {where}, defined at {_span(part)}."
    does = (
        f"{'writes to' if part.writes else 'queries'} the table {code(part.table)}" if part.table else "goes to storage"
    )
    return f"{who} {does} with {code(part.through) or 'SQL'} at {where}."


def _summary(flow: Flow) -> str:
    parts = [part for _, part in _walk(flow.first)]
    tables = dict.fromkeys(code(part.table) for part in parts if isinstance(part, Access) and part.table)
    through = listed((f"{code(step.name) or 'its handler'} {_span(step)}" for step in _steps(flow.first)), 4)
    reaches = f", and reaches {listed(tables)}" if tables else ""
    return f"The {flow.entry.kind} {code(flow.entry.name)} runs {through}{reaches}."


def _span(step: Step) -> str:
    return cite(step.site.path, step.function.match.line, step.function.match.end_line)
