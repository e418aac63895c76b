"""Reads what the plugins wrote down. Only allow-listed fields leave this package: no prompt, answer or error text."""
