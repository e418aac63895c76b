"""Settings and environment variables."""
