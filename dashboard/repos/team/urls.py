from django.urls import path

from dashboard.repos.team import views

app_name = "team"
urlpatterns = [
    path("team/", views.team, name="grid"),
    path("team/reports/", views.receive, name="receive"),
    path("team/machines/<int:machine_id>/", views.machine, name="machine"),
    path("team/machines/<int:machine_id>/forget/", views.forget, name="forget"),
]
