"""Reading an exploration's pages from its draft, which needs no server."""

from itertools import groupby

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard import markdown
from explorer.citations import links
from explorer.survey.results import link_pages
from explorer.views import runs


@require_safe
def page(request: HttpRequest, run_id: int, number: int) -> HttpResponse:
    run = runs.find(run_id)
    if not run.draft or not 1 <= number <= len(run.draft["pages"]):
        raise Http404("That page is no longer kept. Only a repo's last few explorations keep theirs.")
    pages = [
        each | {"url": reverse("explorer:preview", args=[run.pk, at])} for at, each in enumerate(run.draft["pages"], 1)
    ]
    shown = pages[number - 1]
    viewer = reverse("explorer:run_code", args=[run.pk])
    cited = dict.fromkeys(run.draft["cited"][shown["key"]], run.commit)
    code_link = links.linker(run.remote, cited, run.pushed, viewer)
    targets = {f"draft-{at}": (each["name"], each["url"]) for at, each in enumerate(pages)}
    text = link_pages(shown["markdown"], {name: key for key, (name, _) in targets.items()})
    written = run.outcome.pages.get(shown["key"])
    context = {
        "run": run,
        "page": shown,
        "text": markdown.render(text, title=shown["name"], page_link=targets.get, code_link=code_link),
        "folders": [(folder, list(inside)) for folder, inside in groupby(pages, lambda each: each["folder"])],
        "previous": pages[number - 2] if number > 1 else None,
        "next": pages[number] if number < len(pages) else None,
        "published_url": written and reverse("pages:page", args=[run.bank, written["id"]]),
    }
    return render(request, "explorer/preview.html", context)
