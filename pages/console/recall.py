"""Recall, with the user's own options or a plugin's."""

import time
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.hindsight import errors
from dashboard.repos.agents import RecallSettings, recall_settings
from dashboard.server import connection
from pages.console.forms import QuestionForm

DEFAULTS = {"budget": "mid", "max_tokens": 4096, "tags_match": "any"}


@require_safe
def screen(request: HttpRequest, bank: str) -> HttpResponse:
    plugins = recall_settings()
    plugin = next((each for each in plugins if each.plugin == request.GET.get("plugin")), None)
    values: dict[str, Any] = DEFAULTS | request.GET.dict() | {"types": request.GET.getlist("types")}
    typed = values.get("q", "").strip()
    if plugin and not plugin.uses_reflect:
        values |= _as_sent_by(plugin, typed)
    # Loading a plugin's settings before there is a question is no mistake.
    asked = "q" in request.GET and bool(typed or not plugin) and not (plugin and plugin.uses_reflect)
    form = QuestionForm(values) if asked else QuestionForm(initial=values)
    context = {"bank": bank, "tab": "console", "tool": "recall", "form": form, "plugins": plugins, "plugin": plugin}
    context |= {"question": typed, "shortened": plugin and not plugin.uses_reflect and values["q"] != typed}
    client = connection.current().client
    if not form.is_valid():
        client.banks.require(bank)
        return render(request, "search/recall.html", context)
    began = time.monotonic()
    try:
        memories = client.memories.recall(bank, form.cleaned_data["q"], **form.options())
    except errors.NotFound:
        raise
    except errors.HindsightError as error:
        form.add_error(None, str(error))
        return render(request, "search/recall.html", context)
    context |= {"recalled": True, "memories": memories, "milliseconds": round((time.monotonic() - began) * 1000)}
    return render(request, "search/recall.html", context)


def _as_sent_by(plugin: RecallSettings, question: str) -> dict[str, Any]:
    return {
        "q": question[: plugin.max_query_chars],
        "budget": plugin.budget,
        "max_tokens": plugin.max_tokens,
        "types": list(plugin.types),
        "tags": plugin.tags,
        "tags_match": plugin.tags_match,
    }
