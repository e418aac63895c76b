"""Commands with their flags, and background and scheduled jobs."""
