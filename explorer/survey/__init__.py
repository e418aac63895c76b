"""The survey without a model: cited pages about a snapshot, and the facts behind them."""

from explorer.survey.results import Fact, FactDocument, Survey, SurveyPage, link_pages
from explorer.survey.run import survey

__all__ = ["Fact", "FactDocument", "Survey", "SurveyPage", "link_pages", "survey"]
