"""What the screens of a bank have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dashboard.hindsight import errors
from dashboard.problems import Problem


def show(request: HttpRequest, template: str, bank: str, tab: str, **context: Any) -> HttpResponse:
    form = context.get("form")
    status = 400 if request.method == "POST" and form is not None and form.errors else 200
    return render(request, f"banks/{template}.html", {"bank": bank, "tab": tab, **context}, status=status)


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to: None unless it was submitted."""
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_on(form: Form) -> Iterator[None]:
    """Puts a failure on the form, which is then shown again with all that was typed."""
    try:
        yield
    except (errors.HindsightError, Problem) as error:
        form.add_error(None, str(error))
