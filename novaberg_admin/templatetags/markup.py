"""`{{ text|excerpt:90 }}` for a memory in a list, `|shortened:80` for a name or a plain value,
and `|rendered` within `.markdown`.
"""

from django import template
from django.template.defaultfilters import stringfilter

from novaberg_admin import markup
from novaberg_admin.text import shortened

register = template.Library()
register.filter("shortened", stringfilter(shortened))
register.filter("stripped", stringfilter(markup.stripped))
register.filter("rendered", stringfilter(markup.rendered))


@register.filter
@stringfilter
def excerpt(text: str, length: int) -> str:
    # Markup takes up room, and a sign's partner may stand beyond the cut.
    return shortened(markup.stripped(shortened(text, length + 500)), length)
