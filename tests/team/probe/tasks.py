import os
import time
from pathlib import Path

from dashboard.jobs import registry


def note(*words):
    with open(os.environ["PROBE_JOURNAL"], "a") as journal:
        print(*words, os.getpid(), file=journal)


@registry.job("paid")
@registry.job("free", repeatable=True)
def work(run):
    note("began", run.job.pk)
    while run.args["gate"] and not Path(run.args["gate"]).exists():
        run.step("Waiting")
        time.sleep(0.05)
    note("ended", run.job.pk)


@registry.periodic(3600)
def hourly(connection):
    note("hourly", 0)
