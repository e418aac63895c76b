"""Real Hindsight servers for tests and benchmarks, run by the product's own embedded-server code.

TEST_INSTALL_DIR: where the server is installed (default: .cache/hindsight in the checkout).
TEST_KEEP_SERVERS: a folder. If set, the servers outlive the test run and later runs share them; see `keeper`.
"""

import contextlib
import os
import tempfile
import uuid
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

import httpx
import psutil

from dashboard.server.embedded import Embedded
from tests.support import model
from tests.support.waiting import eventually

CHECKOUT = Path(__file__).parents[2]
INSTALL_DIR = Path(os.environ.get("TEST_INSTALL_DIR") or CHECKOUT / ".cache/hindsight").resolve()
# Enough of the real environment to reach a package index, and none of anybody's keys or servers.
INHERITED = ("PATH", "HOME", "TMPDIR", "XDG_", "PIP_", "UV_", "HF_HUB_", "HF_ENDPOINT", "SSL_", "REQUESTS_CA_")
BASE_ENV = {
    **{name: value for name, value in os.environ.items() if name.startswith(INHERITED) or "_PROXY" in name.upper()},
    "NO_PROXY": ",".join(filter(None, [os.environ.get("NO_PROXY"), "127.0.0.1,localhost"])),
    "DASHBOARD_INSTALL_DIR": str(INSTALL_DIR),
}


class Server:
    """`.client` is the product's client; `.http` speaks the raw API, to set things up and to check on the product."""

    def __init__(self, url, token):
        self.url, self.token = url, token
        self.http = httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=300, trust_env=False
        )

    @cached_property
    def client(self):
        from dashboard.hindsight import Client

        return Client(self.url, self.token)

    def api(self, method, bank, path="", **request):
        """Call a route of one bank, such as api("GET", bank, "/knowledge-base/tree"), and return its JSON."""
        response = self.http.request(method, f"/v1/default/banks/{quote(bank, safe='')}{path}", **request)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json()

    def retain(self, bank, text, **item):
        return self.api("POST", bank, "/memories", json={"items": [{"content": text, **item}]})

    def settle(self, bank):
        """Wait until the bank has no operation queued or running, but for refreshes that wait out an interval."""

        def is_deferred(row):
            until = row.get("next_retry_at")
            return until and datetime.fromisoformat(until) > datetime.now(UTC) + timedelta(minutes=10)

        def quiet():
            rows = self.api("GET", bank, "/operations", params={"limit": 100})["operations"]
            return not any(row["status"] in ("pending", "processing") and not is_deferred(row) for row in rows)

        eventually(lambda: quiet() and quiet(), 300, f"the operations of {bank} to finish")

    def flush_traces(self):
        """Wait until every model call so far has its trace, which the server writes in batches.

        A retain ends by writing all waiting traces, of any bank, and only then notes its memories on its own.
        """
        self.retain(bank := f"flush-{uuid.uuid4().hex[:10]}", "The traces are written.")

        def noted():
            return any(
                "memory_ids" in (row["metadata"] or {}) for row in self.api("GET", bank, "/llm-requests")["items"]
            )

        eventually(noted, what="the traces to be written")
        self.settle(bank)
        self.api("DELETE", bank)

    def close(self):
        self.http.close()
        if "client" in vars(self):
            self.client.close()


def embedded(folder, model_url=None, *, env=None, **settings):
    """An embedded server in `folder`, not yet started. `settings` are HINDSIGHT_API_ variables without the prefix."""
    quick = {"WORKER_POLL_INTERVAL_MS": 100, "WORKER_TASK_RETRY_BACKOFF_SECONDS": 1, "WORKER_MAX_SLOTS": 20}
    if model_url:
        quick |= {"LLM_PROVIDER": "openai", "LLM_BASE_URL": f"{model_url}/v1", "LLM_MODEL": model.NAME}
        quick |= {"LLM_API_KEY": "scripted-model", "LLM_INITIAL_BACKOFF": 0.05, "LLM_MAX_BACKOFF": 0.2}
    variables = {f"HINDSIGHT_API_{name}": str(value) for name, value in (quick | settings).items()}
    return Embedded(Path(folder), env=BASE_ENV | (env or {}) | variables)


@contextlib.contextmanager
def private_server(model_url=None, **settings):
    """An empty server of one's own, deleted afterwards. Starting takes about 20 s."""
    with tempfile.TemporaryDirectory(prefix="hindsight-") as folder:
        handle = embedded(folder, model_url, **settings)
        try:
            status = handle.wait()
            with contextlib.closing(Server(status.url, status.token)) as server:
                yield server
        finally:
            handle.release()


def borrowed_installation(folder, parts=("venv", "model", "postgres")):
    """An installation folder of one's own, in which these parts are links to the shared ones. Needs `hindsight`."""
    folder.mkdir(parents=True)
    for part in parts:
        (folder / part).symlink_to(INSTALL_DIR / part)
        (folder / f"{part}.done").write_text((INSTALL_DIR / f"{part}.done").read_text())
    return folder


def embedded_processes(data_dir):
    """The live processes of the embedded server in this data folder, by name."""
    folder = str(Path(data_dir).resolve() / "hindsight")
    found = {}
    for process in psutil.process_iter(["cmdline", "cwd"]):
        words = " ".join(process.info["cmdline"] or [])
        if words and ((process.info["cwd"] or "").startswith(folder) or f"supervisor {folder}" in words):
            names = {"supervisor": ".supervisor ", "hindsight": "hindsight_api.main", "postgres": "bin/postgres -D"}
            found[next((name for name, sign in names.items() if sign in words), words)] = process
    return found
