"""Exploring a repo: a survey, an optional agent, and publishing the pages."""
