"""The agents that can add to a static survey. Each module offers `readiness()` and `run(session)`."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.agents.runners import api, claude, codex, opencode
from explorer.agents.runners.session import Readiness, Session


@dataclass(frozen=True)
class Runner:
    name: str
    label: str
    guarantee: str
    readiness: Callable[[], Readiness]
    run: Callable[[Session], None]


AGENTS = {
    runner.name: runner
    for runner in (
        Runner(
            "claude",
            "Claude Code",
            "We stop it one response short of the cap, and it knows the cap too. A large response can pass it.",
            claude.readiness,
            claude.run,
        ),
        Runner(
            "codex",
            "Codex",
            "We stop it one response short of the cap, at list prices. A large response can pass it.",
            codex.readiness,
            codex.run,
        ),
        Runner(
            "opencode",
            "opencode",
            "We stop it one response short of the cap, by the costs it reports. A large response can pass it.",
            opencode.readiness,
            opencode.run,
        ),
        Runner(
            "api",
            "Model API",
            "Never passes the cap on tokens, nor the one on dollars if the model's price is known.",
            api.readiness,
            api.run,
        ),
    )
}
