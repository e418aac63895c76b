"""List prices of language models, from the table that ships with genai-prices. Nothing is downloaded."""


def cost(model: str, input_tokens: int, output_tokens: int, cache_read: int = 0, cache_write: int = 0) -> float | None:
    """Dollars for one call, or None where the model's price is unknown. The cached counts are part of the input."""
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=max(input_tokens, cache_read + cache_write),
        output_tokens=output_tokens,
        cache_read_tokens=cache_read,
        cache_write_tokens=cache_write,
    )
    # Routers and agent CLIs put the provider before the name, as in "anthropic/claude-sonnet-4-5".
    for name in filter(None, dict.fromkeys([model, model.rpartition("/")[2]])):
        try:
            return float(calc_price(usage, name).total_price)
        except (LookupError, ValueError):
            continue
    return None
