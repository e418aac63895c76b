"""What the last scan adds to the home page and to the search box."""

from collections.abc import Iterator

from django.urls import reverse

from dashboard import hooks
from dashboard.repos.reports import report_store
from dashboard.server.connection import Connection


@hooks.attention.register
def broken_memory(connection: Connection) -> Iterator[hooks.Attention]:
    for entry in report_store.overview_of(connection).get("attention", []):
        url = reverse("repos:repo", args=[entry["key"]])
        yield hooks.Attention(entry["level"], entry["text"].replace("`", ""), entry["bank"], url, entry["remedy"])


@hooks.destinations.register
def repos(connection: Connection) -> Iterator[hooks.Destination]:
    for key, name, path in report_store.rows_of(connection).exclude(name="").values_list("key", "name", "path"):
        yield hooks.Destination("repo", name, path, reverse("repos:wiki", args=[key]))
