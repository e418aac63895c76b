"""What the results screen puts first: the best passage with its files and decisions, or a reflection."""
