"""Finds the Hindsight server to use, and runs the embedded one."""
