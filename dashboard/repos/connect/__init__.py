"""Connects an agent to the current server: the only code that writes a plugin's files, and only when asked."""
