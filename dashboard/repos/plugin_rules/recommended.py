"""The unified plugin's settings under which memory is stored, no paid survey starts and explored pages stay."""

from typing import Any

from dashboard.plugins.versions import Version, has_model_free_settings
from dashboard.server.extraction import CHUNKS

#: The pages that the plugin makes, and whose questions it resets.
PAGE_NAMES = (
    "Component map",
    "Core concepts",
    "Conventions and patterns",
    "Key decisions and rationale",
    "Initiatives and enhancements",
)
#: Observations need a model, and the plugin recalls nothing else unless it is told to.
FACT_TYPES = ["world", "experience"]


def unified_settings(version: Version | None, has_model: bool) -> dict[str, Any]:
    if not has_model_free_settings(version):
        # Its ingester replaces the pages' questions and sets strategies that need a model. It has no finer switch.
        return {"codebaseSurvey": False, "autoSeed": False} | ({} if has_model else {"autoReflect": False})
    # `"pages": false` is ignored: each has to be named.
    settings: dict[str, Any] = {"codebaseSurvey": False, "pages": dict.fromkeys(PAGE_NAMES, False)}
    if not has_model:
        settings |= {"retainExtractionMode": CHUNKS, "autoInject": "recall", "recallOptions": {"types": [*FACT_TYPES]}}
    return settings
