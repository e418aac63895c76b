"""Citations of lines and commits: their syntax, checks, drift and links."""
