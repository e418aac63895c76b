"""Writing the pages: one module for each of the five."""
