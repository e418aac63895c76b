"""The server's operations: listing, retrying, cancelling and dismissing them."""

import hashlib
import json
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from dashboard.banks import attention, polling
from dashboard.banks.models import OperationRecord
from dashboard.banks.operations import bulk, consolidation, labels, sync
from dashboard.banks.operations.rows import group_into_rows
from dashboard.banks.spend import attribution
from dashboard.banks.views.screens import show
from dashboard.jobs import queue
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from dashboard.server import connection
from dashboard.text import count
from dashboard.web import paging
from dashboard.web.htmx import HtmxRequest

FILTERS = {
    "": "All",
    "attention": "Needs attention",
    "failed": "Failed",
    "processing": "Running",
    "pending": "Waiting",
    "completed": "Completed",
    "cancelled": "Cancelled",
}
#: What can be done to everything that a filter shows.
FOR_ALL = {"failed": "retry", "pending": "cancel", "processing": "cancel"}


def _status(given: str | None) -> str:
    return given if given in FILTERS else ""


@require_safe
def listing(request: HtmxRequest, bank: str) -> HttpResponse:
    server, status = connection.current(), _status(request.GET.get("status"))
    state = bank_list.state(server, bank)
    if status == "attention":
        sync.poll(server.client, state)
        page = paging.page_of(request, sync.troubled(state))
        records, operations = list(page), []
    else:
        fetch = partial(server.client.operations.list, bank, status=status, exclude_parents=True)
        page = paging.fetched(request, fetch)
        operations = list(page)
        by_id = sync.with_details(server.client, state, operations)
        records = [by_id[operation.id] for operation in operations]
    if consolidation.recount(server.client, state):
        attention.review(server, state)
    consolidation.fill_in(state, records)
    names = attribution.names_of(server.client, state, {record.model_id for record in records} - {""})
    rows = group_into_rows(bank, records, operations, names)
    alarm = consolidation.alarm(state)
    version = hashlib.sha256(repr((rows, page.paginator.count, alarm)).encode()).hexdigest()[:12]
    if request.htmx and request.GET.get("version") == version:
        return HttpResponse(status=204)
    context = {"page": page, "rows": rows, "status": status, "filters": FILTERS, "for_all": FOR_ALL.get(status)}
    selectable = any(row.ids for row in rows)
    return show(
        request, "operations", bank, "operations", version=version, selectable=selectable, alarm=alarm, **context
    )


@require_safe
def detail(request: HttpRequest, bank: str, operation_id: str) -> HttpResponse:
    server = connection.current()
    state, operation = bank_list.state(server, bank), server.client.operations.get(bank, operation_id)
    record = sync.unsaved(state, operation)
    consolidation.fill_in(state, [record])
    names = attribution.names_of(server.client, state, {record.model_id} - {""})
    return show(
        request,
        "operation",
        bank,
        "operations",
        operation=operation,
        row=group_into_rows(bank, [record], [operation], names)[0],
        children=[(child, labels.verdict(sync.unsaved(state, child))) for child in operation.children],
        result=json.dumps(operation.result, indent=2, ensure_ascii=False) if operation.result else "",
    )


@require_POST
def act(request: HttpRequest, bank: str) -> HttpResponse:
    """A row's button sends its action with the ids; the buttons for a selection send `action` beside `ids`."""
    server, status = connection.current(), _status(request.POST.get("status"))
    state = bank_list.state(server, bank)
    back = reverse("banks:operations", args=[bank]) + (f"?status={status}" if status else "")
    if "all" in request.POST and status in FOR_ALL:
        title = f"{FOR_ALL[status].capitalize()} all {FILTERS[status].lower()} operations"
        args = {"status": status, "action": FOR_ALL[status]}
        return redirect(queue.submit("banks.bulk", server, args, bank=bank, title=title, lock=bank, next_url=back))

    if "consolidate" in request.POST:
        server.client.banks.consolidate(bank, retry_failed=True)
        messages.success(request, "Queued those facts for consolidation.")
        invalidate(server, bank)
        polling.catch_up(server, state)
        return redirect("banks:operations", bank)

    single = next((action for action in bulk.DONE if action in request.POST), None)
    action = single or request.POST.get("action")
    ids = [each for joined in request.POST.getlist(single or "ids") for each in joined.split(",") if each.isprintable()]
    if not ids:
        messages.error(request, "Select some operations first.")
    elif action in bulk.DONE:
        report, whole = bulk.apply(server.client, bank, action, ids)
        messages.add_message(request, messages.SUCCESS if whole else messages.WARNING, report)
        invalidate(server, bank)
        polling.catch_up(server, state)
    elif action == "dismiss":
        dismissed = (
            OperationRecord.objects.filter(state=state, operation_id__in=ids)
            .exclude(status__in=sync.ACTIVE)
            .update(dismissed=True)
        )
        attention.review(server, state)
        messages.success(request, f"{count(dismissed, 'operation')} will no longer ask for attention.")
    return redirect(back)
