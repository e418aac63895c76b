"""One small call to a language model, through Hindsight's own code and in the environment that the server would get."""

import contextlib
import json
import os
import signal
import subprocess
from collections.abc import Mapping
from typing import Any

from dashboard import model_errors
from dashboard.server.embedded.environment import model_environment
from dashboard.server.embedded.install import Installation
from dashboard.server.embedded.model_choice import ModelChoice
from dashboard.server.embedded.state import EmbeddedError, ServerFolder

CALL_SECONDS = 60
#: For Python to load Hindsight on a slow machine.
LOAD_SECONDS = 60
VERDICT = "verdict: "
CALL = f"""
import asyncio, json, os, sys

async def call():
    from hindsight_api.engine.llm_wrapper import LLMProvider
    messages = [{{"role": "user", "content": "Say 'ok'"}}]
    asking = LLMProvider.from_env().call(messages, max_completion_tokens=512, scope="verification", max_retries=0)
    await asyncio.wait_for(asking, float(sys.argv[1]))

verdict = {{}}
try:
    asyncio.run(call())
except Exception as error:
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    codes = [getattr(each, name, None) for each in causes for name in ("status_code", "status", "code")]
    verdict = dict(
        said=str(error),
        kinds=" ".join(type(each).__name__ for each in causes),
        status=next((code for code in codes if isinstance(code, int)), 0),
    )
print("\\n{VERDICT}" + json.dumps(verdict), flush=True)
os._exit(0)
"""


class ModelFailed(EmbeddedError):
    def __init__(self, message: str, raw: str) -> None:
        super().__init__(message)
        self.raw = raw


def run(folder: ServerFolder, installation: Installation, env: Mapping[str, str], choice: ModelChoice) -> None:
    """Raises EmbeddedError, which names the cause, unless the model answers."""
    try:
        process = subprocess.Popen(
            [installation.python, "-I", "-c", CALL, str(CALL_SECONDS)],
            env=model_environment(env, choice),
            cwd=folder.path,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise EmbeddedError(f"Hindsight's Python, {installation.python}, cannot be run: {error.strerror}.") from None
    with process:
        try:
            output = process.communicate(timeout=LOAD_SECONDS + CALL_SECONDS)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise EmbeddedError(f"The provider did not answer within {CALL_SECONDS} seconds.") from None
        finally:
            # Some providers start a program of their own.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def shown(text: str) -> str:
        return " ".join(folder.masked(text, choice.key).split())

    _, found, rest = output.rpartition(f"\n{VERDICT}")
    if not found:
        raise EmbeddedError(f"The test ended without a result: {shown(output)[-300:] or 'it printed nothing.'}")
    if failure := json.loads(rest.partition("\n")[0]):
        raw = shown(failure["said"])
        said = model_errors.own_words(raw)[:400]
        raise ModelFailed(_cause(failure, choice) + (f" It said: {said}" if said else ""), raw)


def _cause(failure: dict[str, Any], choice: ModelChoice) -> str:
    status, kinds = failure["status"], failure["kinds"]
    provider = f"The provider at {choice.base_url}" if choice.base_url else "The provider"
    if status in (401, 403):
        return f"{provider} rejected the {'key' if choice.key else 'login'}."
    if status == 404:
        otherwise = ", or the base URL is wrong" if choice.base_url else ""
        return f"{provider} does not know the model “{choice.model}”{otherwise}."
    if status in (402, 429):
        return f"{provider} says that a quota or a rate limit is used up."
    if status >= 500:
        return f"{provider} is down or failing (HTTP {status})."
    if "Timeout" in kinds:
        return f"{provider} did not answer in time."
    if "Connect" in kinds:
        return f"{provider} cannot be reached. Check that it is running, and its address."
    return "The call to the model failed."
