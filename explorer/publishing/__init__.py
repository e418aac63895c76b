"""Putting a draft into a bank: pages first, so that they can be read at once, and facts after."""
