"""The agent's part of an exploration: prompts, runners, and the checking of its claims."""
