"""The steps that a survey can do without: those behind the pages beyond the five."""

import logging
import math
from collections.abc import Callable
from typing import TypeVar

from explorer.survey.code.matching import Matches
from explorer.survey.pages.markup import listed
from explorer.survey.progress import OutOfTime
from pages.standard_pages import StandardPage

T = TypeVar("T")

SHARE_OF_TIME = 0.9
FAULT = "The survey met code that it cannot handle"
#: What a reader raises on code that it did not foresee. A cancellation is none of these.
_FAULTS = (ArithmeticError, AttributeError, LookupError, RecursionError, StopIteration, TypeError, ValueError)

logger = logging.getLogger(__name__)


class Extras:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self.late: list[StandardPage] = []
        self._failed: list[StandardPage] = []

    def attempt(self, topic: StandardPage, step: Callable[[], T], nothing: T) -> T:
        """If time runs out or the step fails, that costs its page and no more."""
        self._matches.share_of_time = SHARE_OF_TIME
        try:
            return step()
        except OutOfTime:
            self.late.append(topic)
        except _FAULTS:
            logger.exception("The page %s could not be written", topic.name)
            self._failed.append(topic)
        finally:
            self._matches.share_of_time = math.inf
        return nothing

    def notes(self) -> list[str]:
        causes = {"Time ran out": self.late, FAULT: self._failed}
        return [
            f"{cause}, so these pages are missing: {listed(topic.name for topic in topics)}."
            for cause, topics in causes.items()
            if topics
        ]
