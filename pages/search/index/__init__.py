"""The search index: how pages go into it, and how it stays in step with the mirror."""
