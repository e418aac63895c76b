"""What is said, before an agent starts and afterwards, about a cap that does not hold or allows no call."""

from contextlib import suppress

from dashboard.text import dollars
from explorer.agents.runners import api
from explorer.agents.runners.session import AgentFailed
from explorer.runs.budget import LEAST_OUTPUT, USD_A_READ, Spend, Usage, worst_price
from explorer.runs.options import Options
from explorer.runs.reports import CAP_NAMES, ExplorationReport

#: The instructions and the tools of a first call, before anything about the repo is added.
LEAST_INPUT = 5000
UNPRICED = "{model} has no known price, so the cap on dollars does not hold it. Only the caps on tokens and time do."


def before(options: Options, repos: int = 1) -> str:
    """Empty if there is nothing to say. Several repos share the caps."""
    if not options.paid:
        return ""
    usd, tokens, model = options.max_usd / repos, options.max_tokens // repos, _priced_by_us(options)
    each = " for each repo" if repos > 1 else ""
    exact = options.runner == "api"
    effect = (
        "The agent would not start." if exact else "The agent's first response cannot be held back, and may pass it."
    )
    if tokens < (least := LEAST_INPUT + LEAST_OUTPUT):
        return f"{tokens:,} tokens{each} is too small a cap for one call, which needs at least {least:,}. {effect}"
    if model and Usage(1, 1).price(model) is None:
        return UNPRICED.format(model=model)
    if usd < (price := worst_price(model, LEAST_INPUT, LEAST_OUTPUT) if model else 0 if exact else USD_A_READ):
        return f"{dollars(usd)}{each} is too small a cap for one call, which needs {dollars(price)} or more. {effect}"
    return ""


def after(report: ExplorationReport, spend: Spend) -> str:
    if report.one_call:
        needed = dollars(report.one_call) if report.cap == "usd" else f"{report.one_call:,.0f} tokens"
        return (
            f"The cap on {CAP_NAMES[report.cap]} is too small for one call, which needs about {needed}. "
            "The agent cannot go on until it is raised."
        )
    return "" if spend.priced else UNPRICED.format(model=spend.model or "The model")


def _priced_by_us(options: Options) -> str:
    """The model whose list price counts. Claude Code and opencode state their own costs."""
    if options.runner == "api":
        with suppress(AgentFailed):
            return api.find_endpoint(options.model).model
    return options.model if options.runner == "codex" else ""
