"""Every route that takes a POST, with its form as the screens draw it and a person fills it in."""

import io
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from django.urls import resolve, reverse

from tests.walk.screens import routes

#: Typed into the forms whose screens must give it back.
KEPT = "Typed before the fault"
#: These change only accounts, which server is used, this machine's files or our own records. Their areas test them.
NOT_TO_HINDSIGHT = {
    *("access:" + name for name in ("login", "logout", "first_run", "set_password", "change_password")),
    *("access:" + name for name in ("create_token", "revoke_token", "people", "person", "reset", "remove")),
    *("server:model", "server:switch", "server:retry", "jobs:cancel", "repos:connect", "seeding:delete"),
    *("explorer:sources", "explorer:remove_source", "explorer:cancel_batch", "editing:purge"),
    *("banks:spend", "editing:render", "editing:dismiss", "explorer:following"),
    *("team:receive", "team:forget", "alerts:add", "alerts:test", "alerts:remove"),
}
#: These only queue a job. The walk of the commands puts an exploration behind a failing server.
QUEUED = {"repos:tag", *("explorer:" + name for name in ("start", "update", "again", "publish", "publish_batch"))}


@dataclass(frozen=True)
class Post:
    name: str
    url: str
    fields: dict

    def send(self, client, **headers):
        for value in self.fields.values():
            if isinstance(value, io.BytesIO):
                value.seek(0)
        return client.post(self.url, self.fields, headers=headers)


def _file(name, content):
    file = io.BytesIO(content)
    file.name = name
    return file


def _typed(world, backup):
    ids = world.ids
    return {
        "server:choose": {"url": world.proxy.url, "token": world.proxy.token or ""},
        "repos:add": {"folder": str(world.repo)},
        "banks:create": {"id": f"{world.bank[:13]}-new", "name": KEPT},
        "banks:restore": {"archive": _file("backup.zip", backup), "bank": f"{world.bank[:13]}-restored"},
        "banks:edit_memory": {"text": KEPT},
        "banks:add_document": {"text": KEPT},
        "banks:add_model": {"name": "New", "question": KEPT},
        "banks:edit_model": {"question": KEPT},
        "banks:add_directive": {"name": "New", "text": KEPT},
        "banks:edit_directive": {"text": KEPT},
        "banks:act_on_operations": {"ids": ids["operation_id"], "action": "retry"},
        "banks:spend": {"usd": "5"},
        "banks:hold": {"model": ids["model_id"], "action": "slow"},
        "banks:settings": {"retain_mission": KEPT},
        "banks:rename": {"name": KEPT},
        "banks:delete": {"confirm": world.bank},
        "editing:new_page": {"name": "New", "question": KEPT, "action": "write"},
        "questions:write": {"name": "Asked", "question": KEPT, "action": "write"},
        "editing:new_folder": {"name": KEPT},
        "editing:move": {"name": KEPT},
        "editing:drop": {"node": ids["page_id"], "parent": ""},
        "editing:edit": {"text": KEPT},
        "editing:settings": {"question": KEPT},
        "editing:widen": {"remedy": "tags"},
        "search:ask": {"q": "Which port?"},
        "search:reflect": {"q": "Which port?"},
        "search:reflection": {"name": KEPT},
        "search:retain": {"text": KEPT},
        "seeding:gallery": {"text": f"pages: [{{name: New, text: {KEPT}}}]"},
        "seeding:import": {"files": _file("New.md", b"A note.")},
        "seeding:save": {"title": KEPT},
        "explorer:offer": {"action": "replace"},
    }


def posts(world, client, screens):
    """A route that no screen has a form for gets only what is typed."""
    drawn = {}
    for visit, answer in screens:
        if "html" in answer.response.headers.get("Content-Type", ""):
            for url, fields in _Forms(visit.url, answer.response.text).found:
                name = resolve(unquote(urlsplit(url).path)).view_name
                if name == visit.name or name not in drawn:
                    drawn[name] = url, fields
    download = client.get(reverse("banks:download_backup", kwargs=world.special["banks:download_backup"]))
    typed = _typed(world, download.getvalue())
    for name, parameters in routes():
        ids = world.ids | world.special.get(name, {})
        url, fields = drawn.get(name) or (reverse(name, kwargs={key: ids.get(key, 1) for key in parameters}), {})
        if name not in NOT_TO_HINDSIGHT | QUEUED and "POST" in client.options(url).headers.get("Allow", "POST"):
            yield Post(name, url, fields | typed.get(name, {}))


class _Forms(HTMLParser):
    """What a browser would send for each form that posts, by its first button."""

    def __init__(self, url, html):
        super().__init__()
        self.url, self.found, self._fields, self._open, self._pressed = url, [], {}, None, False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        name, value, kind = has.get("name"), has.get("value") or "", has.get("type")
        if tag == "form":
            self._fields, self._pressed = {}, False
            if has.get("method") == "post":
                self.found.append((urljoin(self.url, has.get("action") or "").partition("#")[0], self._fields))
        elif tag in ("textarea", "select"):
            self._open = tag, name
            self._fields[name] = "" if tag == "textarea" else []
        elif tag == "option" and self._open and ("selected" in has or self._fields[self._open[1]] == []):
            self._fields[self._open[1]] = value
        elif tag == "button":
            self._fields |= {name: value} if name and not self._pressed else {}
            self._pressed = True
        elif tag == "input" and kind in ("checkbox", "radio"):
            self._fields.setdefault(name, []).extend([value or "on"] * ("checked" in has))
        elif tag == "input" and name and name != "csrfmiddlewaretoken" and kind != "file":
            self._fields[name] = value

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self._fields[self._open[1]] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag == "form":
            self._fields = {}
        elif self._open and tag == self._open[0]:
            self._open = None
