"""The liveness route."""

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from dashboard import roles


@roles.public
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Says whether the dashboard itself works. Hindsight is left out: restarting us would not mend it."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "database unreachable"}, status=503)
    return JsonResponse({"status": "ok"})
