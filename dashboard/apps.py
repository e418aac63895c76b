from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules

from dashboard import allocator


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        allocator.tune()
        import_module("dashboard.server.hooks")
        # `contributions` is the name that release 0.1.0 documented for `hooks`.
        for module in ("tasks", "hooks", "receivers", "contributions"):
            autodiscover_modules(module)
