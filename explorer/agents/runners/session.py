"""One conversation with an agent: what it is given, and where its findings go."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from explorer.agents.runners.answers import AgentAnswer, answers_in
from explorer.runs.budget import Meter

QUOTED_CHARACTERS = 600


class AgentFailed(Exception):
    """The agent ended without an answer. The message is a sentence for the user."""


@dataclass(frozen=True)
class Readiness:
    ready: bool
    detail: str
    # A login can sit where we cannot see it, such as the system's keychain, so only a missing part rules a runner out.
    usable: bool = True


@dataclass
class Session:
    prompt: str
    export: Path  # the filtered copy of the commit: all that the agent may read
    scratch: Path  # a private folder outside any repository
    meter: Meter
    model: str = ""
    share: float = 1.0  # the part of the remaining budget that this conversation should keep to
    check_cancelled: Callable[[], None] = lambda: None
    on_answer: Callable[[AgentAnswer], None] = lambda answer: None
    on_step: Callable[[str], None] = lambda text: None
    git_log: Callable[[str, str], str] = lambda path, text: ""
    files_read: set[str] = field(default_factory=set)
    last_message: str = ""
    answered: bool = False  # the agent's latest message was an answer
    finished: bool = False  # the agent said that it has nothing to add
    _responses_before_end: int = 0

    def take_message(self, text: str) -> None:
        """Take findings from any message, so that a run that is stopped keeps what it had found."""
        if not text.strip():
            return
        answers = answers_in(text)
        self.last_message, self.answered = text, bool(answers)
        for answer in answers:
            if answer.finished and not self.finished:
                self.finished, self._responses_before_end = True, self.meter.spend.responses
            self.on_answer(answer)

    def check_caps(self) -> None:
        """An agent that has finished may state what that response cost, but one that goes on is held to the caps."""
        if self.finished and self.meter.spend.responses <= self._responses_before_end + 1:
            self.meter.check_time()
        else:
            self.meter.check_room()

    def relative(self, path: str) -> str:
        return path.removeprefix(f"{self.export}{os.sep}")

    def note_read(self, path: str) -> None:
        path = os.path.normpath(self.relative(path))
        if not os.path.isabs(path) and not path.startswith("..") and os.path.isfile(self.export / path):
            self.files_read.add(path)
            self.on_step(f"Read {path}")

    def require_answer(self, agent: str, other_output: str = "") -> None:
        if self.answered or self.finished:
            return
        said = shorten(self.last_message or other_output)
        raise AgentFailed(f"{agent} ended without findings. " + (f"It said: {said}" if said else "It said nothing."))


def shorten(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "…"
