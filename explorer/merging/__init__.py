"""Merging a new survey into a page that people or the server have written on. It knows no server or database."""
