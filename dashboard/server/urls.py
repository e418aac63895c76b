from django.urls import path

from dashboard.server import model_views, views

app_name = "server"
urlpatterns = [
    path("server/", views.show, name="connection"),
    path("server/choose/", views.choose, name="choose"),
    path("server/switch/", views.switch, name="switch"),
    path("server/model/", model_views.model, name="model"),
    path("server/progress/", views.progress, name="progress"),
    path("server/retry/", views.retry, name="retry"),
]
