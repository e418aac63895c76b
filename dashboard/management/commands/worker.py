"""Run jobs from the broker in CELERY_BROKER_URL."""

import argparse
import contextlib
import threading
import time
from importlib.util import find_spec
from typing import NoReturn

from celery.beat import Scheduler, Service
from django.conf import settings
from kombu.exceptions import OperationalError

from dashboard import celery, terminal
from dashboard.jobs import scheduler, workers
from dashboard.management.base import DashboardCommand
from dashboard.management.commands.serve import shut_down, start_background
from dashboard.problems import Problem


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--queue", action="append", choices=workers.QUEUES, help="take only this queue's jobs (default: both)"
        )
        parser.add_argument("--no-beat", action="store_true", help="leave the periodic work to another worker's beat")

    def run(self, options: argparse.Namespace) -> NoReturn:
        _check_broker()
        server = start_background()
        queues = list(dict.fromkeys(options.queue or workers.QUEUES))
        threads = [workers.consume(queue) for queue in queues]
        if not options.no_beat:
            # Any number of beats may run: each periodic task takes a lease in the database first.
            # Celery's default scheduler would keep its schedule in a file in the current folder.
            beat = Service(celery.create(), max_interval=scheduler.TICK_SECONDS, scheduler_cls=Scheduler)
            threads.append(threading.Thread(target=beat.start, name="beat", daemon=True))
            threads[-1].start()
        terminal.note(f"Hindsight: {server.label} ({server.candidate.reason})\nWorker ready: {', '.join(queues)}")
        with contextlib.suppress(KeyboardInterrupt):
            while not (ended := [thread.name for thread in threads if not thread.is_alive()]):
                time.sleep(1)
            # Half a worker would look healthy, so leave it to the service manager to start a whole one.
            terminal.note(f"The {ended[0]} stopped.")
            shut_down(1)
        shut_down()


def _check_broker() -> None:
    """Only at the start: a broker that goes away later is waited for."""
    url = settings.CELERY_BROKER_URL
    if url == "memory://":
        raise Problem("Set CELERY_BROKER_URL, such as redis://HOST:6379/0. Without it, 'serve' runs the jobs itself.")
    if url.startswith("redis") and not find_spec("redis"):
        raise Problem("Redis needs this package's 'team' extra: pip install '.[team]'.")
    try:
        with celery.app.connection_for_write(connect_timeout=5) as broker:
            broker.ensure_connection(max_retries=2, interval_start=0.5, interval_step=0.5)
    except OperationalError as error:
        raise Problem(f"The broker in CELERY_BROKER_URL cannot be reached: {error}") from None
    except (KeyError, ValueError, ImportError):
        raise Problem("CELERY_BROKER_URL must look like redis://HOST:6379/0.") from None
