"""How a server gets a language model, and the providers that the form offers. The environment can name more."""

from dataclasses import dataclass
from typing import Literal

from django.utils.safestring import SafeString, mark_safe

#: For messages, which a command prints without loading the URL patterns.
MODEL_FORM = "/server/model/"


@dataclass(frozen=True)
class Provider:
    id: str
    label: str
    #: Hindsight's default model there, shown as an example.
    example: str
    needs: str = "An API key"
    key: Literal["required", "optional", "none"] = "required"
    takes_base_url: bool = True


_ALL = [
    Provider(
        "claude-code",
        "Claude Code login",
        "claude-sonnet-4-5-20250929",
        "“claude auth login” as the user who runs the dashboard, or a token from “claude setup-token” as the key",
        key="optional",
        takes_base_url=False,
    ),
    Provider(
        "openai-codex",
        "Codex login",
        "gpt-5.6-luna",
        "“codex login” as the user who runs the dashboard",
        key="none",
        takes_base_url=False,
    ),
    Provider(
        "ollama", "Ollama", "gemma3:12b", "Ollama on port 11434 or at the base URL, with the model pulled", "optional"
    ),
    Provider("lmstudio", "LM Studio", "local-model", "Its server on port 1234 or at the base URL", "optional"),
    Provider("openai", "OpenAI", "gpt-4o-mini", "An API key. With a base URL, any service that speaks OpenAI's API"),
    Provider("anthropic", "Anthropic", "claude-haiku-4-5"),
    Provider("gemini", "Gemini", "gemini-3.5-flash", takes_base_url=False),
    Provider("groq", "Groq", "openai/gpt-oss-120b"),
    Provider("deepseek", "DeepSeek", "deepseek-v4-flash"),
    Provider("openrouter", "OpenRouter", "qwen/qwen3.5-9b"),
]
PROVIDERS = {provider.id: provider for provider in _ALL}


def give_model(is_embedded: bool, code: str = "`{}`") -> str:
    """A clause that says how a server gets a language model. `code` marks up the path or the variable in it."""
    if is_embedded:
        return f"give the server a model on the Connection screen ({code.format(MODEL_FORM)})"
    return f"give the server a model ({code.format('HINDSIGHT_API_LLM_PROVIDER')}, where the server starts)"


def give_model_html(is_embedded: bool) -> SafeString:
    return mark_safe(give_model(is_embedded, code="<code>{}</code>"))
