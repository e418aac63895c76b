"""The repo that is explored: naming it, cloning it and reading one commit."""
