from django.urls import path

from pages.console import recall, reflect, retain
from pages.search import views

app_name = "search"
urlpatterns = [
    path("search/", views.results, name="results"),
    path("search/suggestions/", views.suggestions, name="suggestions"),
    path("banks/<str:bank>/ask/", views.ask, name="ask"),
    path("banks/<str:bank>/console/", recall.screen, name="console"),
    path("banks/<str:bank>/console/reflect/", reflect.screen, name="reflect"),
    path("banks/<str:bank>/console/reflect/<int:job_id>/", reflect.answer, name="reflection"),
    path("banks/<str:bank>/console/retain/", retain.screen, name="retain"),
    path("banks/<str:bank>/console/retain/<uuid:note_id>/", retain.outcome, name="retained"),
]
