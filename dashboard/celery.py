"""The Celery application: `celery -A dashboard.celery worker`, or `hindsight-dashboard worker`."""

import os
from collections.abc import Callable
from typing import Any

import django
from celery import Celery
from django import db
from django.apps import apps
from django.conf import settings
from django.urls import set_script_prefix

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
if not apps.ready:
    django.setup()

from dashboard.jobs import scheduler


def tick() -> None:
    scheduler.recover()
    for name in scheduler.due_periodic_tasks():
        app.send_task("dashboard.periodic", [name], queue="short", expires=60)


def _with_database(function: Callable[..., None]) -> Callable[..., None]:
    def task(*args: Any) -> None:
        # Django keeps the prefix for each thread, and sets it only in those that serve requests.
        set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
        try:
            function(*args)
        finally:
            db.connection.close()

    return task


def create() -> Celery:
    """A worker narrows its application to its own queues, so each one inside the web process needs its own."""
    celery = Celery("dashboard", fixups=[], set_as_current=False)
    in_memory = settings.CELERY_BROKER_URL == "memory://"
    celery.conf.update(
        # Kombu warns about a URL without a host, even one that needs none.
        broker_url="memory://localhost/" if in_memory else settings.CELERY_BROKER_URL,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"polling_interval": 0.1} if in_memory else {},
        task_default_queue="short",
        task_queues={"short": {}, "explore": {}},
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_pool="threads",
        worker_prefetch_multiplier=1,
        beat_schedule={
            "tick": {"task": "dashboard.tick", "schedule": scheduler.TICK_SECONDS, "options": {"expires": 30}}
        },
        beat_scheduler="celery.beat:Scheduler",
    )
    tasks: dict[str, Callable[..., None]] = {"job": scheduler.run_job, "periodic": scheduler.run_periodic, "tick": tick}
    for name, function in tasks.items():
        celery.task(name=f"dashboard.{name}", shared=False, lazy=False)(_with_database(function))
    return celery


app = create()
# A pool thread looks its task up in the default application, and drops it without a word if it is not there.
app.set_default()
