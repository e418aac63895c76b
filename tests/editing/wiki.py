"""A bank as the tests see it: through our screens, and past them as an agent does."""

import json
from html import unescape
from html.parser import HTMLParser

from django.urls import reverse

from dashboard.hindsight import Client
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, ArchiveFolder, ArchivePage, Note
from dashboard.mirror.changes import invalidate
from pages.seeding.formats import reading
from pages.seeding.seeder import Seeder, SeedOptions
from tests.support.waiting import eventually

BY_HAND = {"mode": "delta", "fact_types": ["world", "experience", "observation"], "refresh_after_consolidation": False}
LONG = "## Deploys\n\n" + "".join(
    f"- Step {number} of a deploy is checked by the pipeline first.\n" for number in range(40)
)


class Wiki:
    def __init__(self, connection, server, bank, web):
        self.connection, self.bank, self.web = connection, bank, web
        self.api = Client(server.url, server.token)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.api.close()

    def add(
        self, name="Ports", body="The API listens on port 8080.\n", *, folder=None, question="Which ports?", **more
    ):
        """A page that someone else made. `folder` is a path of new folders."""
        folders, parent = [], more.pop("parent_id", None)
        for part in folder.split("/") if folder else []:
            folders.append(ArchiveFolder(new_id("kf"), part, parent))
            parent = folders[-1].id
        page = ArchivePage(new_id("kp"), new_id("mm"), name, question, body, parent, **{"trigger": BY_HAND} | more)
        self.api.archive.write(self.bank, folders=folders, pages=[page])
        invalidate(self.connection, self.bank)
        return page

    def rewrite(self, page, body):
        """Change a page's text behind our back."""
        self.api.knowledge.delete(self.bank, page.id)
        fields = {name: getattr(page, name) for name in page.__slots__}
        self.api.archive.write(self.bank, pages=[ArchivePage(**fields | {"body": body})])

    def seed(self, text):
        """Apply a template of one page, Ops/Ports."""
        page = {"name": "Ports", "question": "Which ports?", "text": text, "trigger": BY_HAND}
        template = json.dumps({"version": "1", "pages": [{"folder": "Ops", "pages": [page]}]})
        Seeder(self.connection, reading.parse(template, "test.json")).apply(self.bank, SeedOptions())

    def node(self, name):
        return next(node for node in self.api.knowledge.tree(self.bank) if node.name == name)

    def facts(self, *texts, tags=()):
        document = ArchiveDocument(new_id("doc"), "\n".join(texts), [ArchiveFact(text) for text in texts], tags)
        self.api.archive.write(self.bank, documents=[document])
        return document

    def retain(self, text, **more):
        self.api.memories.retain_now(self.bank, [Note(text, **more)])
        self.settle()

    def settle(self):
        eventually(lambda: all(each.finished for each in self.api.operations.all(self.bank)), what="the operations")

    def text(self, page):
        return self.api.knowledge.page(self.bank, page.id).body

    def model(self, page):
        return self.api.models.get(self.bank, page.model_id)

    def paths(self):
        """Every node on the server, staged copies included. A folder's path ends in a slash."""
        paths = {None: ""}
        for node in self.api.knowledge.tree(self.bank):
            paths[node.id] = paths[node.parent_id] + node.name + "/" * (node.kind == "folder")
        return sorted(filter(None, paths.values()))

    def corrections(self):
        self.settle()
        listed = self.api.documents.list(self.bank, query="correction:").items
        return [self.api.documents.get(self.bank, each.id) for each in listed]

    def url(self, name, *args):
        return reverse(name if ":" in name else f"editing:{name}", args=[self.bank, *args])

    def get(self, name, *args, **options):
        return self.web.get(self.url(name, *args), **options)

    def post(self, name, /, *args, **data):
        return self.web.post(self.url(name, *args), data, follow=True)

    def submit(self, response, holding, **changes):
        """Send the response's form that has this field or button text, as a browser would. None unticks a box."""
        form = next(form for form in forms(response) if holding in form.fields or holding in form.buttons)
        action, pressed = form.buttons.get(holding, (None, {}))
        data = {name: value for name, value in (form.fields | pressed | changes).items() if value is not None}
        return self.web.post(action or form.action or response.request["PATH_INFO"], data, follow=True)


def said(response):
    return " ".join(unescape(response.text).split())


def forms(response):
    reader = _Forms()
    reader.feed(response.text)
    return reader.forms


def typed(response, name):
    return next(form.fields[name] for form in forms(response) if name in form.fields)


class _Form:
    def __init__(self, action):
        self.action, self.fields, self.buttons = action, {}, {}


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._open, self._text, self._select = [], None, "", None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append(_Form(given.get("action") or given.get("hx-post")))
        elif not self.forms:
            return
        fields, name = self.forms[-1].fields, given.get("name")
        if tag in ("textarea", "button"):
            self._open, self._text = given, ""
        elif tag == "select":
            self._select = name
        elif tag == "option" and self._select and ("selected" in given or self._select not in fields):
            fields[self._select] = given["value"]
        elif tag == "input" and given.get("type") == "checkbox":
            if "checked" in given:
                fields.setdefault(name, []).append(given.get("value", "on"))
        elif tag == "input" and name and (given.get("type") != "radio" or "checked" in given):
            fields[name] = given.get("value") or ""

    def handle_data(self, data):
        self._text += data

    def handle_endtag(self, tag):
        given = self._open
        if tag == "select":
            self._select = None
        elif tag == "textarea":
            self.forms[-1].fields[given["name"]] = self._text.removeprefix("\n")
        elif tag == "button" and given is not None:
            pressed = {given["name"]: given["value"]} if "name" in given else {}
            self.forms[-1].buttons[self._text.strip()] = (given.get("formaction"), pressed)
