"""Tags that every template has without loading them."""

from collections.abc import Hashable
from typing import Any

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from novaberg_admin.web import sections, slots

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: template.Context, name: str, /, *args: object, **query: Any) -> str:
    """The URL of a page of the present pair. Keywords become its query."""
    url: str = context["access"].url(name, *args, query=query)
    return url


@register.tag
def once(parser: Parser, token: Token) -> template.Node:
    """`{% once a b %}` renders what it holds once for each pair, language and these values."""
    values = [parser.compile_filter(name) for name in token.split_contents()[1:]]
    content = parser.parse(["endonce"])
    parser.delete_first_token()
    return _Once(content, values)


class _Once(template.Node):
    def __init__(self, nodelist: template.NodeList, values: list[FilterExpression]) -> None:
        self.nodelist, self.values = nodelist, values
        self.rendered: dict[Hashable, str] = {}

    def render(self, context: template.Context) -> str:
        access = context.get("access")
        pair = access and (access.user_id, access.character_id, access.can_write)
        key = pair, get_language(), *(value.resolve(context) for value in self.values)
        if key not in self.rendered:
            self.rendered[key] = self.nodelist.render(context)
        return self.rendered[key]


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<i class="icon i-{}"></i>', name)


@register.simple_block_tag(takes_context=True)
def bulkbar(context: template.Context, content: SafeString, url: str, label: str) -> SafeString:
    """The bar for the boxes with `form="bulk"`. Its buttons post them to `url`."""
    with context.push(content=content, url=url, label=label):
        return _included(context, "components/bulk.html")


@register.simple_tag(takes_context=True)
def sidebar(context: template.Context) -> list[tuple[Any, list[tuple[sections.Section, str]]]]:
    access = context["access"]
    return [
        (group.label, [(section, access.url(section.name)) for section in members])
        for group, members in sections.grouped()
    ]


@register.simple_tag
def store_notice() -> str:
    return " ".join(filter(None, (notice() for notice in sections.notices)))


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    """What higher apps add to this place on a page."""
    return SafeString("".join(_included(context, part) for part in slots.templates[name]))


def _included(context: template.Context, name: str) -> SafeString:
    assert context.template
    return context.template.engine.get_template(name).render(context)


@register.simple_tag(takes_context=True)
def current_section(context: template.Context) -> str:
    """The section whose URL is the longest start of the page's, or of its `section_url`."""
    path = context.get("section_url") or context["request"].get_full_path()
    urls = {name: context["access"].url(name) for name in sections.sections}
    holding = [name for name, url in urls.items() if path.startswith(url)]
    return max(holding, key=lambda name: len(urls[name]), default="")
