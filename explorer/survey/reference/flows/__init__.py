"""The chains of calls from routes, commands and jobs to storage."""
