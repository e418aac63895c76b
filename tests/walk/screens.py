"""Every route that answers a GET, and what a reader would see in its answer."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

from django.urls import URLResolver, get_resolver, reverse

from tests.walk.world import MARKUP

#: Links that are mailed to one person. They never reach Hindsight, and tests/access opens them.
SECRET_LINKS = {"access:first_run", "access:set_password"}


@dataclass(frozen=True)
class Visit:
    name: str
    url: str
    headers: tuple = ()

    def __str__(self):
        return " ".join([self.name, self.url.partition("?")[2][:40], *(name for name, _ in self.headers)])


def routes(patterns=None, namespace=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, each.namespace or namespace)
        else:
            yield f"{namespace}:{each.name}".lstrip(":"), list(each.pattern.converters)


def visits(world, client):
    """Each as a screen, as an htmx fragment and as JSON. A new route with a new parameter needs an id in the world."""
    asked = {"q": "Gateway", "bank": world.bank}
    queries = dict.fromkeys(["search:results", "search:suggestions", "search:console"], asked)
    queries |= {name: {"bank": world.bank} for name in ("seeding:template", "seeding:draft")}
    queries |= {name: {"repo": str(world.repo)} for name in ("explorer:start", "explorer:banks")}
    queries |= {"banks:uses": {"memory": world.ids["memory_id"]}, "editing:scope": {"tags": MARKUP}} | world.queries
    for name, parameters in routes():
        if name in SECRET_LINKS:
            continue
        ids = world.ids | world.special.get(name, {})
        url = reverse(name, kwargs={key: ids.get(key, 1) for key in parameters}, query=queries.get(name))
        if client.options(url).headers.get("Allow") != "POST":
            yield Visit(name, url)
            yield Visit(name, url, (("HX-Request", "true"),))
            if name in ("search:results", "repos:list", "repos:activity", "feed:learned", "questions:list"):
                yield Visit(name, url, (("Accept", "application/json"),))


class Answer(HTMLParser):
    def __init__(self, client, visit, response=None):
        super().__init__()
        self.response = response = response or client.get(visit.url, headers=dict(visit.headers), follow=True)
        self.status = response.status_code
        self.intrusions, self.empty, self._words = [], 0, []
        kind = response.headers.get("Content-Type", "")
        if "html" in kind:
            self.feed(response.text)
        elif "json" in kind:
            self._words.append(response.text)
        response.close()
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        values = {name: value or "" for name, value in attributes}
        scripted = any(re.match(r"on[a-z]|hx-on", name) for name in values)
        scripted |= any(re.match(r"\s*javascript:", values.get(name, ""), re.I) for name in ("href", "src", "action"))
        if tag == "intruder" or scripted or (tag == "script" and "src" not in values):
            self.intrusions.append(self.get_starttag_text())
        self.empty += "empty" in values.get("class", "").split()

    def handle_data(self, data):
        self._words.append(data)

    def __str__(self):
        return f"{self.status} …{self.text[-300:]}"
