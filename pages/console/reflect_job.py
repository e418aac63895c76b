"""The job that asks Hindsight to reflect. It costs tokens, so it is never repeated by itself."""

import threading
import time
from concurrent.futures import Future, wait
from dataclasses import asdict
from typing import Any

from dashboard.banks.spend import prices
from dashboard.hindsight import errors
from dashboard.hindsight.types import Reflection
from dashboard.jobs.running import Run

KIND = "reflect"
LATEST_CALLS = 10
PRICE_SECONDS = 10
PAUSES = (0, 0.5, 1, 2)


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
    reflection, seconds = answer.result(), round(time.monotonic() - began, 1)
    return asdict(reflection) | {"seconds": seconds} | _price(run, reflection)


def _price(run: Run, reflection: Reflection) -> dict[str, Any]:
    """The answer has its tokens but not its model, which the server's record of its latest calls gives."""
    traces = run.connection.client.within(PRICE_SECONDS).traces
    # The record is written a moment after the answer.
    for pause in PAUSES:
        time.sleep(pause)
        try:
            latest = traces.list(run.job.bank, limit=LATEST_CALLS).items
        except errors.HindsightError:
            return {}  # The answer is paid for, and must not be lost for want of its price.
        if call := next((trace for trace in latest if trace.operation == "reflect"), None):
            break
    else:
        return {}
    used = reflection.usage.input_tokens, reflection.usage.output_tokens
    return {"model": call.model, "usd": prices.cost(call.model, *used, provider=call.provider)}
