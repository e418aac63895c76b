"""Initiatives and enhancements: what recent history and the changelog are about."""

import re
from collections import defaultdict

from dashboard.text import count
from explorer.survey.code.roles import Role
from explorer.survey.docs import changelog, prose
from explorer.survey.history import themes
from explorer.survey.history.commits import RecentCommit
from explorer.survey.pages import symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import cite, cite_commit, code, day, listed, quoted, text
from explorer.survey.pages.releases import Releases, add_entries
from pages.standard_pages import INITIATIVES

AREAS = 8
PER_AREA = 5
_ORDER = {"feature": 0, "change": 1, "fix": 2}


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory = analysis.inventory
    builder = PageBuilder(inventory.name, INITIATIVES)
    window = themes.window(analysis.history.recent)
    work = [change for change in window if themes.kind_of(change) != "upkeep" and _touches_product(analysis, change)]
    areas = defaultdict(list)
    for change in work:
        component = analysis.components.of_change(change.paths)
        areas[component.name if component else ""].append(change)
    busiest = sorted(areas, key=lambda name: (not name, -len(areas[name])))
    releases, mostly = Releases(inventory), [name for name in busiest[:3] if name]
    where = f" Recent work is mostly in {listed(map(code, mostly))}." if mostly else ""
    builder.paragraph(
        f"What is being built in {text(inventory.name)}, and what shipped lately.{releases.headline}{where}"
    )
    _summary(builder, window, work, where)
    releases.write_unreleased(builder)
    _threads(builder, analysis, work)
    if breaking := [one for one in window if one.breaking or re.search(r"(?i)\bdeprecate\b|drop support", one.subject)]:
        builder.heading("Breaking changes and deprecations")
        for change in breaking[:8]:
            _change(builder, change, 0.8, "breaking change or deprecation")
    _new_code(builder, analysis, window)
    if work:
        builder.heading("Recent work by component")
    for name in busiest[:AREAS]:
        changes = sorted(areas[name], key=lambda change: _ORDER[themes.kind_of(change)])
        builder.heading(text(name) or "Elsewhere", 3)
        for change in changes[:PER_AREA]:
            weight = 0.7 - 0.15 * _ORDER[themes.kind_of(change)]
            _change(builder, change, weight, f"recent work{f' on {code(name)}' if name else ''}")
        if rest := changes[PER_AREA:]:
            fixes = sum(themes.kind_of(change) == "fix" for change in rest)
            share = "all" if fixes == len(rest) else f"{fixes} of them"
            builder.bullet(f"And {len(rest)} more{f', {share} fixes' if fixes > 1 else ''}")
    releases.write_latest(builder)
    if plans := changelog.plans(inventory):
        builder.heading("Planned")
        add_entries(builder, plans, 10, 0.5, "planned")
    return [builder]


def _touches_product(analysis: RepoAnalysis, change: RecentCommit) -> bool:
    inventory = analysis.inventory
    if inventory.sources:
        return any(path in inventory.sources for path in change.paths)
    return any(inventory.roles.get(path) in (Role.PRODUCT, Role.DOCS) for path in change.paths)


def _summary(builder: PageBuilder, window: list[RecentCommit], work: list[RecentCommit], where: str) -> None:
    """Of the work on the code where there is any, so that a commit to the docs or the build leaves it as it is."""
    if not window:
        return
    kinds = [themes.kind_of(change) for change in work]
    mix = [
        count(kinds.count(kind), noun, plural)
        for kind, noun, plural in (("feature", "addition", ""), ("fix", "fix", "fixes"), ("change", "other change", ""))
        if kind in kinds
    ]
    counted = work or window
    authors = count(len({change.author for change in counted}), "author")
    oldest, newest = (f"{day(change.time)} ({cite_commit(change.short)})" for change in (counted[-1], counted[0]))
    span = f"From {oldest} to {newest}" if len(counted) > 1 else f"On {newest}"
    scope = " to the product's code, not counting upkeep," if work else ", not counting"
    summary = f"{span}, {authors} made {count(len(counted), 'commit')}{scope} merges, releases and bots."
    if mix:
        summary += f" Going by their subjects, the code gained {listed(mix)}."
    builder.paragraph(summary)
    builder.fact(summary + where, 0.8, day(counted[0].time))


def _change(builder: PageBuilder, change: RecentCommit, weight: float, about: str) -> None:
    line = f"{text(change.subject)} ({day(change.time)}, {cite_commit(change.short)})"
    builder.bullet(line)
    builder.fact(f"{about}: {line}", weight, day(change.time))


def _threads(builder: PageBuilder, analysis: RepoAnalysis, work: list[RecentCommit]) -> None:
    taken = {analysis.inventory.name.lower(), *(component.name.lower() for component in analysis.components.all)}
    found = themes.threads(work, taken, 6)
    if found:
        builder.heading("Running themes")
    for term, changes in found:
        head = f"**{quoted(term)}**, in {len(changes)} commits from {day(changes[-1].time)} to {day(changes[0].time)}"
        lines = [f"{text(change.subject)} {cite_commit(change.short)}" for change in changes[:3]]
        builder.bullet(head)
        for line in lines:
            builder.bullet(line, 1)
        builder.fact(f"a running theme is {head}: {'; '.join(lines)}", 0.75, day(changes[0].time))


def _new_code(builder: PageBuilder, analysis: RepoAnalysis, window: list[RecentCommit]) -> None:
    if len(window) < 2:
        return
    added = [
        path for path in analysis.inventory.snapshot.added_since(window[-1].short) if path in analysis.inventory.sources
    ]
    lines = []
    for path in sorted(added, key=lambda path: -analysis.inventory.sources[path].outline.lines)[:8]:
        doc = analysis.inventory.sources[path].outline.doc
        if best := [one for one in symbols.best(analysis, [path], 1) if one.symbol.doc or one.symbol.is_type]:
            lines.append(symbols.brief(analysis, best[0]))
        elif doc:
            lines.append(f"{quoted(prose.lead(doc.text))} {cite(path, doc.start, doc.end)}")
    if lines:
        builder.heading("New code")
        # The month alone, since the window's first day moves with most commits.
        builder.paragraph(f"From the largest of the new files, added in {day(window[-1].time)[:7]} or later:")
    for line in lines:
        builder.claim(line, 0.6, "newly added")
