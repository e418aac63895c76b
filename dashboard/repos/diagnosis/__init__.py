"""Pure functions from a case to words. Backticks in those words mark settings, files and commands."""
