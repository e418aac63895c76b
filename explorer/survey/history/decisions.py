"""The commits that record a decision, with the weightiest first."""

from dataclasses import dataclass

from explorer.survey.code.components import Component, Components
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import texts
from explorer.survey.history.commits import ExplainedCommit, History
from explorer.survey.history.reasons import ARGUED
from explorer.survey.history.supersessions import Supersession

#: Past the first of these, only decisions that are well argued are kept.
USUAL, MOST = 100, 300
WELL_ARGUED = 2
_YEAR = 365 * 86400


@dataclass(eq=False)
class Decision:
    commit: ExplainedCommit
    component: Component | None
    score: float
    gone: bool  # none of the files that it touched exists any longer
    superseded: Supersession | None


def decisions(
    history: History, superseded: dict[str, Supersession], inventory: Inventory, components: Components
) -> tuple[list[Decision], bool]:
    """The weightiest in order, and whether there are more."""
    superseding = {found.by.short for found in superseded.values()}
    newest = max((change.time for change in history.recent), default=0)
    found, seen = [], set()
    for commit in history.explained:
        text = (commit.subject, *commit.quote[:1])
        if not commit.weight or text in seen:  # a cherry-pick repeats its original
            continue
        seen.add(text)
        score = commit.weight * (0.75 + 0.25 / (1 + max(newest - commit.time, 0) / (4 * _YEAR)))
        score *= _bearing(commit, inventory) * (1.2 if commit.short in superseding else 1)
        if score:
            found.append((score, commit))
    found.sort(key=lambda pair: -pair[0])
    kept = found[:USUAL] + [pair for pair in found[USUAL:MOST] if pair[0] >= WELL_ARGUED]
    return [
        Decision(one, components.of_change(one.paths), score, _is_gone(one, inventory), superseded.get(one.short))
        for score, one in kept
    ], len(found) > len(kept)


def _bearing(commit: ExplainedCommit, inventory: Inventory) -> float:
    """How much the files that it touched matter to the product."""
    if not (inventory.sources and inventory.sources.keys().isdisjoint(commit.paths)):
        return 1
    if not commit.paths:  # a merge may be about anything
        return 0.8
    kinds = set()
    for path in commit.paths:
        kinds.add(Role.DOCS if texts.is_document(path) else inventory.classifier.of(path))
        if Role.PRODUCT in kinds:
            return 0.8
    return 0.45 if commit.weight >= (ARGUED if kinds <= {Role.DOCS, Role.TEST} else ARGUED / 2) else 0


def _is_gone(commit: ExplainedCommit, inventory: Inventory) -> bool:
    snapshot = inventory.snapshot
    all_known = 0 < commit.size == len(commit.paths)
    return all_known and not any(path in snapshot.files or path in snapshot.left_out for path in commit.paths)
