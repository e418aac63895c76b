from collections.abc import Iterator

from django.urls import reverse

from dashboard import hooks
from dashboard.alerts.models import Target
from dashboard.server.connection import Connection


@hooks.attention.register
def dead_targets(connection: Connection) -> Iterator[hooks.Attention]:
    for label, error in Target.objects.exclude(error="").order_by("pk").values_list("label", "error"):
        yield hooks.Attention(
            "bad", f"Alerts do not reach “{label}”. {error}", "", reverse("alerts:list"), "See alerts"
        )
