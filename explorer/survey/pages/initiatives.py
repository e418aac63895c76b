"""Initiatives and enhancements: what recent history and the changelog are about."""

import re
from collections import defaultdict

from explorer.survey.code.roles import Role
from explorer.survey.docs import changelog, prose
from explorer.survey.docs.changelog import Entry
from explorer.survey.history import themes
from explorer.survey.history.commits import Change
from explorer.survey.pages import symbols
from explorer.survey.pages.draft import Draft, Findings, said
from explorer.survey.pages.markup import cite, cite_commit, code, count, day, listed, quoted, text
from pages.standard_pages import INITIATIVES

AREAS = 8
PER_AREA = 5
_ORDER = {"feature": 0, "change": 1, "fix": 2}


def write(findings: Findings) -> list[Draft]:
    inventory = findings.inventory
    draft = Draft(inventory.name, INITIATIVES)
    window = themes.window(findings.history.recent)
    work = [change for change in window if themes.kind_of(change) != "upkeep" and _touches_product(findings, change)]
    areas = defaultdict(list)
    for change in work:
        component = findings.components.of_change(change.paths)
        areas[component.name if component else ""].append(change)
    busiest = sorted(areas, key=lambda name: (not name, -len(areas[name])))
    _summary(draft, window, work, [name for name in busiest[:3] if name])
    log = changelog.read_changelog(inventory)
    draft.heading("Not yet released")
    _entries(draft, log.unreleased, 20, 0.85, "not yet released")
    if not log.unreleased:
        draft.paragraph(f"{code(log.path)} has no unreleased entries." if log.path else "The repo keeps no changelog.")
    _threads(draft, findings, work)
    if breaking := [one for one in window if one.breaking or re.search(r"(?i)\bdeprecate\b|drop support", one.subject)]:
        draft.heading("Breaking changes and deprecations")
        for change in breaking[:8]:
            _change(draft, change, 0.8, "breaking change or deprecation")
    _new_code(draft, findings, window)
    draft.heading("Recent work by component")
    if not work:
        draft.paragraph("No recent commit changes the product's code.")
    for name in busiest[:AREAS]:
        changes = sorted(areas[name], key=lambda change: _ORDER[themes.kind_of(change)])
        draft.heading(text(name) or "Elsewhere", 3)
        for change in changes[:PER_AREA]:
            weight = 0.7 - 0.15 * _ORDER[themes.kind_of(change)]
            _change(draft, change, weight, f"recent work{f' on {code(name)}' if name else ''}")
        if rest := changes[PER_AREA:]:
            fixes = sum(themes.kind_of(change) == "fix" for change in rest)
            share = "all" if fixes == len(rest) else f"{fixes} of them"
            draft.bullet(f"And {len(rest)} more{f', {share} fixes' if fixes > 1 else ''}")
    if log.latest and log.latest.entries:
        draft.heading("Latest release")
        draft.paragraph(f"{quoted(log.latest.title)} {cite(log.latest.path, log.latest.line)}")
        _entries(draft, log.latest.entries, 10, 0.55, f"released in {text(log.latest.title)}")
    if plans := changelog.plans(inventory):
        draft.heading("Planned")
        _entries(draft, plans, 10, 0.5, "planned")
    return [draft]


def _touches_product(findings: Findings, change: Change) -> bool:
    inventory = findings.inventory
    if inventory.sources:
        return any(path in inventory.sources for path in change.paths)
    return any(inventory.roles.get(path) in (Role.PRODUCT, Role.DOCS) for path in change.paths)


def _summary(draft: Draft, window: list[Change], work: list[Change], busiest: list[str]) -> None:
    if not window:
        draft.paragraph("The history holds no commit other than merges, releases and those of bots.")
        return
    kinds = [themes.kind_of(change) for change in work]
    mix = [
        count(kinds.count(kind), noun, plural)
        for kind, noun, plural in (("feature", "addition", ""), ("fix", "fix", "fixes"), ("change", "other change", ""))
        if kind in kinds
    ]
    authors = count(len({change.author for change in window}), "author")
    oldest, newest = (f"{day(change.time)} ({cite_commit(change.short)})" for change in (window[-1], window[0]))
    span = f"From {oldest} to {newest}" if len(window) > 1 else f"On {newest}"
    summary = f"{span}, {authors} made {count(len(window), 'commit')}, not counting merges, releases and bots."
    if mix:
        summary += f" Going by their subjects, the code gained {listed(mix)}"
        summary += f", most of all in {listed(map(code, busiest))}." if busiest else "."
    draft.paragraph(summary)
    draft.fact(summary, 0.8, day(window[0].time))


def _change(draft: Draft, change: Change, weight: float, about: str) -> None:
    line = f"{text(change.subject)} ({day(change.time)}, {cite_commit(change.short)})"
    draft.bullet(line)
    draft.fact(f"{about}: {line}", weight, day(change.time))


def _entries(draft: Draft, entries: list[Entry], limit: int, weight: float, about: str) -> None:
    shown = sorted(entries, key=lambda entry: bool(re.search(r"(?i)fix|bug", entry.group)))[:limit]
    for group, quote in shown:
        draft.claim(f"{f'{text(group)}: ' if group else ''}{said(quote)}", weight, about)
    if len(entries) > limit:
        draft.bullet(f"And {len(entries) - limit} more")


def _threads(draft: Draft, findings: Findings, work: list[Change]) -> None:
    taken = {findings.inventory.name.lower(), *(component.name.lower() for component in findings.components.all)}
    found = themes.threads(work, taken, 6)
    if found:
        draft.heading("Running themes")
    for term, changes in found:
        head = f"**{quoted(term)}**, in {len(changes)} commits from {day(changes[-1].time)} to {day(changes[0].time)}"
        lines = [f"{text(change.subject)} {cite_commit(change.short)}" for change in changes[:3]]
        draft.bullet(head)
        for line in lines:
            draft.bullet(line, 1)
        draft.fact(f"a running theme is {head}: {'; '.join(lines)}", 0.75, day(changes[0].time))


def _new_code(draft: Draft, findings: Findings, window: list[Change]) -> None:
    if len(window) < 2:
        return
    added = [
        path for path in findings.inventory.snapshot.added_since(window[-1].short) if path in findings.inventory.sources
    ]
    lines = []
    for path in sorted(added, key=lambda path: -findings.inventory.sources[path].outline.lines)[:8]:
        doc = findings.inventory.sources[path].outline.doc
        if best := [one for one in symbols.best(findings, [path], 1) if one.symbol.doc or one.symbol.is_type]:
            lines.append(symbols.brief(findings, best[0]))
        elif doc:
            lines.append(f"{quoted(prose.lead(doc.text))} {cite(path, doc.start, doc.end)}")
    if lines:
        draft.heading("New code")
        draft.paragraph(f"From the largest of the files added since {day(window[-1].time)}:")
    for line in lines:
        draft.claim(line, 0.6, "newly added")
