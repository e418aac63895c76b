"""The URL table. Each module spells its paths out in full, under its own namespace."""

from django.urls import include, path

from dashboard import health

_AREAS = [
    "dashboard.access",
    "dashboard.banks",
    "dashboard.jobs",
    "dashboard.repos",
    "dashboard.server",
    "pages",
    "pages.editing",
    "pages.search",
    "pages.seeding",
    "explorer",
]

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    *(path("", include(f"{area}.urls")) for area in _AREAS),
]

handler400 = "dashboard.failures.bad_request"
handler403 = "dashboard.failures.forbidden"
handler404 = "dashboard.failures.not_found"
handler500 = "dashboard.failures.crashed"
