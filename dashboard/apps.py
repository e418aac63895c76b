from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules

from dashboard import allocator


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        allocator.tune()
        autodiscover_modules("tasks")
        autodiscover_modules("contributions")
