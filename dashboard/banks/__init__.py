"""Banks: the overview, what is in each, its operations, its spend and its settings."""
