from django.urls import path

from dashboard.repos import actions, views
from dashboard.repos.connect import views as connect_views

app_name = "repos"
urlpatterns = [
    path("repos/", views.repo_list, name="list"),
    path("repos/add/", actions.add, name="add"),
    path("repos/check/", actions.check_now, name="check"),
    path("repos/connect/", connect_views.connect, name="connect"),
    path("repos/files/", views.files, name="files"),
    path("repos/<slug:key>/", views.repo, name="repo"),
    path("repos/<slug:key>/files/", views.files, name="repo_files"),
    path("repos/<slug:key>/remove/", actions.remove, name="remove"),
    path("repos/<slug:key>/tag/", actions.tag, name="tag"),
    path("repos/<slug:key>/test/", actions.test, name="test"),
    path("repos/<slug:key>/jobs/<int:job_id>/", views.job, name="job"),
]
