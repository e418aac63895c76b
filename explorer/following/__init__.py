"""Keeping a repo's pages in step with its branch: `watching` notices a commit, and `updating` publishes it."""
