"""`{{ error|sentence }}` puts an error of the server or of its model's provider into words."""

from django import template

from dashboard import model_errors

register = template.Library()
register.filter(model_errors.sentence)
