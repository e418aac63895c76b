from django.urls import path

from pages.questions import views

app_name = "questions"
urlpatterns = [
    path("banks/<str:bank>/questions/", views.listing, name="list"),
    path("banks/<str:bank>/questions/log/", views.switch, name="switch"),
    path("banks/<str:bank>/questions/write/", views.write, name="write"),
]
