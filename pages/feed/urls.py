from django.urls import path

from pages.feed import views

app_name = "feed"
urlpatterns = [
    path("banks/<str:bank>/activity/", views.learned, name="learned"),
    path("banks/<str:bank>/activity/changes/<int:revision_id>/", views.change, name="change"),
]
