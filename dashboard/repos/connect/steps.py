"""What the user still has to do once the config is written, and what they should know about it."""

from collections.abc import Iterator
from typing import NamedTuple

from dashboard import terminal
from dashboard.hindsight.addresses import public_url
from dashboard.plugins import versions
from dashboard.plugins.catalog import CLINE, CURSOR, OPENCODE, UNIFIED, UNIFIED_INSTALLER
from dashboard.plugins.files import File
from dashboard.plugins.settings import Setup, sections
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.connect.targets import TargetAgent
from dashboard.server.providers import give_model


class NextStep(NamedTuple):
    text: str
    code: str = ""

    def __str__(self) -> str:
        return f"{self.text}\n{self.code}".strip()


def next_steps(target: TargetAgent) -> Iterator[NextStep]:
    if not target.installs:
        yield _installation(target)
    for install in target.installs:
        if install.problem:
            text, code = _installation(target, repair=True)
            yield NextStep(f"`{target.machine.show(install.path)}` {install.problem}. {text}", code)
    for rival in target.rivals:
        where = target.machine.show(rival.path)
        yield NextStep(f"Take the {rival.plugin.label} out of `{where}`, or each conversation is retained twice.")
    restart = "Switch hooks on in Cline's settings" if target.plugin is CLINE else f"Restart {target.label}"
    yield NextStep(f"{restart} and run a short session in a repo. Its Health tab then confirms that memory works.")


def _installation(target: TargetAgent, repair: bool = False) -> NextStep:
    """None of these commands changes a config that is already there."""
    if target.plugin is CURSOR:
        command = f"pip install --upgrade hindsight-cursor\nhindsight-cursor init{' --force' * repair} --no-mcp"
        text = "Install Cursor's plugin: run this in each repo. For a worktree or subfolder, then connect again."
        return NextStep(text, command)
    if target.plugin is CLINE:
        return NextStep(
            "Install Cline's hooks.", "pip install --upgrade hindsight-cline\nhindsight-cline install --global"
        )
    if target.plugin is OPENCODE:
        return NextStep("Install OpenCode's plugin.", OPENCODE.reinstall)
    again = "" if target.version else " If that brings a version before 0.8, connect again."
    return NextStep(f"Install the unified plugin.{again}", f"{UNIFIED_INSTALLER} {target.agent}")


def notes(target: TargetAgent, server: TargetServer, before: Setup, config: File) -> Iterator[str]:
    """`before` has the settings of today, and `config` those to come."""
    after = target.setup(config)
    if before.names_server and not server.is_at(before.url, before.token):
        whom = "Every agent with the unified plugin" if target.plugin is UNIFIED else target.label
        yield f"{whom} leaves {public_url(before.url)}. What is stored there stays there."
    yield from _overrides(target, server, config)
    for key, value, result in (
        ("disabled", True, "the plugin does nothing until you change that"),
        ("optInOnly", True, "only the repos in `optInPaths` get memory"),
        (after.retain_key, False, "no conversation is stored until you change that"),
    ):
        if after.values.get(key) is value:
            yield f"`{key}` stays {str(value).lower()}, as you set it, so {result}."
    can_recall = target.plugin is not UNIFIED or server.has_model or versions.has_model_free_settings(target.version)
    if can_recall and after.injects in ("none", "pages"):
        yield f"`{after.recall_key}` stays as you set it, so a session does not recall earlier conversations."
    yield from _model(target, server)
    if server.is_embedded:
        yield (
            "Agents reach the embedded server only while the dashboard runs. To keep it running from login, run "
            f"`{terminal.invocation()} service install`."
        )


def _overrides(target: TargetAgent, server: TargetServer, config: File) -> Iterator[str]:
    if target.plugin is UNIFIED:
        for where, section in sections(config.data):
            if isinstance(url := section.get("apiUrl"), str) and not server.is_at(url):
                name = ".".join(where)
                yield f"`{name}` keeps its own server, {public_url(url)}, and takes any other setting from the top."
        return
    for install in target.installs:
        if keys := [key for key, value in install.options.items() if config.data.get(key, value) != value]:
            named = ", ".join(f"`{key}`" for key in keys)
            yield f"The plugin's options in `{target.machine.show(install.path)}` override {named}. Take them out."


def _model(target: TargetAgent, server: TargetServer) -> Iterator[str]:
    if not server.has_model:
        yield (
            "The server has no language model, so conversations are stored and recalled word for word, at no cost. "
            f"For fact extraction, reflect and page refreshes, {give_model(server.is_embedded)} and connect again."
        )
    if target.plugin is not UNIFIED or versions.has_model_free_settings(target.version):
        return
    upgrade = f"upgrade the plugin to 0.8 (`{UNIFIED_INSTALLER} {target.agent}`)"
    version = ".".join(map(str, target.version or ()))
    if server.has_model:
        yield (
            f"Plugin {version} would rebuild explored pages as it reads the git log, so `autoSeed` switches both off. "
            f"To have the git log stored, {upgrade} and connect again."
        )
    else:
        yield (
            f"Plugin {version} stores conversations and reads pages, and the dashboard stores the git log for it. It "
            f"cannot recall without a model: {upgrade} or add a model, then connect again. Until then, Hindsight's "
            f"own MCP tools can recall: see `{terminal.invocation()} connect mcp`."
        )
