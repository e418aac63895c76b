"""What the screens of a bank have in common."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def show(request: HttpRequest, template: str, bank: str, tab: str, **context: Any) -> HttpResponse:
    form = context.get("form")
    status = 400 if request.method == "POST" and form is not None and form.errors else 200
    return render(request, f"banks/{template}.html", {"bank": bank, "tab": tab, **context}, status=status)
