"""Templates that seed a bank with settings and a tree of pages, and a bank's pages as Markdown files."""
