"""For screens that have to say how this server gets a language model."""

from typing import Any

from django import template

from dashboard.server import connection, providers

register = template.Library()


@register.inclusion_tag("server/_give_model.html", takes_context=True)
def give_model(context: template.Context) -> dict[str, Any]:
    is_embedded = connection.current().is_embedded
    return {"is_embedded": is_embedded, "how": providers.give_model_html(is_embedded), "can": context.get("can")}
