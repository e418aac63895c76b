"""The Alerts screen. Everybody sees what fails and whether alerts arrive; admins change where they go."""

from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from dashboard import roles
from dashboard.alerts import outbox
from dashboard.alerts.forms import TargetForm
from dashboard.alerts.models import Incident, Notice, Target, Watch
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web import paging
from dashboard.web.forms import errors_on

RECENT = 20
TEST_SECONDS = 4
OVERDUE = timedelta(minutes=2)


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    return _show(request, TargetForm())


@roles.admin
@require_POST
@sensitive_post_parameters()
def add(request: HttpRequest) -> HttpResponse:
    form = TargetForm(request.POST)
    if form.is_valid():
        with errors_on(form):
            target = form.save(_origin(request))
            messages.success(request, f"Added “{target.label}”. Send a test to see that it works.")
            return redirect("alerts:list")
    return _show(request, form)


@roles.admin
@require_POST
def test(request: HttpRequest) -> HttpResponse:
    before = _target(request)
    Target.objects.filter(pk=before.pk).update(origin=_origin(request))
    notice, delivery = outbox.send_test(before)
    delivery.join(TEST_SECONDS)
    target = _target(request)
    if not outbox.waiting().filter(pk=notice.pk).exists():
        messages.success(request, f"“{target.label}” took the test.")
    elif target.attempts > before.attempts:
        messages.error(request, f"The test did not reach “{target.label}”. {target.error}")
    else:
        messages.warning(request, f"“{target.label}” has not answered yet. Load this screen again for the outcome.")
    return redirect("alerts:list")


@roles.admin
@require_POST
def remove(request: HttpRequest) -> HttpResponse:
    target = _target(request)
    with transaction.atomic():
        # Waits for a round that is adding notices for it.
        Target.objects.select_for_update().filter(pk=target.pk).exists()
        target.delete()
    messages.success(request, f"Removed “{target.label}”.")
    return redirect("alerts:list")


def _show(request: HttpRequest, form: TargetForm) -> HttpResponse:
    server = connection.current()
    checked_at = Watch.objects.on(server).values_list("checked_at", flat=True).first()
    unsent = Count("notice", filter=Q(notice__sent_at=None))
    context = {
        "form": form,
        "checked_at": checked_at,
        "is_current": checked_at and timezone.now() - checked_at < OVERDUE,
        "page": paging.page_of(request, Incident.objects.on(server).exclude(since=None).order_by("-since", "pk")),
        "targets": Target.objects.defer("address").annotate(waiting=unsent).order_by("pk"),
        "notices": Notice.objects.order_by("-pk").values("kind", "subject", "at", "sent_at", "target__label")[:RECENT],
    }
    return render(request, "alerts/list.html", context)


def _target(request: HttpRequest) -> Target:
    pk = request.POST.get("target", "")
    if not (pk.isdecimal() and len(pk) < 10 and (target := Target.objects.defer("address").filter(pk=pk).first())):
        raise Problem("There is no such target. It may have been removed.")
    return target


def _origin(request: HttpRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"
