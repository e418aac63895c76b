"""Reading what a repo says of itself in its documents and configuration."""
