"""The `api` runner's loop. We make each call ourselves, so its worst case can be set aside first."""

import asyncio
import json
from typing import Any

from pydantic import validate_call
from pydantic_ai import Tool, direct, exceptions
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from explorer.agents.runners.answers import SCHEMA
from explorer.agents.runners.api import Endpoint
from explorer.agents.runners.session import AgentFailed, Session, shorten
from explorer.agents.runners.tools import ToolRefused, Tools
from explorer.runs.budget import LEAST_OUTPUT, Usage, worst_price

MOST_OUTPUT = 8000
# Tokens that a provider wraps around what we send: once for its tool-use preamble, and again for each part.
REQUEST_FRAMING, PART_FRAMING = 700, 50
# These refusals are not billed, so trying again cannot pay twice.
BUSY_STATUSES, BUSY_PAUSES = (429, 503, 529), (1, 4)

REPORT = ToolDefinition(name="report", description="Report findings.", parameters_json_schema=SCHEMA)
WRAP_UP = "The budget for this task is nearly spent. Report what you have now, with finished set to true."
REMINDER = "Nobody can answer questions here. Call the report tool with your findings."


def converse(endpoint: Endpoint, session: Session) -> None:
    # Only the wait for a reply runs inside the event loop: the session's callbacks use the database, which Django
    # forbids there.
    with asyncio.Runner() as loop:
        client, model = _connect(endpoint)
        try:
            _Conversation(endpoint, model, session, loop).run()
        finally:
            loop.run(client.close())
    session.require_answer(endpoint.model)


class _Conversation:
    def __init__(self, endpoint: Endpoint, model: Model, session: Session, loop: asyncio.Runner) -> None:
        self.endpoint, self.model, self.session, self.loop = endpoint, model, session, loop
        tools = Tools(session)
        self.tools: dict[str, Any] = {
            tool.__name__: tool for tool in (tools.list_files, tools.read_file, tools.grep, tools.git_log)
        }
        definitions = [*(Tool(tool).tool_def for tool in self.tools.values()), REPORT]
        self.parameters = ModelRequestParameters(function_tools=definitions)
        self.messages: list[ModelMessage] = []
        # An upper bound on the next call's input: what the provider last counted, plus one token for each new byte.
        described = json.dumps([(tool.name, tool.description, tool.parameters_json_schema) for tool in definitions])
        self.input_bound = REQUEST_FRAMING + len(described)

    def run(self) -> None:
        session, meter = self.session, self.session.meter
        usd_floor, token_floor = (left * (1 - session.share * 0.7) for left in (meter.usd_left, meter.tokens_left))
        parts: list[ToolReturnPart | UserPromptPart] = [UserPromptPart(session.prompt)]
        reminded = False
        while True:
            response = self._ask(parts)
            session.take_message(response.text or "")
            parts = [ToolReturnPart(call.tool_name, self._use(call), call.tool_call_id) for call in response.tool_calls]
            if session.finished or (not parts and (session.answered or reminded)):
                return
            if not parts:
                parts.append(UserPromptPart(REMINDER))
                reminded = True
            elif meter.usd_left < usd_floor or meter.tokens_left < token_floor:
                parts.append(UserPromptPart(WRAP_UP))

    def _ask(self, parts: list[ToolReturnPart | UserPromptPart]) -> ModelResponse:
        meter, name = self.session.meter, self.endpoint.model
        self.messages.append(ModelRequest(parts))
        self.input_bound += sum(len(str(part.content).encode()) + PART_FRAMING for part in parts)
        output = meter.reserve(name, self.input_bound, LEAST_OUTPUT, MOST_OUTPUT)
        response = self._wait(output)
        used = response.usage
        usage = Usage(used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens)
        if not usage.tokens:
            # An endpoint that reports no usage must not get round the cap.
            usage = Usage(self.input_bound, min(output, len(repr(response.parts).encode())))
        meter.charge(name, usage)
        self.input_bound = usage.tokens + PART_FRAMING * len(response.parts)
        self.messages.append(response)
        return response

    def _wait(self, output: int) -> ModelResponse:
        self.session.check_cancelled()
        call = self.loop.get_loop().create_task(self._request(output))
        try:
            while not self.loop.run(asyncio.wait([call], timeout=0.2))[0]:
                self.session.check_cancelled()
                self.session.meter.check_time()
        except BaseException:
            call.cancel()
            self._charge_lost(output)
            raise
        try:
            return call.result()
        except Exception as error:
            if _may_be_billed(error):
                self._charge_lost(output)
            if isinstance(error, exceptions.AgentRunError):
                raise AgentFailed(_explain(error, self.endpoint)) from error
            raise

    def _charge_lost(self, output: int) -> None:
        """The provider may bill a response that never reached us, so what was set aside for it stays spent."""
        meter, name = self.session.meter, self.endpoint.model
        meter.charge(name, Usage(self.input_bound, output), worst_price(name, self.input_bound, output))
        meter.note_cut_off()

    async def _request(self, output: int) -> ModelResponse:
        settings: Any = {"max_tokens": output, "anthropic_cache_messages": True}
        pauses = list(BUSY_PAUSES)
        while True:
            try:
                return await direct.model_request(
                    self.model, self.messages, model_settings=settings, model_request_parameters=self.parameters
                )
            except exceptions.ModelHTTPError as error:
                if error.status_code not in BUSY_STATUSES or not pauses:
                    raise
                await asyncio.sleep(pauses.pop(0))

    def _use(self, call: ToolCallPart) -> str:
        self.session.check_cancelled()
        if call.tool_name == REPORT.name:
            self.session.take_message(call.args_as_json_str())
            return "Noted." if self.session.answered else "That is not a report: follow the tool's schema."
        if call.tool_name not in self.tools:
            return f"There is no tool named {call.tool_name}."
        try:
            return str(validate_call(self.tools[call.tool_name])(**call.args_as_dict()))
        except (ToolRefused, ValueError, OSError) as problem:
            return str(problem)


def _connect(endpoint: Endpoint) -> tuple[Any, Model]:
    # A stand-in for a missing key stops the libraries from sending one that they find in the environment.
    options: dict[str, Any] = {"base_url": endpoint.url, "api_key": endpoint.key or "none", "max_retries": 0}
    if endpoint.provider == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AsyncAnthropic(**options)
        return anthropic, AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=anthropic))

    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    openai = AsyncOpenAI(**options)
    # Ollama and other compatible servers ignore OpenAI's newer name for the limit on a reply, which the cap rests on.
    newer_name = openai.base_url.host.endswith((".openai.com", ".azure.com"))
    profile: Any = {"openai_chat_supports_max_completion_tokens": newer_name}
    return openai, OpenAIChatModel(endpoint.model, provider=OpenAIProvider(openai_client=openai), profile=profile)


def _may_be_billed(error: Exception) -> bool:
    if isinstance(error, exceptions.ModelHTTPError):
        # A gateway answers 502 or 504 while the model behind it works on.
        return error.status_code >= 500 and error.status_code not in BUSY_STATUSES
    return not (isinstance(error, exceptions.ModelConnectionError) and error.phase in ("pool", "connect"))


def _explain(error: Exception, endpoint: Endpoint) -> str:
    if isinstance(error, exceptions.ModelAuthenticationError):
        status = getattr(error, "status_code", 401)
        return f"The model's endpoint rejected the key (HTTP {status}). Check {endpoint.key_setting}."
    if isinstance(error, exceptions.ModelConnectionError):
        return "The model's endpoint did not answer. Check that it is running, and its base URL."
    message = str(error).replace(endpoint.key, "[key]") if endpoint.key else str(error)
    return f"The call to {endpoint.model} failed: {shorten(message)}"
