"""Changing pages: their place in the tree, their text and their settings, with a history of it all."""
