"""What the buttons do. Those that reach the machine's folders or a plugin's token are for administrators."""

from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from dashboard import roles
from dashboard.git.checkouts import checkout_of
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.plugins.machine import Machine
from dashboard.problems import Problem
from dashboard.repos.forms import FolderForm
from dashboard.repos.models import AddedFolder
from dashboard.repos.reports import report_store
from dashboard.repos.scan import scanner
from dashboard.server import connection as connections
from dashboard.server.connection import Connection

_GONE = "That is no longer on this repo's screen. Reload it."


def _rescan(connection: Connection) -> None:
    scanner.scan(connection, bank_seconds=5, wait=20)


@roles.admin
@require_http_methods(["GET", "HEAD", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    form = FolderForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "repos/add.html", {"form": form}, status=400 if form.is_bound else 200)
    connection = connections.current()
    root = str(checkout_of(Path(form.cleaned_data["folder"]), Machine.at()).root)
    if not AddedFolder.objects.on(connection).filter(path=root).exists():
        AddedFolder.objects.create(server=connection.key, path=root)
    _rescan(connection)
    row = report_store.rows_of(connection).filter(path=root).first()
    return redirect("repos:repo", row.key) if row else redirect("repos:list")


@roles.admin
@require_POST
def remove(request: HttpRequest, key: str) -> HttpResponse:
    connection = connections.current()
    row = report_store.row_of(connection, key)
    AddedFolder.objects.on(connection).filter(path=row.path).delete()
    _rescan(connection)
    stays = report_store.rows_of(connection).filter(key=key).exists()
    messages.success(
        request, f"{row.name} stays listed while it has other traces." if stays else f"{row.name} is off the list."
    )
    return redirect("repos:list")


@require_POST
def check_now(request: HttpRequest) -> HttpResponse:
    connection = connections.current()
    scanner.clear_caches(connection)
    _rescan(connection)
    return redirect("repos:list")


@roles.admin
@require_POST
def test(request: HttpRequest, key: str) -> HttpResponse:
    connection = connections.current()
    names = ("plugin", "agent", "bank", "configured_server")
    agents = report_store.row_of(connection, key).report["agents"]
    agent = next((each for each in agents if all(each[name] == request.POST.get(name) for name in names)), None)
    if agent is None or not agent["configured_server"]:
        raise Problem(_GONE)
    args = {"plugin": agent["plugin"], "agent": agent["agent"], "folder": agent["folder"]}
    title = f"Test of {agent['label']}'s set-up"
    args |= {"url": agent["configured_server"], "verdict": agent["verdict"]}
    return _start("repos.test", connection, key, agent.get("alias") or agent["bank"], title, args)


@require_POST
def tag(request: HttpRequest, key: str) -> HttpResponse:
    connection, bank = connections.current(), request.POST.get("bank", "")
    warnings = report_store.row_of(connection, key).report["warnings"]
    if not any((risk["kind"], risk["bank"]) == ("untagged", bank) for risk in warnings):
        raise Problem(_GONE)
    return _start("repos.tag", connection, key, bank, f"Tag the untagged documents of {bank}", {})


def _start(kind: str, connection: Connection, key: str, bank: str, title: str, args: dict[str, Any]) -> HttpResponse:
    try:
        job = queue.submit(kind, connection, args, bank=bank, title=title, lock=f"{title} {bank}")
    except queue.AlreadyRunning as running:
        job = running.job
    url = reverse("repos:job", args=[key, job.pk])
    Job.objects.filter(pk=job.pk).update(next_url=url)
    return redirect(url)
