"""The pages beyond the five. Each is written only where there is something to show, and no model refreshes it."""

from pages.standard_pages import COMPONENTS, CONCEPTS, CONVENTIONS, DECISIONS, INITIATIVES, StandardPage

_REFERENCE = "Reference"

API = StandardPage("api", "API", COMPONENTS.tag, _REFERENCE, "Which HTTP routes does {} serve, and what handles each?")
DATA = StandardPage(
    "data", "Data model", CONCEPTS.tag, _REFERENCE, "Which tables does {} keep, with which columns and relations?"
)
CONFIGURATION = StandardPage(
    "configuration",
    "Configuration",
    CONVENTIONS.tag,
    _REFERENCE,
    "Which settings and environment variables does {} read, and with which defaults?",
)
COMMANDS = StandardPage(
    "commands", "Commands and jobs", COMPONENTS.tag, _REFERENCE, "Which commands, flags and jobs does {} have?"
)
FLOWS = StandardPage(
    "flows", "How it works", COMPONENTS.tag, _REFERENCE, "Which calls lead from an entry point of {} to its storage?"
)
CHANGES = StandardPage(
    "changes",
    "Where to change things",
    CONVENTIONS.tag,
    _REFERENCE,
    "Which files does a usual change to {} touch, and which tests go with them?",
)
DOCS = StandardPage("docs", "Documentation", CONVENTIONS.tag, _REFERENCE, "What do the documents of {} cover?")
FILES = StandardPage("files", "File guide", COMPONENTS.tag, "File guides", "What does each source file of {} define?")

#: What a reader finds on each page, in the order in which the pages are listed.
GIVES = {
    COMPONENTS: "What it is, how to run it, what the pieces are and what depends on what",
    CONCEPTS: "The types and functions to learn first",
    CONVENTIONS: "How to build, test and lint, and the habits of the code and its commits",
    DECISIONS: "Why the code is as it is, in its authors' words",
    INITIATIVES: "Recent work, the latest release and plans",
    API: "Each HTTP route, with its handler and guards",
    DATA: "The tables, their columns and their relations",
    CONFIGURATION: "Each setting, its default and where it is read",
    COMMANDS: "Commands with their flags, and background and scheduled jobs",
    FLOWS: "The calls from the main routes, commands and jobs to storage",
    CHANGES: "What a usual change touches, and the tests that go with it",
    DOCS: "The repo's own documents, and what each covers",
    FILES: "What each source file defines",
}


def topic_of(key: str) -> StandardPage:
    return next(topic for topic in GIVES if key.replace("/", "-").partition("-")[0] == topic.key)
