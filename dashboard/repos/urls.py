from django.urls import path

from dashboard.repos.views import actions, activity, screens
from dashboard.repos.views import connect as connect_views

app_name = "repos"
urlpatterns = [
    path("repos/", screens.repo_list, name="list"),
    path("repos/add/", actions.add, name="add"),
    path("repos/check/", actions.check_now, name="check"),
    path("repos/connect/", connect_views.connect, name="connect"),
    path("repos/files/", screens.files, name="files"),
    path("repos/<slug:key>/", screens.repo, name="repo"),
    path("repos/<slug:key>/activity/", activity.activity, name="activity"),
    path("repos/<slug:key>/files/", screens.files, name="repo_files"),
    path("repos/<slug:key>/remove/", actions.remove, name="remove"),
    path("repos/<slug:key>/tag/", actions.tag, name="tag"),
    path("repos/<slug:key>/test/", actions.test, name="test"),
    path("repos/<slug:key>/wiki/", screens.wiki, name="wiki"),
    path("repos/<slug:key>/jobs/<int:job_id>/", screens.job, name="job"),
]
