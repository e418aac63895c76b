"""The Repos and Connect screens."""
