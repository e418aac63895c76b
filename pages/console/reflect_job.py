"""The job that asks Hindsight to reflect. It costs tokens, so it is never repeated by itself."""

import threading
import time
from concurrent.futures import Future, wait
from dataclasses import asdict
from typing import Any

from dashboard.hindsight.types import Reflection
from dashboard.jobs.running import Run

KIND = "reflect"


def reflect(run: Run) -> dict[str, Any]:
    memories = run.connection.client.memories
    answer: Future[Reflection] = Future()

    def ask() -> None:
        try:
            answer.set_result(memories.reflect(run.job.bank, run.args["question"], **run.args["options"]))
        except Exception as error:
            answer.set_exception(error)

    # The call blocks for up to five minutes and reports nothing; from a thread, it leaves the job free to be cancelled.
    threading.Thread(target=ask, name="reflect", daemon=True).start()
    began = time.monotonic()
    while not wait([answer], 0.5).done:
        run.step(f"Hindsight's model is reading the bank and writing ({time.monotonic() - began:.0f} s)")
    return asdict(answer.result()) | {"seconds": round(time.monotonic() - began, 1)}
