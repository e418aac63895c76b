import json

import pytest

from pages.seeding import gallery
from pages.seeding.formats import reading
from pages.seeding.seeder import Seeder, SeedOptions


class Seeding:
    """Templates against one connection. A template is a built-in's name, text, data or a Source."""

    def __init__(self, connection):
        self.connection, self.client = connection, connection.client

    def seeder(self, template):
        if isinstance(template, dict):
            template = json.dumps(template, indent=1)
        if isinstance(template, str):
            template = reading.parse(gallery.text_of(template) or template, "test.yaml")
        return Seeder(self.connection, template)

    def preview(self, bank, template, **choices):
        return self.seeder(template).preview(bank, SeedOptions(**choices)).report()

    def apply(self, bank, template, overwrite=(), **choices):
        def tokens_for(plan):
            return {
                c.overwrite_token(bank) for c in plan.changes if overwrite is True or f"{c.kind}:{c.name}" in overwrite
            }

        return self.seeder(template).apply(bank, SeedOptions(**choices), tokens_for)

    def tree(self, bank):
        """Every node by its path, a folder's ending in a slash. No path may occur twice."""
        paths, found = {None: ""}, {}
        for node in self.client.knowledge.tree(bank):
            paths[node.id] = paths[node.parent_id] + node.name + "/" * (node.kind == "folder")
            assert paths[node.id] not in found
            found[paths[node.id]] = node
        return found

    def text(self, bank, path):
        return self.client.knowledge.page(bank, self.tree(bank)[path].id).body


@pytest.fixture
def seeding(connection):
    return Seeding(connection)


@pytest.fixture
def seeding_at(connect):
    return lambda server: Seeding(connect(server))
