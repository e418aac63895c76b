"""Django's templates, which also tell `failures` what they were given to draw."""

from typing import Any

from django.http import HttpRequest
from django.template.backends import django

from dashboard.web import failures


class Template(django.Template):
    def render(self, context: dict[str, Any] | None = None, request: HttpRequest | None = None) -> str:
        if request and context:
            failures.note_drawn(request, context)
        return super().render(context, request)


class Templates(django.DjangoTemplates):
    def get_template(self, template_name: str) -> Template:
        return Template(super().get_template(template_name).template, self)
