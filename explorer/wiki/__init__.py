"""The pages as Markdown files in a folder, written or checked without a server."""
