"""The explored repos, how each one's following stands, and its settings."""

from dataclasses import replace

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from dashboard.git import urls
from dashboard.jobs.models import Job
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import EditForm, errors_on
from explorer.following import states, tracking, watching
from explorer.models import Following, Placement


class FollowingForm(EditForm):
    follow = forms.BooleanField(required=False, label="Follow new commits")
    follow_facts = forms.IntegerField(
        min_value=0,
        max_value=100_000,
        label="Facts to send each day, at most",
        help_text="A server with a model pays to consolidate each one. Pages are updated either way.",
    )


def find(placement_id: int) -> Following:
    if following := watching.of_server(connection.current()).filter(pk=placement_id).first():
        return following
    raise Http404("No such repo has been explored on this server.")


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    rows = [(each, state, states.branch_name(each)) for each, state in states.of_repos(connection.current())]
    return render(request, "explorer/repos.html", {"page": paging.page_of(request, rows)})


@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: HttpRequest, placement_id: int) -> HttpResponse:
    server, following = connection.current(), find(placement_id)
    form = FollowingForm(request.POST or None, initial=_settings(following.placement))
    if form.is_valid():
        with errors_on(form), transaction.atomic():
            placement = Placement.objects.select_for_update().get(pk=following.pk)
            placement.options = replace(placement.chosen, **form.changes(_settings(placement))).dump()
            placement.save(update_fields=["options"])
            messages.success(request, "Saved.")
            return redirect("explorer:following", following.pk)
    tracking.look_from_screen(following)
    waiting = [page for page in states.waiting_pages(server) if page.placement == following.pk]
    updates = Job.objects.on(server).filter(kind=watching.KIND, lock=str(following.pk), status__in=Job.ACTIVE)
    context = {
        "bank": following.placement.bank,
        "tab": "health",
        "following": following,
        "placement": following.placement,
        "options": following.placement.chosen,
        "is_remote": urls.looks_remote(following.placement.source),
        "branch": states.branch_name(following),
        "state": states.of_repo(following, waiting=bool(waiting)),
        "trouble": states.trouble(following) or following.error,
        "is_followed": watching.is_followed(following),
        "waiting": waiting,
        "updating": updates.exists(),
        "form": form,
    }
    return render(request, "explorer/following.html", context, status=400 if form.errors else 200)


@require_POST
def update(request: HttpRequest, placement_id: int) -> HttpResponse:
    following = find(placement_id)
    watching.submit(connection.current(), following, request.user.get_username())
    return redirect("explorer:following", following.pk)


def _settings(placement: Placement) -> dict[str, object]:
    return {name: getattr(placement.chosen, name) for name in ("follow", "follow_facts")}
