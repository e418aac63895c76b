"""What a repo offers and keeps: its routes, tables, settings and commands, put together from what the rules find."""
