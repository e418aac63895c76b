from django.urls import path

from dashboard.server.views import connection, model

app_name = "server"
urlpatterns = [
    path("server/", connection.show, name="connection"),
    path("server/choose/", connection.choose, name="choose"),
    path("server/switch/", connection.switch, name="switch"),
    path("server/model/", model.model, name="model"),
    path("server/progress/", connection.progress, name="progress"),
    path("server/retry/", connection.retry, name="retry"),
]
