"""What the command says before and after an exploration."""

import shlex
from typing import Any

from dashboard.git import urls
from dashboard.text import dollars
from explorer.models import Exploration, Placement
from explorer.runs import report_json
from explorer.runs.reports import CAP_NAMES


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def as_flags(values: dict[str, Any]) -> str:
    words = []
    for name, value in values.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
            continue
        for each in value if name == "exclude" else [value]:
            words += [flag(name), f"{each:.10g}" if isinstance(each, float) else str(each)]
    return shlex.join(words)


def following(run: Exploration) -> str:
    if not run.chosen.follow:
        return "New commits are not followed (--no-follow). Explore again with --follow to change that."
    if not run.ref:
        why = f"{run.chosen.ref} names a commit" if run.chosen.ref else "HEAD is detached"
        return f"New commits are not followed, because {why}. Explore again with --ref BRANCH to follow one."
    name = report_json.ref_name(run)
    subject = f"The tag {name}" if run.ref.startswith("refs/tags/") else f"The branch {name}"
    if urls.looks_remote(run.source):
        subject = f"“{name}”" if name else "The default branch"
    return f"{subject} is followed while the dashboard runs: new commits reach the pages, and no agent is started."


def exclusions_unmet(run: Exploration) -> list[str]:
    """Where something that this run left out may still be read."""
    if not (run.chosen.exclude and run.outcome.published):
        return []
    placed = Placement.objects.filter(server=run.server, identity=run.identity, path=run.path).order_by("bank")
    remarks = [
        f"The bank {other.bank} also has pages of {run.name}, and does not leave out {', '.join(lacking)}. "
        "Explore into that bank to change it."
        for other in placed.exclude(bank=run.bank)
        if (lacking := [pattern for pattern in run.chosen.exclude if pattern not in other.chosen.exclude])
    ]
    if any(page["outcome"] == "conflict" for page in run.outcome.pages.values()):
        remarks.append("A section that waits for a decision keeps its edited lines, even those about excluded paths.")
    return remarks


def closing(result: dict[str, Any]) -> list[str]:
    facts, spend, claims = result["facts"], result["spend"], result["claims"]
    remarks = list(result["coverage"].get("notes", ()))
    if spend["responses"]:
        price = dollars(spend["usd"]) if spend["priced"] else "no known price"
        remarks.append(f"Spent {spend['tokens']:,} tokens ({price}).")
        remarks.append(f"Claims kept: {claims['kept']}. Dropped: {claims['dropped']}.")
    if result["cap"]:
        remarks.append(f"Stopped at the cap on {CAP_NAMES[result['cap']]}.")
    if result["cap_warning"]:
        remarks.append(result["cap_warning"])
    if left := result["coverage"]["pages_left"]:
        how = f"Run it again with a higher {flag('max_' + result['cap'])}" if result["cap_too_small"] else ""
        remarks.append(
            f"The agent has yet to finish: {', '.join(left)}. {how or 'Run the same command again'} to continue."
        )
    if any(page["outcome"] == "conflict" for page in result["pages"]):
        remarks.append(
            "On pages marked conflict, some sections clash with someone else's text and wait for your decision in the "
            "dashboard. The other sections were renewed."
        )
    if result["pages"] and not any(page["outcome"] for page in result["pages"]):
        remarks.append(
            f"Nothing was published. “explore --publish {result['id']}” writes these pages and up to "
            f"{facts['chosen']:,} facts to {result['bank']}."
        )
    elif result["status"] in ("done", "capped"):
        remarks.append(f"Sent {facts['sent']:,} new or changed facts to {result['bank']}.")
    return remarks
