"""The screens for templates, export and import."""
