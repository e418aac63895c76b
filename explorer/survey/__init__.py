"""The survey without a model: five cited pages about a snapshot, and the facts behind them."""

from explorer.survey.results import Document, Fact, Page, Survey, link_pages
from explorer.survey.run import survey

__all__ = ["Document", "Fact", "Page", "Survey", "link_pages", "survey"]
