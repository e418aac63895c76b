"""In any order of acts, a line whose save was confirmed stays until an act that saw it replaces it."""

import re
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from dashboard.mirror import tree_cache
from pages.editing import trash
from tests.editing.wiki import forms, said, typed
from tests.support.waiting import eventually

ANY = st.integers(0, 5)


def edits_in(text):
    return set(re.findall(r"Edit \d+\.", text))


def pick(items, number):
    return items[number % len(items)]


class Acts(RuleBasedStateMachine):
    def __init__(self, wiki, proxy, model):
        super().__init__()
        self.wiki, self.proxy, self.model = wiki, proxy, model
        self.numbers = count()
        self.confirmed = set()
        #: Screens that stay open while other acts go on: the page, its text then, its editor and its history.
        self.tabs = []
        self.seed()
        self.save(self.open(self.pages[0]))

    @property
    def pages(self):
        return [node for node in self.wiki.api.knowledge.tree(self.wiki.bank) if node.kind == "page"]

    @property
    def trashed(self):
        connection, bank = self.wiki.connection, self.wiki.bank
        return trash.listed(connection, bank, tree_cache.get(connection, bank, max_age=0))

    def open(self, page):
        editor = self.wiki.get("edit", page.id)
        self.tabs.append((page, typed(editor, "text"), editor, self.wiki.get("history", page.id)))
        return self.tabs[-1]

    def save(self, tab, rewrite=False):
        _, seen, editor, _ = tab
        line = f"Edit {next(self.numbers)}."
        text = f"## Ports\n\n{line}\n" if rewrite else f"{seen}\n\n{line}\n"
        if "Saved, and read back" in said(self.wiki.submit(editor, "Save", text=text, correct=None)):
            self.confirmed = (self.confirmed - edits_in(seen)) | edits_in(text)

    def start_refresh(self, page):
        self.wiki.facts(f"Which ports? Service {next(self.numbers)} has the port {self.model.marker}.")
        return self.wiki.api.models.refresh(self.wiki.bank, page.model_id)

    def outwait(self, operation):
        """One that finds its page gone waits a minute for its next try, which need not be awaited."""

        def has_run():
            now = self.wiki.api.operations.get(self.wiki.bank, operation)
            return now.finished or (now.status == "pending" and now.retries)

        eventually(has_run)

    @precondition(lambda self: self.pages)
    @rule(page=ANY, rewrite=st.booleans())
    def save_in_a_new_tab(self, page, rewrite):
        self.save(self.open(pick(self.pages, page)), rewrite)

    @rule(tab=ANY, rewrite=st.booleans())
    def save_in_an_old_tab(self, tab, rewrite):
        self.save(pick(self.tabs, tab), rewrite)

    @precondition(lambda self: self.pages)
    @rule(page=ANY, step=st.sampled_from(["/nodes/", "transfer/import"]))
    def save_as_a_refresh_begins(self, page, step):
        page, started = pick(self.pages, page), []

        def begin(request, forward):
            calls = len(self.model.calls(kind="delta"))
            self.model.on(kind="delta", delay=3, times=1)
            started.append(self.start_refresh(page))
            eventually(lambda: len(self.model.calls(kind="delta")) > calls)
            return forward(request)

        tab = self.open(page)
        self.proxy.rule(begin, path=step, times=1)
        self.save(tab)
        self.proxy.heal()
        for operation in started:
            self.outwait(operation)

    @precondition(lambda self: self.pages)
    @rule(page=ANY)
    def refresh(self, page):
        self.outwait(self.start_refresh(pick(self.pages, page)))

    @rule(tab=ANY)
    def restore_a_version(self, tab):
        page, seen, editor, history = tab = pick(self.tabs, tab)
        # The same form sent again would count as a double click.
        self.tabs[self.tabs.index(tab)] = page, seen, editor, editor
        can_restore = any("Restore" in form.buttons for form in forms(history))
        if can_restore and "Restored, and read back" in said(self.wiki.submit(history, "Restore")):
            self.confirmed = (self.confirmed - edits_in(seen)) | edits_in(self.wiki.text(page))

    @precondition(lambda self: self.pages)
    @rule(page=ANY)
    def move(self, page):
        form = self.wiki.get("move", pick(self.pages, page).id)
        self.wiki.submit(form, "name", name=f"Page {next(self.numbers)}", parent="")

    @precondition(lambda self: self.pages)
    @rule(page=ANY, with_folder=st.booleans(), seed_again=st.booleans())
    def delete(self, page, with_folder, seed_again):
        page = pick(self.pages, page)
        self.wiki.submit(self.wiki.get("delete", (with_folder and page.parent_id) or page.id), "Move to trash")
        if seed_again:
            self.seed()

    @precondition(lambda self: self.trashed)
    @rule(entry=ANY)
    def restore_from_the_trash(self, entry):
        assert "Restored “" in said(self.wiki.post("untrash", pick(self.trashed, entry).pk))

    @rule()
    def seed(self):
        self.wiki.seed("## Ports\n\nFrom the template.\n")

    @invariant()
    def every_confirmed_line_is_on_a_page_or_in_the_trash(self):
        texts = [self.wiki.text(page) for page in self.pages]
        texts += [page["body"] for entry in self.trashed for page in entry.pages]
        assert self.confirmed <= edits_in("\n".join(texts))

    def teardown(self):
        for _ in self.trashed:
            self.restore_from_the_trash(0)
        assert not self.trashed and not any("being saved" in path for path in self.wiki.paths())
        self.every_confirmed_line_is_on_a_page_or_in_the_trash()


def test_no_confirmed_text_is_lost(living, llm_proxy, model, new_bank):
    def acts():
        living.bank = new_bank()
        return Acts(living, llm_proxy, model)

    # A step takes seconds, so a failing run is shown as it was found, not shrunk.
    options = {"max_examples": 3, "stateful_step_count": 10, "phases": [Phase.generate], "deadline": None}
    run_state_machine_as_test(
        acts, settings=settings(derandomize=True, database=None, suppress_health_check=list(HealthCheck), **options)
    )
