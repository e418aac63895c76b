"""The survey without a model: five cited pages about a snapshot, and the facts behind them."""

from explorer.survey.results import TOPICS, Document, Fact, Page, Survey, Topic, link_pages
from explorer.survey.run import survey

__all__ = ["TOPICS", "Document", "Fact", "Page", "Survey", "Topic", "link_pages", "survey"]
