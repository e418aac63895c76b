"""The routes of Laravel."""
