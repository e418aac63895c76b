"""Analysing the code: files by role, references, components and ranks."""
