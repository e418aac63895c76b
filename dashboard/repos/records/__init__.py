"""Reads what the plugins wrote down. Only allowlisted fields leave this package: no prompt, answer or error text."""
