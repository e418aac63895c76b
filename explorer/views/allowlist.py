"""The admins' screen for the folders and hosts that may be explored."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from dashboard import roles
from dashboard.problems import Problem
from explorer.models import AllowlistEntry
from explorer.runs import allowlist


@roles.admin
@require_http_methods(["GET", "HEAD", "POST"])
def sources(request: HttpRequest) -> HttpResponse:
    typed, problem = request.POST.get("value", ""), ""
    kind = allowlist.HOST if request.POST.get("kind") == allowlist.HOST else allowlist.FOLDER
    if request.method == "POST":
        try:
            messages.success(request, f"Allowed the {kind} {allowlist.add(kind, typed)}.")
            return redirect("explorer:sources")
        except Problem as error:
            problem = str(error)
    lists = {
        f"{each}s": {
            "kind": each,
            "fixed": allowlist.from_environment(each),
            "stored": AllowlistEntry.objects.filter(kind=each).order_by("value"),
            "typed": typed if each == kind else "",
            "problem": problem if each == kind else "",
        }
        for each in AllowlistEntry.Kind.values
    }
    context = {**lists, "failure": problem, "anywhere": allowlist.roots() is None}
    return render(request, "explorer/sources.html", context, status=400 if problem else 200)


@roles.admin
@require_POST
def remove(request: HttpRequest, allowance_id: int) -> HttpResponse:
    if entry := AllowlistEntry.objects.filter(pk=allowance_id).first():
        entry.delete()
        messages.success(request, f"Removed the {entry.kind} {entry.value}.")
    return redirect("explorer:sources")
