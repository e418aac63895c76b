"""List prices of language models, from the table that ships with genai-prices. Nothing is downloaded."""

_LOCAL = {"ollama", "ollama_chat", "lmstudio", "lm_studio", "llamacpp", "mock"}
_SUBSCRIPTIONS = {
    "chatgpt",
    "claude-code",
    "cursor",
    "github-copilot",
    "github_copilot",
    "ollama-cloud",
    "openai-codex",
    "opencode-go",
    "xai-oauth",
}


def cost(
    model: str, input_tokens: int, output_tokens: int, cache_read: int = 0, cache_write: int = 0, *, provider: str = ""
) -> float | None:
    """Dollars for one call, or None where the model's price is unknown. The cached counts are part of the input."""
    from genai_prices import Usage, calc_price

    # Routers and agent CLIs put a provider before the name, as in "groq/openai/gpt-oss-120b".
    prefix, _, rest = model.partition("/")
    provider = provider.lower()
    if rest and (not provider or provider.startswith("litellm")):
        provider, model = prefix.lower(), rest
    if provider in _LOCAL | _SUBSCRIPTIONS or model.endswith(":free"):
        return 0.0
    usage = Usage(
        input_tokens=max(input_tokens, cache_read + cache_write),
        output_tokens=output_tokens,
        cache_read_tokens=cache_read,
        cache_write_tokens=cache_write,
    )
    # Where the provider does not list the model, as with a gateway that speaks OpenAI's API, its maker's price stands.
    for seller in dict.fromkeys([provider or None, None]):
        for name in filter(None, dict.fromkeys([model, model.rpartition("/")[2]])):
            try:
                return float(calc_price(usage, name, provider_id=seller).total_price)
            except (LookupError, ValueError):
                continue
    return None
