"""Verdicts that follow from how a plugin is installed and configured, whatever its records say."""

from datetime import timedelta

from dashboard.hindsight.addresses import public_url, url_problem
from dashboard.plugins.catalog import CLINE, CLOUD_URL, CURSOR, UNIFIED, install_command
from dashboard.plugins.files import read_text
from dashboard.plugins.installs import host_files
from dashboard.plugins.servers import wrong_suffix
from dashboard.repos.diagnosis.findings import Finding, can_connect, connect_button, connect_command, place, setting
from dashboard.repos.plugin_rules import bank_ids, ingester
from dashboard.repos.plugin_rules.typos import typos_of
from dashboard.repos.scan.cases import Case

RETIRED_AFTER = timedelta(days=14)


def retired(case: Case) -> Finding | None:
    """Records outlive the plugin that wrote them."""
    if case.agent.installs or not case.is_local:
        return None
    rival = case.agent.rival
    if rival and rival.agent == case.setup.agent:
        return Finding("off", "installed", f"The {rival.plugin.label} has replaced the {case.plugin.label}.")
    # In a copy of a home, the repo that holds the hooks may just not have been copied.
    if (
        case.recorded
        and not case.setup.machine.is_copy
        and case.active_at
        and case.now - case.active_at > RETIRED_AFTER
    ):
        cause = f"Its hooks are not registered any more, and last ran on {case.active_at:%Y-%m-%d}."
        fix = f"To use it again, run `{install_command(case.plugin, case.setup.agent)}`."
        return Finding("off", "installed", cause, fix)
    return None


def unregistered(case: Case) -> Finding | None:
    """A missing file proves nothing, and neither does one that the hooks have outlived: they may be set elsewhere."""
    setup, folders = case.setup, case.repo.folders if case.repo else set()
    installs = [each.install for each in case.agent.installs if each.install]
    if any(not (install.folder and case.repo) or install.folder in folders for install in installs):
        return None
    # The unified plugin's config serves all agents, so it does not show that this one ever ran here.
    if not (case.recorded or (setup.config.exists and case.plugin is not UNIFIED)):
        return None
    ran = max((event.at for event in case.events if not event.inferred), default=case.active_at)
    for path in host_files(setup.machine, case.plugin, setup.agent, case.checkout.folder if case.checkout else None):
        if ran and (changed := read_text(path).modified) and changed > ran:
            cause = f"`{setup.machine.show(path)}` has changed since the hooks last ran, and does not register them."
            fix = f"If they were not removed on purpose, run `{install_command(case.plugin, setup.agent)}`."
            return Finding("unconfirmed", "installed", cause, fix, reinstalls=True)
    return None


def unparsed(case: Case) -> Finding | None:
    setup = case.setup
    if not setup.config_problem:
        return None
    fallback = "Hindsight Cloud" if setup.url == CLOUD_URL else public_url(setup.url)
    cause = (
        f"`{setup.config_name}` {setup.config_problem}, so the plugin ignores the whole config, its URL, token and "
        f"bank included. Unless the agent's environment names a server, it falls back to {fallback}."
    )
    if (setup.config.has_bom or setup.config.is_wide) and not setup.config.problem:
        fix = f"Save `{setup.config_name}` as UTF-8 without a byte-order mark (BOM)."
    elif setup.config.modified is None:
        fix = f"Make `{setup.config_name}` a file that the agent's user can read."
    else:
        fix = f"Make `{setup.config_name}` one valid JSON object: double quotes, no comments, no trailing commas."
    return Finding("failing", "installed", cause, fix)


def switched_off(case: Case) -> Finding | None:
    setup = case.setup
    if setup.install and (switch := setup.install.switched_off):
        host = setup.machine.show(setup.install.path)
        return Finding("off", "fired", f"All hooks are disabled by `{switch}`.", f"Remove `{switch}` from `{host}`.")
    for key in ("disabled", "disableHooks") if case.plugin is UNIFIED else ():
        if setup.values.get(key):
            cause = f"Memory is disabled on purpose: `{key}` is set in {place(case, key)}."
            return Finding("off", "fired", cause, f"To switch it on, set {setting(case, key, 'false')}.")
    if case.checkout and not bank_ids.is_opted_in(setup, case.checkout):
        folder = setup.machine.show(case.checkout.root)
        fix = f'To opt it in, add `"{folder}"` to `optInPaths` in `{setup.config_name}`.'
        return Finding("off", "fired", "This repo is not opted in, and `optInOnly` is set.", fix)
    return None


def broken_install(case: Case) -> Finding | None:
    install, command = case.setup.install, install_command(case.plugin, case.setup.agent)
    if install and install.problem:
        cause = f"The hooks cannot run: `{case.setup.machine.show(install.path)}` {install.problem}."
        fix = f"Upgrade or reinstall: run `{command}`{' in the repo' * bool(install.folder)}."
        return Finding("failing", "installed", cause, fix, reinstalls=True)
    if case.plugin is CURSOR and case.bank.endswith("::unknown") and not any(typos_of(case.setup)):
        cause = (
            f"The bank `{case.bank}` is shared by every repo: version 0.2.0 of the plugin cannot tell which repo it "
            "is in, and registers no hook with Cursor."
        )
        return Finding("failing", "installed", cause, f"Upgrade: run `{command}` in each repo.")
    return None


def moved_port(case: Case) -> Finding | None:
    setup, embedded = case.setup, case.embedded
    # Without the token, it may be a server that has since taken that port.
    if not embedded or setup.uses_daemon or not embedded.has_token(setup.token):
        return None
    if not (port := embedded.outdated_port(setup.url, setup.token)):
        return None
    cause = (
        f"The embedded server has moved to port {embedded.port}, and {place(case, case.plugin.url_key)} still names "
        f"port {port}, so nothing is recalled or stored."
    )
    if can_connect(setup):
        return Finding("failing", "accepted", cause, f"Run {connect_command(setup)}.", connect_button(setup))
    return Finding("failing", "accepted", cause, "Set " + setting(case, case.plugin.url_key, f'"{embedded.url}"') + ".")


def bad_setting(case: Case) -> Finding | None:
    setup, key = case.setup, case.plugin.url_key
    if url_problem(setup.url) and not case.recorded_url:
        fix = f"Set `{key}` in {place(case, key)} to an address such as `http://127.0.0.1:8888`."
        return Finding("failing", "accepted", f"`{key}` is not a valid http or https URL.", fix)
    url = public_url(setup.url)
    if (suffix := wrong_suffix(url, case.bank_cache.url if case.bank_cache else "")) and not _recalls(case):
        cause = f"`{key}` ends in `{suffix}`, so every request gets 404 and nothing is stored."
        if case.plugin is UNIFIED:
            cause += " The plugin takes 404 for success, and logs `retain_ok` all the same."
        fix = "Set " + setting(case, key, f'"{url.removesuffix(suffix)}"') + "."
        return Finding("failing", "accepted", cause, fix)
    window = setup.values.get("retainEveryNTurns", 1)
    from_file = not setup.source("retainEveryNTurns").is_variable
    counts_in_python = case.plugin.state_folder and case.plugin is not CLINE
    if counts_in_python and from_file and not isinstance(window, int | float):
        fix = f"Set {setting(case, 'retainEveryNTurns', str(setup.turn_window))}, without quotes."
        return Finding("failing", "fired", "`retainEveryNTurns` is not a number, which crashes the hook.", fix)
    return None


def _recalls(case: Case) -> bool:
    """A proxy may really serve Hindsight under such a path, which a recall since the config's last change shows."""
    recall = case.last("recall")
    if not recall or not recall.answered or recall.inferred:
        return False
    return recall.at >= (case.setup.config.modified or recall.at)


def retain_off(case: Case) -> Finding | None:
    setup, key = case.setup, case.setup.retain_key
    retain = case.last("retain")
    if not setup.values.get(key):
        if case.plugin is UNIFIED:
            rest = " The bank gets git history only." if ingester.ingests_git(setup) else ""
        else:
            rest = "" if setup.values.get(setup.recall_key) else f" So is recall (`{setup.recall_key}`)."
        cause = f"Retain is disabled on purpose: `{key}` is false in {place(case, key)}.{rest}"
        return Finding("off", "accepted", cause, f"To retain conversations, set {setting(case, key, 'true')}.")
    if retain and retain.reason == "disabled":
        variable = "HINDSIGHT_RETAIN_SESSIONS" if case.plugin is UNIFIED else "HINDSIGHT_AUTO_RETAIN"
        cause = f"The last retain was skipped as disabled, though `{key}` is on in the config now."
        return Finding("off", "accepted", cause, f"Unset `{variable}` where the agent starts, and begin a new session.")
    return None
