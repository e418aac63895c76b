"""The scripted model for releases before 1.0, whose prompts are translated to the current ones and the answers back.

They call tools natively, and consolidate by the facts' real ids.
"""

import json
import re
import uuid

from tests.support.model import ModelHandler, ModelServer

FACT = re.compile(r"^\[([0-9a-f-]{36})\] ", re.M)


class OlderModelServer(ModelServer):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = OlderHandler


class OlderHandler(ModelHandler):
    def do_POST(self):
        if self.path.startswith("/rules"):
            return super().do_POST()
        body = json.loads(self.read_body())
        self.tools = {tool["function"]["name"]: tool["function"] for tool in body.get("tools", [])}
        choice = body.get("tool_choice")
        self.forced = choice["function"]["name"] if isinstance(choice, dict) else None
        self.forced = self.forced or (next(iter(self.tools)) if len(self.tools) == 1 else None)
        self.facts = []
        messages = [self.current_form(message) for message in body["messages"]]
        if self.tools:
            messages[0]["content"] += "\nYou act by calling these functions."
            messages.append({"role": "user", "content": f"Call `{self.forced}` now" if self.forced else "Decide."})
        return self.complete(messages)

    def current_form(self, message):
        def numbered(match):
            self.facts.append(match[1])
            return f"[F{len(self.facts)}] "

        content = (message.get("content") or "").replace("\nText:\n", "\nContent:\n")
        if message["role"] == "tool":
            return {"role": "user", "content": f"Result of `tool`:\n{content}"}
        return {"role": message["role"], "content": FACT.sub(numbered, content)}

    def send_json(self, value, status=200):
        if isinstance(value, dict) and "choices" in value:
            [choice] = value["choices"]
            if self.tools:
                call = self.tool_call(json.loads(choice["message"]["content"]))
                choice.update(finish_reason="tool_calls", message={"role": "assistant", "tool_calls": [call]})
            elif self.facts:
                choice["message"]["content"] = json.dumps(self.observations(json.loads(choice["message"]["content"])))
        super().send_json(value, status)

    def tool_call(self, reply):
        call = reply.get("call") or {"name": self.forced, "arguments": reply}
        arguments = call["arguments"]
        if "document" in self.tools[call["name"]]["parameters"]["properties"]:
            blocks = [arguments.pop("answer", "")]
            arguments["document"] = {"sections": [{"heading": "Overview", "level": 2, "blocks": blocks}]}
        function = {"name": call["name"], "arguments": json.dumps(arguments)}
        return {"id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": function}

    def observations(self, reply):
        drawn = [(self.facts[int(entry["fact_id"][1:]) - 1], entry["new"][0]) for entry in reply["facts"]]
        return {"creates": [{"text": text, "source_fact_ids": [fact]} for fact, text in drawn]}
