from django.urls import path

from dashboard.jobs import views

app_name = "jobs"
urlpatterns = [
    path("jobs/<int:job_id>/", views.detail, name="detail"),
    path("jobs/<int:job_id>/progress/", views.progress, name="progress"),
    path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel"),
]
