"""The URL table. Each module spells its paths out in full, under its own namespace."""

from django.urls import include, path

from dashboard.web import health

_AREAS = [
    "dashboard.access",
    "dashboard.alerts",
    "dashboard.banks",
    "dashboard.home",
    "dashboard.jobs",
    "dashboard.repos",
    "dashboard.repos.team",
    "dashboard.server",
    "pages",
    "pages.editing",
    "pages.feed",
    "pages.questions",
    "pages.search",
    "pages.seeding",
    "explorer",
]

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    *(path("", include(f"{area}.urls")) for area in _AREAS),
]

handler400 = "dashboard.web.error_pages.bad_request"
handler403 = "dashboard.web.error_pages.forbidden"
handler404 = "dashboard.web.error_pages.not_found"
handler500 = "dashboard.web.error_pages.crashed"
