from django.urls import path

from pages.seeding.views import banks, gallery, preview

app_name = "seeding"
urlpatterns = [
    path("templates/", gallery.index, name="gallery"),
    path("templates/uploads/<uuid:draft_id>/", preview.uploaded, name="draft"),
    path("templates/uploads/<uuid:draft_id>/save/", gallery.save_upload, name="save_upload"),
    path("templates/runs/<int:job_id>/", preview.outcome, name="outcome"),
    path("templates/<str:slug>/", preview.named, name="template"),
    path("templates/<str:slug>/download/", gallery.download, name="download"),
    path("templates/<str:slug>/delete/", gallery.delete, name="delete"),
    path("banks/<str:bank>/markdown/export/", banks.export, name="export"),
    path("banks/<str:bank>/markdown/import/", banks.import_pages, name="import"),
    path("banks/<str:bank>/save-as-template/", banks.save, name="save"),
]
