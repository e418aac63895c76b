from django.urls import path

from dashboard.alerts import views

app_name = "alerts"
urlpatterns = [
    path("alerts/", views.overview, name="list"),
    path("alerts/add/", views.add, name="add"),
    path("alerts/test/", views.test, name="test"),
    path("alerts/remove/", views.remove, name="remove"),
]
