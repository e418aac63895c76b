"""Answering a query: parsing it, matching and ranking pages, and choosing their passages."""
