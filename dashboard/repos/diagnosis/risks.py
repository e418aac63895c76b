"""Warnings: memory may work today and still be mixed up, doubled or about to be lost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from dashboard.repos.bank_views import BankView
from dashboard.repos.cases import Case, Repo
from dashboard.repos.diagnosis import silences
from dashboard.repos.diagnosis.findings import counted, setting
from dashboard.repos.plugins import bank_ids
from dashboard.repos.plugins.catalog import CLAUDE_CODE, OPENCODE, UNIFIED, UNIFIED_INSTALLER
from dashboard.repos.register import Register


@dataclass(frozen=True)
class Risk:
    kind: str
    text: str
    fix: str
    bank: str = ""


class Risks:
    """Built from the cases that are not switched off."""

    def __init__(self, cases: list[Case], repos: Register) -> None:
        self.repos = repos
        self.users: dict[str, set[Repo]] = defaultdict(set)
        self.unified_banks = {case.bank for case in cases if case.plugin is UNIFIED}
        for case in cases:
            if case.repo and case.bank:
                self.users[case.bank].add(case.repo)

    def of(self, repo: Repo | None, cases: list[Case]) -> list[Risk]:
        found = [risk for case in cases for risk in self._of_case(case)]
        return [*dict.fromkeys([*found, *_split(cases if repo else [])])]

    def _of_case(self, case: Case) -> Iterator[Risk]:
        if (view := case.proof) and view.untagged and (case.bank in self.unified_banks or view.git_heads):
            yield untagged(view)
        yield from _deletions(case)
        yield from self._collision(case)
        yield from _doubled(case)
        yield from _short_sessions(case)
        yield from _other_mcp_bank(case)
        if view and view.pages and (view.pages_failed or view.consolidation_failed):
            text = f"Pages in `{case.bank}` no longer follow new memories: a refresh or a consolidation failed."
            yield Risk("pages", text, "Retry it among the bank's failed operations.", case.bank)

    def _collision(self, case: Case) -> Iterator[Risk]:
        show, by_accident = case.setup.machine.show, bool(bank_ids.project_named(case.bank, case.setup))
        if not case.bank or not (case.repo or by_accident):
            return
        others = {show(repo.root) if repo.root else repo.name for repo in self.users[case.bank] - {case.repo}}
        if not (case.setup.install and case.setup.install.folder):
            namesakes = self.repos.namesakes(bank_ids.project_named(case.bank, case.setup), case.repo)
            others |= {show(c.root) for c in namesakes if bank_ids.bank_for(case.setup, c) == case.bank}
        if not others:
            return
        names = ", ".join(f"`{name}`" for name in sorted(others)[:3])
        names += f" and {len(others) - 3} more" * (len(others) > 3)
        if by_accident:
            text = f"Banks collide: the plugin gives `{case.bank}` to {names}{' too' * bool(case.repo)}, by name."
        else:
            text = f"The bank `{case.bank}` is shared with {names}."
        if case.plugin is UNIFIED and case.setup.values.get("gitIngest") != "none":
            text += " Their memories mix, and each repo's session deletes or replaces the others' git log."
        yield Risk("collision" if by_accident else "shared", text, _own_bank(case, by_accident), case.bank)


def untagged(view: BankView) -> Risk:
    names = ", ".join(f"`{name}`" for name in view.untagged_ids) + ", …" * (view.untagged > len(view.untagged_ids))
    text = (
        f"`{view.id}` holds {counted(view.untagged, 'untagged document')} ({names}). The unified plugin takes such "
        "documents for duplicate git logs, and deletes them when its next session starts."
    )
    return Risk("untagged", text, "Give each a tag before then.", view.id)


def _split(cases: list[Case]) -> Iterator[Risk]:
    banks = {case.bank: [other.label for other in cases if other.bank == case.bank] for case in cases if case.bank}
    if len(banks) > 1:
        parts = ", ".join(f"`{bank}` ({', '.join(labels)})" for bank, labels in banks.items())
        text = f"This repo's memory is split across {len(banks)} banks, which do not see each other: {parts}."
        fix = f"Use the unified plugin for every agent, which gives a repo one bank: `{UNIFIED_INSTALLER} all`."
        yield Risk("split", text, fix)


def _doubled(case: Case) -> Iterator[Risk]:
    install, rival = case.setup.install, case.agent.rival
    if install and rival and rival.values.get(rival.retain_key) and not rival.values.get("disabled"):
        text = (
            f"The {case.plugin.label} and the {rival.plugin.label} are both installed for {case.label}, so each "
            "conversation is retained twice, at double the cost."
        )
        yield Risk("double", text, f"Remove the {case.plugin.label} from `{case.setup.machine.show(install.path)}`.")


def _own_bank(case: Case, by_accident: bool) -> str:
    key = {UNIFIED: "mapPathToBank", CLAUDE_CODE: "directoryBankMap"}.get(case.plugin)
    if key and case.repo and (root := case.repo.root):
        bank = f"{root.parent.name}-{root.name}" if by_accident else root.name
        entry = f'{{"{case.setup.machine.show(root)}": "{bank}"}}'
        return f"To give this repo a bank of its own, add {setting(case, key, entry)}."
    if by_accident:
        return "Rename one of the folders, or use the unified plugin with `mapPathToBank`."
    return f"To give each repo a bank of its own, set {setting(case, 'dynamicBankId', 'true')}."


def _short_sessions(case: Case) -> Iterator[Risk]:
    window = case.setup.turn_window
    if case.plugin.flushes_at_end or window == 1 or not case.is_local:
        return
    text = f"{case.label} never stores a short conversation, of fewer than {window} turns"
    text += f", and has had {len(short)}." if (short := silences.short_sessions(case)) else "."
    fix = silences.shorter_window(case)
    if case.plugin is OPENCODE and not case.setup.values.get("retainTags"):
        fix += ' Before the two plugins share a bank, set `"retainTags": ["opencode"]`.'
    yield Risk("short", text, fix)


def _deletions(case: Case) -> Iterator[Risk]:
    deleted = [event for event in case.bank_events if event.step == "deletion"]
    name = case.repo.name if case.repo else ""
    for event in deleted:
        if event.document == f"gitlog:{name}" and not (case.proof and name in case.proof.git_heads):
            text = f"A session in `{event.project}` deleted this repo's git log (`{event.document}`) from their bank."
            yield Risk("deleted", text, _own_bank(case, False), case.bank)
    if lost := [e.document for e in deleted if not e.document.startswith("gitlog:") and (case.now - e.at).days < 14]:
        names = ", ".join(f"`{name}`" for name in lost[-5:])
        text = f"The unified plugin deleted {counted(len(lost), 'untagged document')} from `{case.bank}`: {names}."
        yield Risk("deleted", text, "Store what was deleted again, with a tag.", case.bank)


def _other_mcp_bank(case: Case) -> Iterator[Risk]:
    install = case.setup.install
    if install and install.folder and install.mcp_bank not in ("", case.bank, unquote(case.bank)):
        text = f"Cursor's MCP tools use the bank `{install.mcp_bank}`, while its hooks use `{case.bank}`."
        path = case.setup.machine.show(install.folder / ".cursor/mcp.json")
        yield Risk("mcp", text, f"Name the hooks' bank after `/mcp/` in `{path}`.", case.bank)
