"""The revisions of a page, its timeline, and the diffs between texts."""
