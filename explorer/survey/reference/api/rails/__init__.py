"""The routes of Rails."""
