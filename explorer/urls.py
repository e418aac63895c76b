from django.urls import path

from explorer.views import allowlist, code, explored, following, previews, runs, start

app_name = "explorer"
urlpatterns = [
    path("explore/", start.start, name="start"),
    path("explore/folders/", start.folders, name="folders"),
    path("explore/banks/", start.banks, name="banks"),
    path("explore/caps/", start.caps, name="caps"),
    path("explore/server/", start.server_line, name="server_line"),
    path("explore/sources/", allowlist.sources, name="sources"),
    path("explore/sources/<int:allowance_id>/remove/", allowlist.remove, name="remove_source"),
    path("explore/repos/", following.listing, name="repos"),
    path("explore/repos/<int:placement_id>/", following.detail, name="following"),
    path("explore/repos/<int:placement_id>/update/", following.update, name="update"),
    path("explore/runs/", runs.history, name="history"),
    path("explore/runs/<int:run_id>/", runs.report, name="report"),
    path("explore/runs/<int:run_id>/again/", runs.again, name="again"),
    path("explore/runs/<int:run_id>/publish/", runs.publish, name="publish"),
    path("explore/runs/<int:run_id>/pages/<int:number>/", previews.page, name="preview"),
    path("explore/runs/<int:run_id>/code/", code.of_run, name="run_code"),
    path("explore/batches/<slug:batch>/", runs.batch, name="batch"),
    path("explore/batches/<slug:batch>/cancel/", runs.cancel_batch, name="cancel_batch"),
    path("explore/batches/<slug:batch>/publish/", runs.publish_batch, name="publish_batch"),
    path("banks/<str:bank>/pages/<str:page_id>/drift/", explored.drifted, name="drift"),
    path("banks/<str:bank>/pages/<str:page_id>/offer/", explored.offer, name="offer"),
    path("banks/<str:bank>/pages/<str:page_id>/code/", code.of_page, name="page_code"),
]
