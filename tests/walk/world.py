"""A bank, a repo and a dashboard with one of everything, and markup in every text that a user or a model can write."""

import json
from pathlib import Path
from urllib.parse import unquote

from django.apps import apps
from django.core import serializers
from django.db import transaction
from django.urls import resolve, reverse
from django.utils import timezone

from dashboard.access import accounts, tokens
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from dashboard.jobs import queue, registry
from dashboard.repos.models import RepoStatus
from dashboard.repos.team import receiving, schema
from explorer.git import sources
from explorer.models import AllowlistEntry, ExploredPage, Placement
from explorer.runs import starting
from explorer.runs.options import Options
from pages.editing import trash, writing
from pages.editing.models import Revision, Trashed
from tests.explorer.repos import SHOP, Repo
from tests.reports.people import agent, report
from tests.repos.machines import Computer
from tests.support.waiting import eventually

#: Leaves an attribute and opens a tag, without the slash that ids and file names cannot hold.
MARKUP = "\"'><intruder onintrude=1>"
TEXT = f"{MARKUP} </textarea></title></code><script>intrude()</script> [link](javascript:intrude())"


def sync(connection):
    """One round of every periodic chore."""
    for chore in registry.periodic_tasks.values():
        chore.function(connection)


class World:
    """`ids` fills the URL table's parameters, and `special` those that mean something else on one route."""

    def __init__(self, server, bank, folder: Path):
        self.server, self.bank, self.computer = server, bank, Computer(folder)
        self.home = self.computer.home
        self.repo = self.home / "code" / f"shop{MARKUP}"
        self.ids, self.special, self.queries, self.rows = {"bank": bank}, {}, {}, None

    def enter(self, connection, client, run_jobs):
        """Fills the empty database of a test, and signs its client in."""
        if self.rows is None:
            self._build(connection, client, run_jobs)
            ours = [m for m in apps.get_models() if m._meta.app_label != "contenttypes" and m.__name__ != "Permission"]
            self.rows = serializers.serialize("json", [row for model in ours for row in model.objects.all()])
        else:
            with transaction.atomic():
                for row in serializers.deserialize("json", self.rows):
                    row.save()
            client.force_login(self.admin)

    def _build(self, connection, client, run_jobs):
        def post(name, *args, **data):
            response = client.post(reverse(name, args=args), data)
            assert response.status_code == 302, f"{name}: {response.text}"
            assert {job.status for job in run_jobs()} <= {"done"}
            self.server.settle(self.bank)
            return resolve(unquote(response.url.partition("?")[0])).kwargs

        self.admin = accounts.create("admin", "admin")
        client.force_login(self.admin)
        tokens.issue(self.admin, MARKUP, "viewer", None)
        self.ids["user_id"] = self.admin.pk
        self._explore(connection)
        self._remember()
        self._write(connection)
        self._ask()
        bank, page = self.bank, self.ids["page_id"]
        options = {"budget": "low", "max_tokens": 500, "tags_match": "any"}
        self.special |= {
            "editing:refreshing": post("editing:refresh", bank, page),
            "editing:previewed": post("editing:preview", bank, page),
            "search:reflection": post("search:reflect", bank, q=f"Gateway {TEXT}", **options),
            "search:retained": post("search:retain", bank, text=f"A note on {TEXT}", context=MARKUP),
            "banks:backup": (backup := post("banks:back_up", bank)),
            "banks:download_backup": backup,
        }
        template = {"name": TEXT, "pages": [{"name": "Ports", "question": TEXT, "text": TEXT}]}
        self.ids |= post("seeding:gallery", text=json.dumps(template))
        draft = reverse("seeding:draft", args=[self.ids["draft_id"]], query={"bank": bank})
        self.ids |= resolve(client.post(draft).url).kwargs
        run_jobs()
        post("seeding:save", bank, title=f"mine {MARKUP}", description=TEXT)
        self.ids["slug"] = "mine-intruder-onintrude1"
        self.ids["operation_id"] = next(iter(self.server.client.operations.all(bank))).id
        self._use_a_plugin(connection)
        self._report(connection)
        sync(connection)
        self.ids["revision_id"] = Revision.objects.filter(page_id=page).earliest("pk").pk

    def _explore(self, connection):
        files = SHOP | {
            "README.md": f"# Shop\n\nShop prices baskets. {TEXT}\n",
            f"shop/{MARKUP}.py": f'"""{TEXT} """\n',
        }
        files["shop/money.py"] += f"# {TEXT}\n"
        Repo(self.repo, files, f"Keep {MARKUP} in cents\n\nWe chose cents instead of floats because of {TEXT}.")
        self.ids["allowance_id"] = AllowlistEntry.objects.create(kind="folder", value=str(self.home)).pk
        (order,) = starting.args_for([sources.resolve(str(self.repo))], self.bank, Options(max_facts=3))
        run = starting.run_now(connection, order | {"batch": "batch"}, lambda step: None)
        assert run.status == "done", run.job.error
        self.ids |= {"run_id": run.pk, "number": 1, "batch": "batch", "placement_id": Placement.objects.get().pk}
        record = ExploredPage.objects.get(key="concepts")
        ExploredPage.objects.filter(pk=record.pk).update(conflict=True, offer=TEXT, sections=[], digest="0")
        for name in ("drift", "offer", "page_code"):
            self.special[f"explorer:{name}"] = {"page_id": record.page_id}
        cited = {"at": next(citation for citation in record.cited if "money" in citation)}
        self.queries |= {"explorer:page_code": cited, "explorer:run_code": cited}

    def _use_a_plugin(self, connection):
        self.computer.unified(connection.url, apiToken=self.server.token, retainTags=[MARKUP])
        self.computer.session("first", self.repo, self.bank)
        self.computer.log("retain_failed", session="first", error=TEXT)
        job = queue.run_now("repos.tag", connection, bank=self.bank, title=MARKUP)
        self.special["repos:job"] = {"job_id": job.pk}
        self.ids["key"] = RepoStatus.objects.get(path=str(self.repo)).key

    def _report(self, connection):
        named = {"remote": f"{MARKUP}/{MARKUP}", "bank": self.bank, "agent": MARKUP, "cause": TEXT, "fix": TEXT}
        day = {"day": timezone.now().date(), "sessions": 1}
        sent = report(agent(MARKUP, activity=[day], **named), release=MARKUP)
        sent["machine"]["name"] = MARKUP
        self.ids["machine_id"] = receiving.receive(self.admin, schema.Report(**sent), connection.key).pk

    def _ask(self):
        audit = self.server.client.audit
        audit.switch(self.bank, on=True)
        self.server.api("POST", self.bank, "/memories/recall", json={"query": f"Gateway {TEXT}"})
        (row,) = eventually(lambda: audit.list(self.bank).items)
        audit.switch(self.bank, on=False)
        self.queries["questions:write"] = {"entry": row.id, "at": row.at.isoformat()}

    def _remember(self):
        api, bank = self.server.client, self.bank
        document = f"notes/{MARKUP}"
        about = {"document_id": document, "context": TEXT, "tags": [MARKUP], "metadata": {MARKUP: TEXT}}
        self.server.retain(bank, f"The Gateway listens on {TEXT}", entities=[{"text": MARKUP}], **about)
        api.banks.rename(bank, MARKUP)
        api.banks.update_config(bank, {"reflect_mission": TEXT})
        self.ids |= {
            "document_id": document,
            "memory_id": api.memories.list(bank, document_id=document).items[0].id,
            "entity_id": self.server.api("GET", bank, "/entities")["items"][0]["id"],
            "directive_id": api.directives.create(bank, MARKUP, TEXT, tags=[MARKUP]).id,
            "model_id": api.models.create(bank, MARKUP, f"Gateway {TEXT}", tags=[MARKUP]),
        }
        self.server.settle(bank)

    def _write(self, connection):
        bank, by = self.bank, {"author": writing.Author.PERSON, "user": MARKUP, "note": MARKUP}
        folder = ArchiveFolder(new_id("kf"), MARKUP)
        body = f"# Gateway {MARKUP}\n\n{TEXT}\n\n```{MARKUP}\n{TEXT}\n```"
        page, doomed, ports = (
            ArchivePage(new_id("kp"), new_id("mm"), name, f"Gateway {TEXT}", body, parent, [MARKUP], {"mode": "full"})
            for name, parent in [(f"Gateway {MARKUP}", folder.id), (f"Old {MARKUP}", folder.id), ("Ports", None)]
        )
        writing.create(connection, bank, [page, doomed, ports], folders=[folder], **by)
        trash.delete(connection, bank, doomed.id, 1, MARKUP)
        self.ids |= {"page_id": page.id, "node_id": folder.id, "entry_id": Trashed.objects.get().pk}
        self.special["pages:page"] = {"node_id": page.id}
