"""Keeping the dashboard running from login, through the user's own service manager."""
