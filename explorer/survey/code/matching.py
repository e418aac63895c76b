"""What the rules find across a repo."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from explorer.survey import languages
from explorer.survey.cache import SurveyCache
from explorer.survey.code.inventory import Inventory
from explorer.survey.progress import OutOfTime, ProgressTracker
from explorer.survey.rules.matches import CUT, Match, Span, is_named


class Matches:
    def __init__(self, inventory: Inventory, cache: SurveyCache, tracker: ProgressTracker) -> None:
        self._inventory, self._cache, self._tracker = inventory, cache, tracker
        self._by_rule: dict[str, list[Match]] = defaultdict(list)
        self._asked: dict[tuple[str, str, Span | None], list[Match]] = {}
        #: Files in which a rule found more than its limit.
        self.cut: set[str] = set()
        #: Past this share of the cap on time, reading one more file raises OutOfTime.
        self.share_of_time = math.inf
        for source in inventory.sources.values():
            for match in self._whole(list(source.outline.matches)):
                self._by_rule[match.rule].append(match)

    def of(self, rule: str, *kinds: str) -> list[Match]:
        """The matches in the product's code of one rule ("api/flask") or a folder of them ("api"), in a fixed order."""
        found = (one for name in sorted(self._by_rule) if is_named(name, rule) for one in self._by_rule[name])
        return [match for match in found if not kinds or match.kind in kinds]

    def in_file(self, path: str, rule: str, *kinds: str, span: Span | None = None) -> list[Match]:
        """Runs rules on any file, such as a migration, whatever they say that it must contain. It costs a parse."""
        key = path, rule, span
        if key not in self._asked:
            language = self._inventory.languages.get(path)

            def find(text: str) -> list[Match]:
                return languages.matches(path, text.encode(), language, rule, span) if language else []

            rows = self.cached(path, f"rule {rule} {span}", find)
            self._asked[key] = self._whole(list(map(Match.from_json, rows)))
        return [match for match in self._asked[key] if not kinds or match.kind in kinds]

    def cached(self, path: str, purpose: str, read: Callable[[str], object]) -> Any:
        """What `read` makes of a file's text, kept until the file changes. Tuples come back as lists."""
        self._tracker.keep_going()
        file = self._inventory.snapshot.files[path]

        def work() -> object:
            if self._tracker.time_is_up(self.share_of_time):
                raise OutOfTime
            return read(self._inventory.text(path))

        return self._cache.remembered(f"{purpose} {file.blob} {path}", work)

    def _whole(self, matches: list[Match]) -> list[Match]:
        self.cut.update(match.path for match in matches if match.kind == CUT)
        return [match for match in matches if match.kind != CUT]
