"""A scripted language model that speaks OpenAI's chat API on loopback.

Tests steer it over HTTP, because it may live in another process and serve several test runs. A rule therefore applies
only to prompts that hold its marker: put a unique word in the retained text or in the page's question.
"""

import json
import threading
import time
import traceback
import uuid
from collections import deque
from dataclasses import dataclass

import httpx

from tests.support import answers, loopback

NAME = "gpt-4o-mini"


@dataclass(frozen=True)
class Call:
    kind: str
    prompt: str
    status: int
    reply: str
    input_tokens: int
    output_tokens: int


class Model:
    """One test's hold on the scripted model."""

    def __init__(self, url, seed=""):
        self.url = url
        self.marker = f"marker{(uuid.uuid5(uuid.NAMESPACE_URL, seed) if seed else uuid.uuid4()).hex[:10]}"
        self._http = httpx.Client(base_url=url, trust_env=False, timeout=60, params={"owner": self.marker})

    def on(self, marker=None, *, kind=None, text=None, raw=None, status=200, usage=None, delay=0, times=None):
        """Add a rule for prompts that hold `marker` (by default `self.marker`). The newest matching rule wins.

        kind: only these calls (see `answers.kind_of`); by default all.
        text: what the model writes: the answer or page (kinds write and delta, the default with `text`) or the facts.
        raw: the whole reply, as a string or as JSON. status: an HTTP failure. usage: (input, output) tokens a call.
        delay: seconds before replying, cut short by `reset()`. times: the rule ends after this many calls.
        """
        kinds = [kind] if isinstance(kind, str) else kind or (["write", "delta"] if text is not None else None)
        rule = {"marker": marker or self.marker, "kinds": kinds, "text": text, "raw": raw, "status": status}
        self._http.post("/rules", json={**rule, "usage": usage, "delay": delay, "times": times}).raise_for_status()

    def calls(self, marker=None, *, kind=None):
        """The calls so far whose prompt holds the marker, oldest first."""
        seen = self._http.get("/calls", params={"marker": marker or self.marker}).raise_for_status().json()
        return [Call(**call) for call in seen if kind in (None, call["kind"])]

    def reset(self):
        """Drop this test's rules."""
        self._http.delete("/rules").raise_for_status()

    def close(self):
        self.reset()
        self._http.close()


class ModelServer(loopback.Server):
    def __init__(self):
        self.rules = []
        self.calls = deque(maxlen=5000)
        self.lock = threading.Lock()
        super().__init__(ModelHandler)

    def take_rule(self, kind, prompt):
        with self.lock:
            for rule in reversed(self.rules):
                if rule["marker"] in prompt and kind in (rule["kinds"] or [kind]) and rule["times"] != 0:
                    rule["times"] = rule["times"] and rule["times"] - 1
                    return rule
        return {}


class ModelHandler(loopback.Handler):
    def parameter(self, name):
        return httpx.URL(self.path).params.get(name, "")

    def send_json(self, value, status=200):
        self.reply(status, json.dumps(value).encode())

    def do_GET(self):
        marker = self.parameter("marker")
        self.send_json([call for call in self.server.calls.copy() if marker in call["prompt"]])

    def do_DELETE(self):
        with self.server.lock:
            self.server.rules[:] = [rule for rule in self.server.rules if rule["owner"] != self.parameter("owner")]
        self.send_json({})

    def do_POST(self):
        body = json.loads(self.read_body())
        if not self.path.startswith("/rules"):
            return self.complete(body["messages"])
        with self.server.lock:
            self.server.rules.append({**body, "owner": self.parameter("owner")})
        return self.send_json({})

    def complete(self, messages):
        prompt = "\n\n".join(message["content"] for message in messages)
        kind = answers.kind_of(messages)
        rule = self.server.take_rule(kind, prompt)
        status, reply = rule.get("status", 200), rule.get("raw")
        if status != 200:
            reply = reply or ("Incorrect API key provided." if status == 401 else f"The model failed with {status}.")
        elif reply is None:
            try:
                reply = answers.answer(kind, messages, rule.get("text"))
            except Exception:
                status, reply = 400, f"The scripted model could not read this prompt: {traceback.format_exc()}"
        content = reply if isinstance(reply, str) else json.dumps(reply)
        read, written = rule.get("usage") or (len(prompt) // 4, len(content) // 4)
        self.server.calls.append(vars(Call(kind, prompt, status, content, read, written)))

        deadline = time.monotonic() + rule.get("delay", 0)
        while time.monotonic() < deadline and rule in self.server.rules:
            time.sleep(0.05)
        if status != 200:
            return self.send_json({"error": {"message": content, "type": "scripted_error"}}, status)
        return self.send_json(
            {
                "id": f"chatcmpl-{uuid.uuid4().hex}",
                "object": "chat.completion",
                "created": int(time.time()),
                "model": NAME,
                "choices": [
                    {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
                ],
                "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
            }
        )
