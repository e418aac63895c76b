"""An app with a job that waits to be let go, so that a test can kill its worker at a known point."""
