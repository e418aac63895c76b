from django.urls import path

from dashboard.home import views

app_name = "home"
urlpatterns = [
    path("", views.home, name="home"),
    path("first-steps/hide/", views.hide_first_steps, name="hide_first_steps"),
]
