"""The flows of a repo: a varied dozen of its entry points, each with the calls that follow."""

from typing import NamedTuple

from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code
from explorer.survey.reference.commands.commands import Commands
from explorer.survey.reference.data.tables import Schema
from explorer.survey.reference.flows import entries
from explorer.survey.reference.flows.bodies import Function
from explorer.survey.reference.flows.entries import Entry
from explorer.survey.reference.flows.tracing import Step, Tracer

MAX_FLOWS = 12
MAX_TASKS = 2  # of commands and of jobs, beside routes
TRIES = 3  # for each flow that is wanted


class Flow(NamedTuple):
    entry: Entry
    first: Step


def read(code: Code, api: Api, schema: Schema, commands: Commands) -> list[Flow]:
    tracer = Tracer(code, schema)
    flows: list[Flow] = []
    tried: set[Function | str] = set()

    def follow(candidates: list[Entry], wanted: int, *, needs_storage: bool) -> None:
        wanted = min(wanted, MAX_FLOWS - len(flows))
        enough = len(flows) + wanted
        for entry in candidates[: wanted * TRIES]:
            if len(flows) == enough or tracer.bodies.exhausted:
                return
            first = tracer.start(entry.defined, entry.methods)
            if first and tried.isdisjoint([first.function, entry.name]):
                tried.update([first.function, entry.name])
                tracer.trace(first, entry.table, writes=entry.writes, needs_storage=needs_storage)
                if first.parts:
                    flows.append(Flow(entry, first))

    routes = entries.routes(api.routes, schema, code)
    stores = bool(schema.tables)
    tasks = [entries.tasks("job", commands.jobs, schema), entries.tasks("command", commands.commands, schema)]
    follow(routes, MAX_FLOWS - sum(min(len(some), MAX_TASKS) for some in tasks), needs_storage=stores)
    for some in tasks:
        follow(some, MAX_TASKS if routes else MAX_FLOWS // 2, needs_storage=stores)
    flows[:] = [flow for flow in flows if flow.first.stores] or flows
    if len(flows) < MAX_FLOWS // 2:
        follow(entries.programs(code), 1 if flows else MAX_TASKS, needs_storage=False)
    return flows
