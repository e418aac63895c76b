"""Alerts: one message when something starts failing, and one when it recovers."""
