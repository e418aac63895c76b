"""An exploration as JSON, for the command and for the report's screen."""

from collections.abc import Iterable, Sequence
from typing import Any

from dashboard.git import refs, urls
from explorer.agents import cap_warnings
from explorer.models import Exploration
from explorer.runs.budget import Spend

_WORST_FIRST = ("failed", "interrupted", "cancelled", "running", "queued", "capped", "done")


def summary(exploration: Exploration) -> dict[str, Any]:
    report = exploration.outcome
    pages = exploration.draft["pages"] if exploration.draft else []
    return {
        "id": exploration.pk,
        "status": exploration.status,
        "error": exploration.job.error,
        "cap": report.cap or None,
        "cap_too_small": bool(report.one_call),
        "cap_warning": cap_warnings.after(report, exploration.spent) or None,
        "repo": exploration.source,
        "commit": exploration.commit,
        "ref": ref_name(exploration) or None,
        "path": exploration.path,
        "follow": exploration.chosen.follow,
        "bank": exploration.bank,
        "runner": exploration.chosen.runner,
        "dry_run": exploration.chosen.dry_run,
        "published": report.published,
        "pages": [
            {
                "name": page["name"],
                "folder": "/".join(filter(None, [report.folder, page["folder"]])),
                "id": report.pages.get(page["key"], {}).get("id"),
                "outcome": report.pages.get(page["key"], {}).get("outcome"),
                "markdown": page["markdown"],
            }
            for page in pages
        ],
        "coverage": {
            **report.coverage,
            "files_read_by_agent": report.files_read,
            "pages_left": report.pages_left,
            "not_covered": report.not_covered,
        },
        "claims": {
            "kept": report.claims_kept,
            "carried": report.claims_carried,
            "outdated": report.claims_outdated,
            "dropped": report.dropped_count,
            "dropped_by_reason": report.claims_dropped,
        },
        "facts": {"found": report.facts_found, "chosen": report.facts_chosen, "sent": report.facts_sent},
        "spend": _spend(exploration.spent),
    }


def ref_name(exploration: Exploration) -> str:
    """The branch or tag that was read, or else what was asked for. A URL's clone has names of its own."""
    own = "" if urls.looks_remote(exploration.source) else exploration.ref
    return refs.short_name(own or exploration.chosen.ref)


def of_batch(summaries: Sequence[dict[str, Any]]) -> dict[str, Any]:
    spends = (Spend.load(each["spend"]) for each in summaries if "spend" in each)
    status = min((each["status"] for each in summaries), key=_WORST_FIRST.index)
    return {"status": status, "spend": _spend(total(spends)), "explorations": list(summaries)}


def total(spends: Iterable[Spend]) -> Spend:
    whole = Spend()
    for spend in spends:
        whole.usd += spend.usd
        whole.input_tokens += spend.input_tokens
        whole.output_tokens += spend.output_tokens
        whole.responses += spend.responses
        whole.model = spend.model or whole.model
        whole.priced &= spend.priced
        whole.cut_off |= spend.cut_off
    return whole


def _spend(spend: Spend) -> dict[str, Any]:
    return {**spend.dump(), "usd": round(spend.usd, 6), "tokens": spend.tokens}
