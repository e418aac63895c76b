from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules

from dashboard import allocator


class DashboardConfig(AppConfig):
    name = "dashboard"
    #: The modules to load from each app. `contributions` is the name that release 0.1.0 documented for `hooks`.
    discovered: tuple[str, ...] = ("tasks", "hooks", "receivers", "contributions")

    def ready(self) -> None:
        allocator.tune()
        import_module("dashboard.server.hooks")
        for module in self.discovered:
            autodiscover_modules(module)
