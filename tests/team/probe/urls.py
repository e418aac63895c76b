from django.http import JsonResponse
from django.urls import path

from dashboard import urls
from dashboard.jobs import queue
from dashboard.jobs.models import Job
from dashboard.server import connection


def jobs(request):
    if request.method == "POST":
        job = queue.submit(request.POST["kind"], connection.current(), {"gate": request.POST["gate"]})
        return JsonResponse({"id": job.pk})
    return JsonResponse(dict(Job.objects.values_list("pk", "status")))


urlpatterns = [path("probe/", jobs), *urls.urlpatterns]
