"""Joins files and decisions, from the index of statements alone.

A decision quotes a commit and a file's entry cites the file's latest commits, so a shared commit links the two. An
entry cites few of them, so a decision also counts if it cites the file, uses a name that the file defines, or has a
subject whose words the entry lists as those of an earlier commit.
"""

import re
from dataclasses import dataclass
from urllib.parse import quote

import tantivy
from django.urls import reverse
from tantivy import Query as Clause

from pages.search.index import analysis, entries, statements
from pages.search.index.statements import Statement
from pages.search.index.store import Snapshot
from pages.search.query.matching import all_of, one_of
from pages.search.query.parsing import COMMON_WORDS
from pages.standard_pages import DECISIONS

MAX_DECISIONS = 3
MAX_FILES = 5
MAX_ENTRIES, MAX_COMPARED = 60, 500
#: So many words of a decision's subject, and this share of them, must be among those of the file's earlier commits.
MIN_SHARED, SHARE = 3, 0.8
MAX_NAMES = 40
CERTAIN = 2

_COMMIT = re.compile(r"\b[0-9a-f]{7,40}\b")
#: How the survey opens a decision that a commit records.
_HEAD = re.compile(r"“(?P<subject>.{1,400}?)” \((?P<date>\d{4}-\d\d-\d\d), (?P<commit>[0-9a-f]{7,40})[^)]{0,200}\):? ?")
_DEFINES = re.compile(r"\bDefines (.*?)\.(?: |$)")
_EARLIER = re.compile(r"\bEarlier ones mention: ([^.]*)")
_WORD = re.compile(r"[a-z]{3,}")
#: The survey leaves these out of what earlier commits mention.
_VERBS = {"add", "fix", "use"}
#: Only a name of several words is unlikely to turn up by chance.
_COMPOUND = re.compile(r"\b(?=\w{8})\w*(?:[a-z][A-Z]|[a-z]_[a-z])\w*")


@dataclass(frozen=True)
class File:
    path: str
    #: Of its entry in a guide, if it has one.
    url: str = ""


@dataclass(frozen=True)
class Decision:
    title: str
    date: str
    reason: str
    superseded: bool
    url: str
    #: Its commit changed one of the files, or it cites one. Otherwise only words or names link them.
    certain: bool


class Joiner:
    def __init__(self, snapshot: Snapshot, bank: str) -> None:
        self._snapshot, self._bank, self._in_bank = snapshot, bank, one_of("bank", [bank])

    def files_changed_by(self, decision: Statement) -> list[str]:
        if not (head := _HEAD.search(decision.text)):
            return []
        found = self._find(Clause.term_query(entries.SCHEMA, "words", head["commit"]))
        paths = [statement.files[0] for statement, _ in found if statement.is_file_entry]
        return sorted(paths, key=lambda path: ("test" in path, path))[:MAX_FILES]

    def join(self, paths: list[str], hit: Statement | None, words: Clause) -> tuple[list[File], list[Decision]]:
        """The decisions with more of the query's `words` come first, after those that are tied more surely."""
        files, marks = [], []
        for at, path in enumerate(paths[:MAX_FILES]):
            found = self._find(one_of("subjects", [path]))
            entry = next((pair for pair in found if pair[0].is_file_entry and pair[0].files == [path]), None)
            files.append(File(path, self._url(*entry) if entry else ""))
            # The files after an entry's own are other hits, and no part of its passage.
            if not (at and hit and hit.is_file_entry):
                marks.append(_Marks(path, entry[0].text if entry else ""))
        if not marks:
            return files, []
        found = self._find(all_of(one_of("tags", [analysis.label(DECISIONS.tag)]), words), MAX_COMPARED)
        rated = [(max(each.tie(one) for each in marks), one, address) for one, address in found]
        tied = sorted((row for row in rated if row[0] and not (hit and row[1].text == hit.text)), key=lambda r: -r[0])
        return files, [_decision(one, self._url(one, at), tie == CERTAIN) for tie, one, at in tied[:MAX_DECISIONS]]

    def _find(self, clause: Clause, limit: int = MAX_ENTRIES) -> list[tuple[Statement, tantivy.DocAddress]]:
        searcher = self._snapshot.statements
        hits = searcher.search(all_of(self._in_bank, clause), limit, count=False).hits
        return [(statements.read(searcher, address), address) for _, address in hits]

    def _url(self, statement: Statement, address: tantivy.DocAddress) -> str:
        pages = self._snapshot.searcher
        keys = self._snapshot.statements.fast_field_values("key", [address])
        [(_, page)] = pages.search(one_of("key", keys), 1, count=False).hits
        url = reverse("pages:page", args=[self._bank, entries.read(pages, page).id])
        return f"{url}#{quote(statement.anchor)}" if statement.anchor else url


class _Marks:
    """What shows that a decision is about one file."""

    def __init__(self, path: str, entry: str) -> None:
        defined, earlier = _DEFINES.search(entry), _EARLIER.search(entry)
        self._path, self._commits = path, set(_COMMIT.findall(entry))
        self._names = _COMPOUND.findall(defined[1])[:MAX_NAMES] if defined else []
        self._earlier = set(earlier[1].split(", ")) if earlier else set()

    def tie(self, decision: Statement) -> int:
        """CERTAIN, 1 if it is likely, else 0."""
        head = _HEAD.search(decision.text)
        if self._path in decision.files or (head and head["commit"] in self._commits):
            return CERTAIN
        if not head:
            return 0
        subject = set(_WORD.findall(head["subject"].lower())) - COMMON_WORDS - _VERBS
        was_earlier = len(subject & self._earlier) >= max(MIN_SHARED, SHARE * len(subject))
        return int(was_earlier or any(name in decision.text for name in self._names))


def _decision(statement: Statement, url: str, certain: bool) -> Decision:
    if not (head := _HEAD.search(statement.text)):
        return Decision(statement.text, "", "", False, url, certain)
    reason = statement.text[head.end() :]
    return Decision(head["subject"], head["date"], reason, reason.startswith("Superseded on "), url, certain)
