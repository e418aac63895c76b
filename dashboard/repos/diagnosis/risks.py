"""Warnings: memory may work today and still be mixed up, doubled or about to be lost."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from urllib.parse import unquote

from dashboard.git.checkouts import Checkout
from dashboard.plugins.catalog import CLAUDE_CODE, OPENCODE, UNIFIED
from dashboard.repos.connect.configs import SHARED_AGENT_NAME, shares_banks
from dashboard.repos.diagnosis import missing_records
from dashboard.repos.diagnosis.findings import Buttons, connect_button, connect_command, join_banks, place, setting
from dashboard.repos.plugin_rules import bank_ids, ingester
from dashboard.repos.plugin_rules.typos import typos_of
from dashboard.repos.records.events import newest
from dashboard.repos.scan.bank_contents import BankContents
from dashboard.repos.scan.cases import Case, Repo
from dashboard.repos.scan.repo_index import RepoIndex
from dashboard.text import count


@dataclass(frozen=True)
class Risk:
    kind: str
    text: str
    fix: str
    bank: str = ""
    buttons: Buttons = ()


class Risks:
    """Built from the cases that are not switched off."""

    def __init__(self, cases: list[Case], repos: RepoIndex) -> None:
        self.repos = repos
        self.users: dict[str, list[Case]] = defaultdict(list)
        self.ids_by_name = {case: _id_by_name(case) for case in cases if case.bank}
        self.names = {case: _shown(case, case.repo) for case in cases if case.repo}
        for case in cases:
            if case.bank:
                self.users[case.reached_bank].append(case)

    def of(self, repo: Repo | None, cases: list[Case], main_bank: str) -> list[Risk]:
        found = [risk for case in cases for risk in self._of_case(case)]
        return [*dict.fromkeys([*found, *_split(cases if repo else [], main_bank)])]

    def _of_case(self, case: Case) -> Iterator[Risk]:
        if (contents := case.verified_contents) and contents.untagged and self._loses_documents(contents):
            yield untagged(contents)
        yield from typos(case)
        yield from _deletions(case)
        yield from self._collision(case)
        yield from _doubled(case)
        yield from _older_plugin(case)
        yield from _short_sessions(case)
        yield from _other_mcp_bank(case)
        if contents and contents.pages and (contents.pages_failed or contents.consolidation_failed):
            text = f"Pages in `{case.bank}` no longer follow new memories: a refresh or a consolidation failed."
            yield Risk("pages", text, "Retry it among the bank's failed operations.", case.bank)

    def _loses_documents(self, contents: BankContents) -> bool:
        """Without the unified plugin on this machine, a git log shows that some release of it runs elsewhere."""
        unified = [case.setup for case in self.users[contents.id] if case.plugin is UNIFIED]
        general = self.repos.inventory.setup(UNIFIED)
        return any(map(ingester.deletes_documents, unified or [general] * bool(contents.git_heads)))

    def _collision(self, case: Case) -> Iterator[Risk]:
        """Repos collide when their names give them one id. Any other way into one bank is somebody's choice."""
        setup, own = case.setup, self.ids_by_name.get(case, "")
        if not case.bank or not (case.repo or own) or any(typos_of(setup)) or case.is_gone:
            return
        others = {
            self.names[other]: self.ids_by_name[other]
            for other in self.users[case.reached_bank]
            if other.repo and other.repo is not case.repo and other.elsewhere == case.elsewhere and not other.is_gone
        }
        if not (setup.install and setup.install.folder):
            for checkout in self.repos.namesakes(bank_ids.project_named(own or case.bank, setup), case.repo):
                if bank_ids.bank_for(setup, checkout) == case.bank and not setup.machine.lacks(checkout.root):
                    others.setdefault(setup.machine.show(checkout.root), bank_ids.id_by_name(setup, checkout))
        colliding = {name for name, by_name in others.items() if own and by_name == own}
        mix = " Their memories mix." if case.plugin is UNIFIED else ""
        if ingester.deletes_documents(setup):
            mix = " Their memories mix, and each repo's session deletes or replaces the others' git log."
        if colliding:
            text = f"Banks collide: the plugin gives `{case.bank}` to {_listed(colliding)}{' too' * bool(case.repo)}"
            yield Risk("collision", f"{text}, by name.{mix}", _own_bank(case, True), case.bank)
        if case.repo and (sharing := others.keys() - colliding):
            text = f"The bank `{case.reached_bank}` is shared with {_listed(sharing)}.{mix}"
            fix = f"If that is meant, nothing needs doing. {_own_bank(case, False)}"
            yield Risk("shared", text, fix, case.reached_bank)


def untagged(contents: BankContents) -> Risk:
    shown = contents.untagged_ids
    names = ", ".join(f"`{name}`" for name in shown) + ", …" * (contents.untagged > len(shown))
    text = (
        f"`{contents.id}` holds {count(contents.untagged, 'untagged document')} ({names}). The unified plugin "
        "takes such documents for duplicate git logs, and deletes them when its next session starts."
    )
    return Risk("untagged", text, "Give each a tag before then.", contents.id)


def typos(case: Case) -> Iterator[Risk]:
    setup = case.setup
    for typo in typos_of(setup):
        banks = {bank_ids.bank_for(setup, Checkout(Path(name))) for name in ("one", "other")}
        result = f", and every repo goes to the bank `{banks.pop()}`" if len(banks) == 1 else ""
        yield Risk("template", f"{typo.problem}{result}.", f"{typo.advice}, in {place(case, typo.key)}.", case.bank)


def _id_by_name(case: Case) -> str:
    if case.checkout and case.bank == case.configured_bank:
        return bank_ids.id_by_name(case.setup, case.checkout)
    project = bank_ids.project_named(case.bank, case.setup)
    names = {case.repo.name, *(folder.name for folder in case.repo.folders)} if case.repo else {project}
    return case.bank if project and project in names else ""


def _shown(case: Case, repo: Repo) -> str:
    return case.setup.machine.show(repo.root) if repo.root else repo.name


def _listed(names: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names)[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def _split(cases: list[Case], main: str) -> Iterator[Risk]:
    banks: dict[str, list[str]] = defaultdict(list)
    for case in cases:
        if case.bank and not case.is_moved:
            banks[case.reached_bank].append(case.label)
    if len(banks) > 1:
        parts = ", ".join(f"`{bank}` ({', '.join(labels)})" for bank, labels in banks.items())
        text = f"This repo's memory is split across {len(banks)} banks, which do not see each other: {parts}."
        strays = [case for case in cases if case.plugin is not UNIFIED and case.reached_bank != main] or cases
        if connectable := [case.setup for case in strays if not is_stuck(case)]:
            commands = " and ".join(dict.fromkeys(map(connect_command, connectable)))
            buttons = tuple(button for setup in connectable for button in connect_button(setup))
            yield Risk("split", text, f"To give the repo one bank, run {commands}.", buttons=buttons)
        elif stray := next((case for case in strays if case.bank != main), None):
            yield Risk("split", text, join_banks(stray.bank, main, stray.setup), buttons=connect_button(stray.setup))
        else:
            yield Risk("split", text, "")


def is_stuck(case: Case) -> bool:
    """It is connected, but a session made its id a bank before that could become an alias.

    A bank with pages does not count: it may be that of another repo with this name.
    """
    contents = case.verified_contents
    is_own_bank = (
        contents is not None
        and contents.exists
        and not contents.pages
        and case.bank == contents.id
        and not case.is_moved
    )
    return case.plugin is not UNIFIED and shares_banks(case.setup) and is_own_bank and SHARED_AGENT_NAME in case.bank


def _older_plugin(case: Case) -> Iterator[Risk]:
    """The unified plugin says so as a session starts, also where we cannot find the older one's hooks."""
    seen, start = newest(e for e in case.agent.unplaced_events if e.step == "rival"), case.last("start", "ok")
    if seen and start and seen.at > start.at - timedelta(minutes=1):
        text = f"An older Hindsight plugin is still active in {case.label}, so each conversation is retained twice."
        yield Risk("double", text, f"Uninstall it in {case.label}, and keep the unified plugin.")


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
    text += f", and has had {len(short)}." if (short := missing_records.short_sessions(case)) else "."
    fix = missing_records.shorter_window(case)
    if case.plugin is OPENCODE and not case.setup.values.get("retainTags"):
        fix += ' Before the two plugins share a bank, set `"retainTags": ["opencode"]`.'
    yield Risk("short", text, fix)


def _deletions(case: Case) -> Iterator[Risk]:
    deleted = [event for event in case.bank_events if event.step == "deletion"]
    name = case.repo.name if case.repo else ""
    git_logs = case.verified_contents.git_heads if case.verified_contents else {}
    for event in deleted:
        if event.document == f"gitlog:{name}" and name not in git_logs:
            text = f"A session in `{event.project}` deleted this repo's git log (`{event.document}`) from their bank."
            yield Risk("deleted", text, _own_bank(case, False), case.bank)
    if lost := [e.document for e in deleted if not e.document.startswith("gitlog:") and (case.now - e.at).days < 14]:
        names = ", ".join(f"`{name}`" for name in lost[-5:])
        text = f"The unified plugin deleted {count(len(lost), 'untagged document')} from `{case.bank}`: {names}."
        yield Risk("deleted", text, "Retain what was deleted again, with a tag.", case.bank)


def _other_mcp_bank(case: Case) -> Iterator[Risk]:
    install = case.setup.install
    if not (install and install.folder and install.mcp_bank):
        return
    # A worktree's hooks have their own bank, which says nothing about this folder's file.
    others = {folder.name for folder in case.repo.folders} - {install.folder.name} if case.repo else set()
    is_elsewhere = unquote(bank_ids.project_named(case.bank, case.setup)) in others
    reached = case.bank_cache.resolve(install.mcp_bank) if case.bank_cache else install.mcp_bank
    if install.mcp_bank != case.bank and reached != case.reached_bank and not is_elsewhere:
        text = f"Cursor's MCP tools use the bank `{install.mcp_bank}`, while its hooks use `{case.bank}`."
        path = case.setup.machine.show(install.folder / ".cursor/mcp.json")
        fix = f"Run {connect_command(case.setup)}, or name the hooks' bank after `/mcp/` in `{path}`."
        yield Risk("mcp", text, fix, case.bank, connect_button(case.setup))
