"""A webhook on loopback that keeps the alerts which it takes."""

import json
import threading

from tests.support import loopback
from tests.support.waiting import eventually

SECRET = "s3cr3t-p4th"


class Webhook:
    """Use it in a `with`. Set `status` to refuse messages, and clear `answering` to hang until it is set again."""

    def __init__(self):
        #: The JSON of each message that was taken, and the path and headers of every request.
        self.messages, self.requests = [], []
        self.status = 200
        self.answering = threading.Event()
        self.answering.set()
        webhook = self

        class Handler(loopback.Handler):
            def do_POST(self):
                body, status = json.loads(self.read_body()), webhook.status
                webhook.requests.append((self.path, self.headers))
                webhook.answering.wait()
                if status == 200:
                    webhook.messages.append(body)
                self.reply(status, b"ok", {"location": "/elsewhere"})

        self._server = loopback.Server(Handler)
        self.origin = self._server.url
        self.url = f"{self.origin}/hook/{SECRET}"

    @property
    def titles(self):
        return [each["title"] for each in self.messages]

    def wait_for(self, words, seconds=120):
        """The first message with these words in its title or its text."""
        return eventually(
            lambda: next((each for each in self.messages if words in f"{each['title']}\n{each['message']}"), None),
            seconds,
            f"an alert with “{words}”",
        )

    def close(self):
        self.answering.set()
        self._server.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
