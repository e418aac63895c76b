"""The result of a scan: how it is assembled, stored and given as JSON."""
