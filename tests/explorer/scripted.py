"""A scripted language model on loopback that speaks the three wire formats which the runners use."""

import json
import re
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FIVE = ["components", "concepts", "conventions", "decisions", "initiatives"]


@dataclass
class Reply:
    text: str = ""
    read: str = ""  # an absolute path, asked for with whichever reading tool the agent offers
    answer: dict | None = None  # findings, sent in whichever way the agent expects
    call: tuple | None = None  # any other tool: (name, arguments)
    status: int = 200
    hang: bool = False
    lost: bool = False  # the connection closes without an answer
    seconds: float = 0  # how long the model takes
    input_tokens: int = 1000
    output_tokens: int = 100


class ScriptedModel(ThreadingHTTPServer):
    """`script(request_text, number)` gives the reply to each call."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda request, number: Reply(answer=findings())
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def play(self, *replies):
        """Give these replies in turn, and the last one from then on."""
        first = len(self.requests)
        self.script = lambda request, number: replies[min(number - first, len(replies) - 1)]

    @property
    def heard(self):
        return "\n".join(self.requests)

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Agents are killed in mid-reply on purpose."""


def findings(*claims, finished=True, not_covered=()):
    return {"claims": list(claims), "not_covered": list(not_covered), "finished": finished}


def claim(text, path="", lines=(1, 1), quote="", commit="", page="components", title="A finding"):
    start, end = lines if path else (0, 0)
    evidence = {"path": path, "start_line": start, "end_line": end, "commit": commit, "quote": quote}
    return {"page": page, "title": title, "text": text, "evidence": [evidence]}


def asked(request):
    """The pages that a request to the model is about."""
    return re.findall(r'- \\"(\w+)\\": ', request)


def one_claim_a_page(request, number, **usage):
    page = asked(request)[0]
    found = claim(f"A finding about {page}.", "shop/money.py", (4, 5), "whole cents", page=page, title=page)
    return Reply(answer=findings(found), **usage)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append(text)
        reply = self.server.script(text, len(self.server.requests) - 1)
        if self.server.closing.wait(300 if reply.hang else reply.seconds) or reply.lost:
            return None
        request = json.loads(text)
        if reply.status != 200:
            error = {"type": "error", "error": {"type": "authentication_error", "message": "invalid key"}}
            return self._send(reply.status, "application/json", json.dumps(error))
        route = self.path.split("?")[0].rsplit("/", 1)[1]
        whole, events = {"messages": _messages, "responses": _responses, "completions": _chat}[route](request, reply)
        if not request.get("stream"):
            return self._send(200, "application/json", json.dumps(whole))
        lines = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
        return self._send(200, "text/event-stream", "".join(lines) + ("data: [DONE]\n\n" * (route == "completions")))

    def _send(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


def _content(request, reply):
    """The text and the tool call that make up this reply for this agent."""
    tools = {tool.get("name") or tool.get("function", {}).get("name") for tool in request.get("tools", ())}
    if reply.read:
        readers = {"Read": "file_path", "read": "filePath", "read_file": "path"}
        calls = [(name, {argument: reply.read}) for name, argument in readers.items() if name in tools]
        return reply.text, (calls or [("exec_command", {"cmd": f"/bin/cat {reply.read}"})])[0]
    if reply.answer is None:
        return reply.text, reply.call
    if tool := next(iter(tools & {"StructuredOutput", "report"}), None):
        return reply.text, (tool, reply.answer)
    return json.dumps(reply.answer), None


def _id():
    return f"id_{uuid.uuid4().hex}"


def _messages(request, reply):
    text, call = _content(request, reply)
    blocks = [{"type": "text", "text": text}] if text else []
    blocks += [{"type": "tool_use", "id": _id(), "name": call[0], "input": call[1]}] if call else []
    usage = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
    stop = {"stop_reason": "tool_use" if call else "end_turn", "stop_sequence": None}
    message = {"id": _id(), "type": "message", "role": "assistant", "model": request["model"]}
    events = [{"type": "message_start", "message": message | {"content": [], "usage": usage | {"output_tokens": 1}}}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": text}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": reply.output_tokens}})
    return message | stop | {"content": blocks, "usage": usage}, [*events, {"type": "message_stop"}]


def _responses(request, reply):
    text, call = _content(request, reply)
    items = []
    if text:
        content = [{"type": "output_text", "text": text}]
        items.append({"type": "message", "role": "assistant", "id": _id(), "content": content})
    if call:
        items.append({"type": "function_call", "call_id": _id(), "name": call[0], "arguments": json.dumps(call[1])})
    total = reply.input_tokens + reply.output_tokens
    usage = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens, "total_tokens": total}
    events = [{"type": "response.output_item.done", "item": item} for item in items]
    return None, [*events, {"type": "response.completed", "response": {"id": _id(), "usage": usage}}]


def _chat(request, reply):
    text, call = _content(request, reply)
    message = {"role": "assistant", "content": text or None}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        message["tool_calls"] = [{"index": 0, "id": _id(), "type": "function", "function": function}]
    total = reply.input_tokens + reply.output_tokens
    usage = {"prompt_tokens": reply.input_tokens, "completion_tokens": reply.output_tokens, "total_tokens": total}
    head = {"id": _id(), "object": "chat.completion", "created": 1, "model": request["model"]}
    end = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    chunks = [{"choices": [{"index": 0, "delta": message}]}, {"choices": [end | {"delta": {}}], "usage": usage}]
    return head | {"choices": [end | {"message": message}], "usage": usage}, [head | chunk for chunk in chunks]
