from django.urls import path

from pages import views

app_name = "pages"
urlpatterns = [
    path("banks/<str:bank>/", views.front, name="bank"),
    path("banks/<str:bank>/pages/", views.folder, name="all"),
    path("banks/<str:bank>/folders/<str:node_id>/", views.folder, name="folder"),
    path("banks/<str:bank>/folders/<str:node_id>/rows/", views.rows, name="rows"),
    path("banks/<str:bank>/pages/<str:node_id>/", views.page, name="page"),
    path("banks/<str:bank>/pages/<str:page_id>/markdown/", views.source, name="markdown"),
]
