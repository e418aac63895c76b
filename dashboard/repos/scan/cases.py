"""A case is one agent, through one plugin, with one bank, in one repo: the unit that gets a verdict."""

from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

from dashboard.git.checkouts import Checkout
from dashboard.hindsight.addresses import public_url
from dashboard.plugins.catalog import UNIFIED, Plugin, agent_label
from dashboard.plugins.servers import same_server
from dashboard.plugins.settings import Setup
from dashboard.repos.records.activity import Session, Signal, Tally
from dashboard.repos.records.events import Event, Step, newest
from dashboard.repos.records.states import PluginSession, PluginState
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.bank_contents import BankContents, StoredConversation
from dashboard.server.addresses import EmbeddedAddress


@dataclass(eq=False)
class Repo:
    name: str
    checkout: Checkout | None = None
    """None for a repo that is known only by its name."""
    folders: set[Path] = field(default_factory=set)
    """Its worktrees and subfolders in which agents ran or are installed."""

    @property
    def root(self) -> Path | None:
        return self.checkout.root if self.checkout else None


@dataclass
class AgentRecords:
    """What is known of one plugin under one agent, across all repos."""

    state: PluginState
    events: list[Event] = field(default_factory=list)
    installs: list[Setup] = field(default_factory=list)
    rival: Setup | None = None
    """Another plugin that is installed for the same agent and should be preferred."""
    usage_since: date = date.max
    """The first day that the usage log is known to cover."""
    unplaced_injections: set[date] = field(default_factory=set)
    """The days on which a session was given memory, and the log does not say in which repo."""

    @cached_property
    def unplaced_events(self) -> list[Event]:
        return [event for event in self.events if not (event.bank or event.folder or event.inferred)]

    @cached_property
    def unplaced_recalls(self) -> dict[str, datetime]:
        """By bank, when a recall last worked that names no folder."""
        return {e.bank: e.at for e in self.events if e.step == "recall" and e.answered and not e.folder}

    @cached_property
    def last_request(self) -> Event | None:
        """The unified plugin logs a retain as accepted even when it sent nothing, so that does not count."""
        return newest(
            event
            for event in self.events
            if event.step in ("recall", "pages", "retain") and not event.inferred
            if event.outcome == "error" or (event.answered and (event.plugin, event.step) != (UNIFIED.id, "retain"))
        )

    @cached_property
    def last_accepted(self) -> Event | None:
        return newest(e for e in self.events if (e.step, e.outcome) == ("retain", "ok") and not e.inferred)


@dataclass(eq=False)
class Case:
    repo: Repo | None
    setup: Setup
    bank: str
    agent: AgentRecords
    bank_cache: BankCache | None
    """None when the server is not consulted."""
    now: datetime
    checkout: Checkout | None = None
    configured_bank: str = ""
    events: list[Event] = field(default_factory=list)
    bank_events: list[Event] = field(default_factory=list)
    """What the unified plugin's git ingester did to the bank."""
    documents: list[StoredConversation] = field(default_factory=list)
    """Newest first."""
    sessions: list[PluginSession] = field(default_factory=list)
    reached: bool = False
    flaws: list[str] = field(default_factory=list)
    embedded: EmbeddedAddress | None = None
    server_records: AgentRecords | None = None
    """The agent's records with this case's URL and token. None when its config names only one server."""
    seen_sessions: list[Session] = field(default_factory=list)
    tallies: list[tuple[Signal, Tally]] = field(default_factory=list)

    @property
    def plugin(self) -> Plugin:
        return self.setup.plugin

    @property
    def label(self) -> str:
        return agent_label(self.setup.agent) or "The unified plugin"

    @property
    def same_server_records(self) -> AgentRecords:
        """The agent's records that were made with this case's URL and token."""
        return self.server_records or self.agent

    @property
    def reached_bank(self) -> str:
        """The bank itself, where the plugin's id is an alias."""
        return self.bank_cache.resolve(self.bank) if self.bank_cache and not self.elsewhere else self.bank

    @property
    def has_model(self) -> bool | None:
        """Whether its server has a language model, if we can ask that server."""
        return self.bank_cache.has_model if self.bank_cache and not (self.elsewhere or self.bank_cache.error) else None

    @property
    def uses_embedded(self) -> bool:
        return bool(self.embedded and self.embedded.matches(self.url, self.setup.token))

    def changed_since(self, moment: datetime) -> bool:
        return (self.setup.config.modified or moment) > moment

    def was_connected_since(self, moment: datetime) -> bool:
        """Whether the config has since been given the URL and token that the dashboard itself uses with success."""
        ours, setup = self.bank_cache, self.setup
        if not ours or ours.error or not ours.listed_at or not self.changed_since(moment):
            return False
        return setup.token.strip() == ours.token and same_server(setup.url, ours.url)

    @property
    def is_moved(self) -> bool:
        """The config has named another bank since this one was last used."""
        return self.configured_bank not in ("", self.bank) and self.changed_since(self.active_at or self.now)

    @property
    def is_gone(self) -> bool:
        """Its repo's folder has been renamed or deleted."""
        return bool(self.repo and self.repo.root and self.setup.machine.lacks(self.repo.root))

    def began_since(self, moment: datetime) -> bool:
        start = self.last("start", "ok")
        return bool(start and not start.inferred and start.at > moment)

    @cached_property
    def contents(self) -> BankContents | None:
        return self.bank_cache.contents_of(self.bank) if self.bank_cache else None

    @property
    def recorded(self) -> bool:
        """Whether a hook on this machine left any trace."""
        return bool(self.events or self.sessions or self.reached or self.flaws)

    @property
    def is_local(self) -> bool:
        return self.recorded or bool(self.agent.installs) or self.setup.config.exists

    def last(self, step: Step, *outcomes: str) -> Event | None:
        """The latest such event, preferring any that was logged to one that is inferred."""
        matching = [e for e in self.events if e.step == step and (not outcomes or e.outcome in outcomes)]
        return newest(event for event in matching if not event.inferred) or newest(matching)

    def last_in_bank(self, step: Step, *outcomes: str) -> Event | None:
        return newest(e for e in self.bank_events if e.step == step and (not outcomes or e.outcome in outcomes))

    @property
    def active_at(self) -> datetime | None:
        times = [event.at for event in self.events if not event.inferred] + [d.at for d in self.documents[:1]]
        return max(times, default=None)

    @property
    def latest_session(self) -> PluginSession | None:
        """The plugin's latest session, if it belongs here."""
        latest = next(reversed(self.agent.state.sessions.values()), None)
        return latest if self.sessions and self.sessions[-1] is latest else None

    def documents_of(self, session: str) -> list[StoredConversation]:
        return [document for document in self.documents if document.session == session]

    @cached_property
    def recorded_url(self) -> str:
        """The server that the latest records name, which beats the config: we cannot see the agent's environment."""
        run = newest(e for e in self.bank_events if e.step == "server" and e.agent == self.setup.agent)
        # Once the ingester is switched off, its last run is never followed by another.
        if run and self.changed_since(run.at) and self.began_since(self.setup.config.modified or run.at):
            run = None
        record = run or newest(e for e in self.events if e.step in ("recall", "retain") and e.outcome != "skipped")
        return record.url if record and not self.was_connected_since(record.at) else ""

    @property
    def url(self) -> str:
        return self.recorded_url or public_url(self.setup.url)

    @property
    def other_address(self) -> bool:
        return bool(self.bank_cache and self.bank_cache.url and self.is_local) and not same_server(
            self.url, self.bank_cache.url if self.bank_cache else ""
        )

    @cached_property
    def elsewhere(self) -> bool:
        """It uses another server than ours, so our banks say nothing about it."""
        if not self.other_address:
            return False
        if not (self.recorded_url or self.setup.names_server):
            return not self.documents  # A variable that we cannot see may well name our server.
        # One server can have two addresses. Holding the very session that was last sent shows that it is ours.
        sent = self.last("retain", "ok")
        sessions = [sent.session] if sent else [session.id for session in self.sessions if not session.is_open][-1:]
        return not any(map(self.documents_of, sessions))

    @property
    def verified_contents(self) -> BankContents | None:
        """The bank's contents, if they were read without an error and on the server that this agent uses."""
        return self.contents if self.contents and not self.contents.error and not self.elsewhere else None
