"""Each kind of fault in plain words, with its fix."""

from dashboard.model_errors import ErrorKind
from dashboard.plugins.catalog import CLOUD_URL, UNIFIED
from dashboard.plugins.servers import same_server
from dashboard.repos.diagnosis.findings import (
    TEST_IT,
    Advice,
    can_connect,
    command,
    connect_button,
    connect_command,
    give_model,
    model_button,
    place,
    setting,
)
from dashboard.repos.records.events import Event
from dashboard.repos.records.faults import Fault
from dashboard.repos.scan.cases import Case
from dashboard.server.providers import MODEL_FORM

#: A cause and a fix. In them, {url_key} and {token_key} each come with the file that holds it.
_FAULTS = {
    "token": ("{url} rejected the plugin's token ({status})", "Set {token_key} to {token}.{or_connect}"),
    "no_token": ("{url} wants a token ({status}), and the config has none", "Set {token_key} to {token}.{or_connect}"),
    "credit": ("{url} wants payment ({status})", "Add credit to the account, or point {url_key} at your own server."),
    "refused": ("nothing listens at {url} (connection refused)", "Start Hindsight there, or correct {url_key}."),
    "host": ("the host name of {url} does not resolve", "Check the network or VPN, or correct {url_key}."),
    "network": ("the connection to {url} broke", "Check the network and any proxy, or correct {url_key}."),
    "tls": (
        "the TLS connection to {url} failed",
        "Check http or https in {url_key}. For a private authority, set `{certificates}` where the agent starts.",
    ),
    "url": ("the server's URL is not valid", "Set {url_key} to an address such as `http://127.0.0.1:8888`."),
    "route": (
        "{url} has no such route ({status}), so that URL is not the root of Hindsight's API",
        "Set {url_key} to the API's address without a path, such as `http://127.0.0.1:8888`.",
    ),
    "not_hindsight": ("{url} did not answer as Hindsight does", "Point {url_key} at the API, not at a web page."),
    "timeout": (
        "{url} was too slow and the request timed out",
        "Check the load on the server and on its language model.",
    ),
    "busy": (
        "{url} is overloaded or has hit a rate limit",
        "Give the server more capacity or a higher limit. The next session tries again.",
    ),
    "server": (
        "{url} had an internal server error ({status})",
        "The server's log has the cause. A language model that no longer answers is a common one.",
    ),
    "too_large": (
        "{url} refused the conversation as too large ({status})",
        "Raise the limit on request size in the server or the proxy in front of it.",
    ),
    "rejected": ("{url} refused the request ({status})", "The server's log has the reason. " + TEST_IT),
    "maybe_no_model": ("{url} refused the request ({status})", "The server's log has the reason. " + TEST_IT),
    "no_model": ("{url} has no language model ({status})", "Run {connect}, or {give_model}."),
    "unresolved": (
        "the plugin could not tell which repo the folder belongs to, and ran without memory",
        "Check that the folder exists and that `git status` works in it, or name its bank in `mapPathToBank`.",
    ),
    "no_bank": ("the bank does not exist on {url} ({status})", "Create the bank, or correct the plugin's `bankId`."),
    "daemon": (
        "the local daemon could not be started",
        "Check that `uv` is on the agent's PATH and `HINDSIGHT_API_LLM_PROVIDER` is set, or set {own_server}.",
    ),
    "no_uv": (
        "daemon mode needs `uv`, which is not on the agent's PATH. Any refused connections follow from that",
        "Install `uv` (`pipx install uv`) and restart the agent, or set {own_server}.",
    ),
    "no_llm": (
        "daemon mode found no language model (LLM) for the daemon",
        "Set `HINDSIGHT_API_LLM_PROVIDER` and `HINDSIGHT_API_LLM_API_KEY` where the agent starts, or set {own_server}.",
    ),
    "no_rust": (
        "daemon mode needs a Rust toolchain on this system",
        "Install Rust with `rustup` and restart the agent, or set {own_server}.",
    ),
    "input": ("the hook could not read its input from the agent", "Upgrade the plugin and the agent."),
    "transcript": ("the hook could not read the session's transcript", "Upgrade the plugin and the agent."),
    "sqlite": ("this Node.js has no SQLite, which the transcript needs", "Upgrade Node.js to 22.5 or later."),
    "other": ("the plugin logged an unknown error", TEST_IT),
}
_SUBJECTS = {
    "recall": "Recall fails",
    "retain": "Retain fails",
    "pages": "Listing pages fails",
    "git": "Git ingestion fails",
    "daemon": "The daemon is not running",
    "start": "The hook gives up",
}

_NO_QUOTA = ("its language model is out of quota or rate limited", "Raise the quota with the model's provider", "")
_NO_ANSWER = (
    "its language model did not answer",
    "Check `HINDSIGHT_API_LLM_BASE_URL` on the server",
    "Check the provider and its address",
)
_OTHER = ("extraction ended with errors", "Find the cause in the bank's operations or the server's log", "")
#: A cause, its fix, and the fix in the embedded server's model form if there is one.
_EXTRACTION = {
    ErrorKind.KEY: (
        "its language model rejected the key",
        "Correct `HINDSIGHT_API_LLM_API_KEY` on the server",
        "Correct the key",
    ),
    ErrorKind.CREDIT: _NO_QUOTA,
    ErrorKind.RATE_LIMIT: _NO_QUOTA,
    ErrorKind.TIMEOUT: _NO_ANSWER,
    ErrorKind.UNREACHABLE: _NO_ANSWER,
    ErrorKind.UNAVAILABLE: ("its language model's provider is overloaded or down", "Check the provider's status", ""),
    ErrorKind.UNKNOWN_MODEL: (
        "the provider does not know its language model",
        "Correct `HINDSIGHT_API_LLM_MODEL` on the server",
        "Correct the model's name",
    ),
}


def extraction(case: Case, kind: ErrorKind | None) -> Advice:
    """Why the server's model drew no facts from a document, and what to do, each without its full stop."""
    why, fix, in_form = _EXTRACTION.get(kind or ErrorKind.OTHER, _OTHER)
    if case.uses_embedded and in_form:
        return Advice(why, f"{in_form} in the Connection screen's model form (`{MODEL_FORM}`)", model_button(case))
    return Advice(why, fix)


def in_words(fault: Fault) -> str:
    """A clause for an error that is shown outside any verdict."""
    cause = _FAULTS.get(fault.kind, _FAULTS["other"])[0]
    return cause.format(url=fault.url or "the server", status=fault.status)


def explain(case: Case, fault: Event, also: Event | None = None) -> Advice:
    """The cause and the fix of a failed request. `also` is another step that fails in the same way."""
    cause, fix, buttons = describe(case, fault)
    subject = "Recall and retain fail" if also else _SUBJECTS[fault.step]
    if case.plugin is UNIFIED and case.setup.injects != "recall":
        subject = subject.replace("Recall", "Searching pages" if case.setup.injects == "pages" else "Reflect")
    cause = f"{subject}: {cause}."
    if fault.step == "retain":
        timed_out = fault.reason == "timeout"
        cause += " Whether anything was stored is unknown." if timed_out else " The conversation was not stored."
    if case.setup.uses_daemon and case.plugin is UNIFIED and case.setup.text("apiUrl"):
        cause += " In daemon mode, `apiUrl` is ignored."
    return Advice(cause, fix, buttons)


def describe(case: Case, fault: Event) -> Advice:
    """A clause that says what went wrong, and a sentence that says what to do."""
    setup, plugin = case.setup, case.plugin
    url = fault.url or case.url
    overridden = not same_server(url, setup.url)
    kind = "no_token" if fault.reason == "token" and not setup.token and not overridden else fault.reason
    cause, fix = _FAULTS.get(kind, _FAULTS["other"])
    if kind == "refused" and setup.uses_daemon and not overridden:
        fix = "The plugin's own daemon is not running. Restart the agent to start it, or set {own_server}."
    embedded = case.embedded if case.embedded and case.embedded.matches(url, setup.token) else None
    buttons = connect_button(setup) + model_button(case) if kind == "no_model" else ()
    if kind == "refused" and embedded and not setup.uses_daemon:
        fix = "That is the embedded server, which runs only with the dashboard. Run {install_service} to keep it up."
        if embedded.outdated_port(url, setup.token):
            fix, buttons = "The embedded server has moved to port {port}. Run {connect}.", connect_button(setup)
    is_ours = embedded or (case.bank_cache and same_server(url, case.bank_cache.url))
    if offers_connect := kind in ("token", "no_token") and is_ours and can_connect(setup):
        buttons = connect_button(setup)
    url_key = f"`{plugin.url_key}` in {place(case, plugin.url_key)}"
    self_hosted = setting(case, "serverMode", '"self-hosted"') + " with an `apiUrl`"
    words = {
        "url": f"Hindsight Cloud ({url})" if same_server(url, CLOUD_URL) else url,
        "status": fault.number,
        "url_key": url_key,
        "token_key": f"`{plugin.token_key}` in {place(case, plugin.token_key)}",
        "token": f"the token in `{setup.machine.show(embedded.token_file)}`" if embedded else _any_token(case, url),
        "or_connect": f" Or run {connect_command(setup)}, which does it." if offers_connect else "",
        "connect": connect_command(setup),
        "install_service": command("service install"),
        "give_model": give_model(case),
        "port": embedded.port if embedded else 0,
        "certificates": "NODE_EXTRA_CA_CERTS" if plugin is UNIFIED else "SSL_CERT_FILE",
        "own_server": self_hosted if plugin is UNIFIED else url_key,
    }
    return Advice(cause.format(**words), fix.format(**words), buttons)


def _any_token(case: Case, url: str) -> str:
    if same_server(url, CLOUD_URL):
        return "an API key of your Hindsight Cloud account"
    if case.bank_cache and case.bank_cache.token and same_server(url, case.bank_cache.url):
        return "the token that the dashboard uses"
    return "that server's key, which is its `HINDSIGHT_API_TENANT_API_KEY` unless it has accounts"
