"""The product's routes, and one view that knows nothing of access, as a newly written one would not."""

from django.contrib import messages
from django.http import JsonResponse
from django.urls import path

from dashboard import urls
from dashboard.jobs import queue
from dashboard.problems import Problem
from dashboard.server import connection


def example(request, bank):
    if "fail" in request.POST:
        raise Problem("It did not work.")
    if "say" in request.POST:
        messages.success(request, request.POST["say"])
    for title in request.POST.getlist("job"):
        queue.submit("example", connection.current(), bank=bank, title=title)
    return JsonResponse({"user": request.user.get_username()})


urlpatterns = [path("example/<str:bank>/", example, name="example"), *urls.urlpatterns]
