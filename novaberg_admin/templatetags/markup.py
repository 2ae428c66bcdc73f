"""`{{ text|stripped }}` for a text in a list, and `{{ text|rendered }}` within `.markdown`."""

from django import template
from django.template.defaultfilters import stringfilter

from novaberg_admin import markup

register = template.Library()
register.filter("stripped", stringfilter(markup.stripped))
register.filter("rendered", stringfilter(markup.rendered))
