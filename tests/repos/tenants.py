"""A share of the real server that looks like a whole one, so that a scan meets no other test's banks."""

import json
import re
import uuid
from dataclasses import replace

BANKS = "/v1/default/banks"
TEXT = "The billing service keeps amounts as whole numbers."


class Tenant:
    def __init__(self, server, proxy):
        self.server, self.proxy = server, proxy
        self.url, self.token = proxy.url, server.token
        self.prefix = f"t{uuid.uuid4().hex[:8]}-"
        self.changes = []
        proxy.rule(self._pass_on, path=f"^{BANKS}")

    def _pass_on(self, request, forward):
        if request.path != BANKS:
            response = forward(replace(request, path=request.path.replace(f"{BANKS}/", f"{BANKS}/{self.prefix}", 1)))
        else:
            response = forward(replace(request, query=f"q={self.prefix}&limit=10000"))
        body = response.body.replace(self.prefix.encode(), b"")
        for change, path in self.changes:
            if re.search(path, request.path):
                change(reply := json.loads(body))
                body = json.dumps(reply).encode()
        return replace(response, body=body)

    def rewrite(self, change, path):
        """Have `change` edit the JSON answers of matching paths in place."""
        self.changes.append((change, path))

    def retain(self, bank, *documents, text=TEXT):
        items = [{"content": text, **document} for document in documents]
        self.server.api("POST", self.prefix + bank, "/memories", json={"items": items})

    def fill(self, banks):
        for bank, held in banks.items():
            self.server.client.banks.create(self.prefix + bank)
            if held["documents"]:
                self.retain(bank, *held["documents"])
            for name in held["pages"]:
                self.server.client.knowledge.create_page(self.prefix + bank, name, "What is it?")

    def alias(self, bank, alias):
        self.server.client.banks.add_alias(self.prefix + bank, self.prefix + alias)

    def configure(self, bank, **settings):
        self.server.client.banks.create(self.prefix + bank)
        return self.server.client.banks.update_config(self.prefix + bank, settings)

    def ask_for_model(self, bank, mode="verbose"):
        """Give a bank the strategies that the unified plugin does."""
        strategies = {name: {"retain_extraction_mode": mode} for name in ("git", "conversation")}
        self.configure(bank, retain_strategies=strategies, retain_default_strategy="git")

    def tags(self, bank):
        return {document.id: document.tags for document in self.server.client.documents.all(self.prefix + bank)}

    def banks(self):
        rows = json.loads(self.server.http.get(BANKS, params={"q": self.prefix, "limit": 10000}).content)["banks"]
        return sorted(row["bank_id"].removeprefix(self.prefix) for row in rows)

    def close(self):
        for bank in self.banks():
            self.server.api("DELETE", self.prefix + bank)
