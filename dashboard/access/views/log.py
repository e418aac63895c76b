"""The audit log, for admins."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard import roles
from dashboard.access.models import AuditEntry
from dashboard.text import printable
from dashboard.web import error_pages, paging

PAGE_SIZE = 100
FIELDS = ("at", "user", "token", "address", "action", "server", "bank", "path", "detail", "outcome", "spend")


@dataclass
class UserSpend:
    user: str
    runs: int = 0
    usd: float = 0
    tokens: int = 0


def _totals(entries: QuerySet[AuditEntry]) -> list[UserSpend]:
    totals: dict[str, UserSpend] = {}
    for user, spend in entries.filter(job__result__has_key="spend").values_list("user", "job__result__spend"):
        if isinstance(spend, dict) and (tokens := spend.get("input_tokens", 0) + spend.get("output_tokens", 0)):
            total = totals.setdefault(user, UserSpend(user))
            total.runs += 1
            total.usd += spend.get("usd") or 0
            total.tokens += tokens
    return sorted(totals.values(), key=lambda total: -total.usd)


@roles.admin
@require_safe
def entries(request: HttpRequest) -> HttpResponse:
    user, words = (printable(request.GET.get(name, "")).strip()[:200] for name in ("user", "q"))
    found = AuditEntry.objects.order_by("-pk")
    if user:
        found = found.filter(user=user)
    for word in words.split():
        found = found.filter(Q(action__icontains=word) | Q(bank__icontains=word) | Q(detail__icontains=word))
    page = paging.page_of(request, found.select_related("job"), PAGE_SIZE)
    if error_pages.wants_json(request):
        rows = [{name: getattr(entry, name) for name in FIELDS} for entry in page]
        return JsonResponse({"entries": rows, "page": page.number, "pages": page.paginator.num_pages})
    users = AuditEntry.objects.exclude(user="").order_by("user").values_list("user", flat=True).distinct()
    context = {"entries": page, "totals": _totals(found), "users": users, "chosen": user, "words": words}
    return render(request, "access/log.html", context)
