from dashboard import hooks
from dashboard.mirror import tree_cache

hooks.page_counts.register(lambda connection: tree_cache.page_counts(connection).items())
