from django.urls import path

from pages.seeding.views import banks, choosing, seeding

app_name = "seeding"
urlpatterns = [
    path("templates/", choosing.index, name="gallery"),
    path("templates/uploads/<uuid:draft_id>/", seeding.uploaded, name="draft"),
    path("templates/runs/<int:job_id>/", seeding.outcome, name="outcome"),
    path("templates/<str:slug>/", seeding.named, name="template"),
    path("templates/<str:slug>/download/", choosing.download, name="download"),
    path("templates/<str:slug>/delete/", choosing.delete, name="delete"),
    path("banks/<str:bank>/markdown/export/", banks.export, name="export"),
    path("banks/<str:bank>/markdown/import/", banks.import_pages, name="import"),
    path("banks/<str:bank>/save-as-template/", banks.save, name="save"),
]
