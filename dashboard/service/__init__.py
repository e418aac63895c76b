"""Keeping the dashboard, or the reporter, running from login, through the user's own service manager."""
