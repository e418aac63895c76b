"""The requests that the unified plugin sends under Claude Code, replayed from the config in a home folder.

0.4.1 was seen to send these; for 0.8 they follow its source. The texts of missions and questions are ours.
"""

import json
import subprocess
from urllib.parse import quote

import httpx

from dashboard.repos.plugin_rules.recommended import PAGE_NAMES
from tests.repos.machines import stamp
from tests.support.waiting import eventually


def plugin_settings(mode="verbose"):
    """What its ingester puts into a bank."""
    large = {"retain_extraction_mode": mode, "retain_chunk_size": 12000}
    strategies = {"git": {"retain_extraction_mode": mode}, "gitlog": large, "conversation": large, "document": large}
    return {"retain_extraction_mode": mode, "retain_default_strategy": "git", "retain_strategies": strategies}


class Unified:
    def __init__(self, computer, version):
        self.computer, self.is_early = computer, version.startswith("0.4")
        script = computer.write("home/.hindsight/coding-agents/dist/claude-hook.js", "")
        computer.write("home/.hindsight/coding-agents/package.json", {"version": version})
        computer.write(
            "home/.claude/settings.json", {"hooks": {"Stop": [{"hooks": [{"command": f'node "{script}"'}]}]}}
        )
        self.surveys = 0

    @property
    def config(self):
        return json.loads((self.computer.home / ".hindsight/coding-agent.json").read_text())

    def session(self, name, repo, prompt, answer):
        """Returns the memories that the first prompt was given."""
        config = self.config
        self.bank = config.get("mapPathToBank", {}).get(str(repo), f"coding-agent::{repo.name}")
        self.computer.write(f"tmp/hindsight-claude-code/{name}.root", str(repo))
        self._log("session_start", bank=self.bank, **({"cold": False} if config.get("autoSeed", True) else {}))
        if config.get("autoSeed", True):
            self.surveys += config.get("codebaseSurvey", True)
            self._ingest(repo)
        given = self._inject(prompt)
        turns = [{"role": "user", "content": prompt}, {"role": "assistant", "content": answer}]
        tags = ["source:chat", "harness:claude-code"]
        self._retain(f"conversation:{name}", "\n".join(map(json.dumps, turns)), "conversation", tags)
        self.computer.write(f"tmp/hindsight-claude-code/{name}.retain.json", {"turns": 2, "bank": self.bank})
        self._log("retain_ok", session=name, turns=2)
        return given

    def search_and_read(self, query):
        hit = self._call("GET", "/knowledge-base/search", params={"q": query, "limit": 3}).json()["results"][0]
        return self._call("GET", f"/knowledge-base/pages/{hit['id']}").json()

    def _ingest(self, repo):
        mode = "verbose" if self.is_early else self.config.get("retainExtractionMode", "concise")
        held = self._call("GET", "/config").json().get("overrides", {}).get("retain_strategies") or {}
        settings = plugin_settings(mode)
        if not self.is_early:  # Of a strategy that exists, only the mode is kept in step.
            settings["retain_strategies"] |= {
                key: each | {"retain_extraction_mode": mode} for key, each in held.items()
            }
        self._call("POST", "/import", json={"version": "1", "bank": settings}).raise_for_status()
        skipped = {} if self.is_early else self.config.get("pages", {})
        for node in self._call("GET", "/knowledge-base/tree").json()["roots"]:
            if node["name"] in PAGE_NAMES and skipped.get(node["name"]) is not False:
                reply = self._call("PATCH", f"/knowledge-base/nodes/{node['id']}", json={"source_query": "Another?"})
                if reply.is_error:
                    return self._log("deepen_failed", "deepen", bank=self.bank, error=_error(reply))
        head, log = (
            subprocess.run(["git", *words], cwd=repo, capture_output=True, text=True, check=True).stdout.strip()
            for words in (["rev-parse", "HEAD"], ["log", "--format=%h%n%B"])
        )
        self._retain(f"gitlog:{repo.name}", log, "gitlog", ["source:git", "source:git-log", f"gitlog-head:{head}"])
        return self._log("deepen_done", "deepen", bank=self.bank, failures=0)

    def _inject(self, prompt):
        way = "reflect" if self.config.get("autoReflect", True) else "none"
        way = way if self.is_early else self.config.get("autoInject", way)
        if way == "recall":
            body = {"query": prompt, "types": ["observation"], "max_tokens": 2000, **self.config["recallOptions"]}
            found = self._call("POST", "/memories/recall", json=body).json()["results"]
            self._log("inject_recall", count=len(found))
            return "\n".join(each["text"] for each in found)[:7000]
        if way == "reflect":
            reply = self._call("POST", "/reflect", json={"query": prompt, "budget": "low"})
            if reply.is_error:
                self._log("reflect_failed", bank=self.bank, error=f"reflect {reply.status_code} {reply.text}")
                return ""
            self._log("reflect_ok")
            return reply.json()["text"]
        return ""

    def _retain(self, document, text, strategy, tags):
        item = {"content": text, "document_id": document, "strategy": strategy, "tags": tags}
        queued = self._call("POST", "/memories", json={"items": [item], "async": True}).json()["operation_id"]
        ended = ("completed", "failed")
        eventually(lambda: self._call("GET", f"/operations/{queued}").json()["status"] in ended, 180, "a retain")

    def _call(self, method, path, **request):
        config = self.config
        url = f"{config['apiUrl']}/v1/default/banks/{quote(self.bank, safe='')}{path}"
        headers = {"Authorization": f"Bearer {config['apiToken']}"}
        return httpx.request(method, url, headers=headers, timeout=120, trust_env=False, **request)

    def _log(self, event, harness="claude-code", **fields):
        name = "tmp/hindsight-plugin.log" if self.is_early else "home/.hindsight/coding-agents-logs/diag.jsonl"
        path = self.computer.folder / name
        line = json.dumps({"ts": stamp(), "harness": harness, "event": event, **fields})
        self.computer.write(name, f"{path.read_text() if path.exists() else ''}{line}\n")


def _error(reply):
    return f"{reply.request.method} {reply.url} -> {reply.status_code} {reply.text}"
