"""Tags that every template has without loading them."""

from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from novaberg_admin.web import sections, slots

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: template.Context, name: str, /, *args: object, **query: Any) -> str:
    """The URL of a page of the present pair. Keywords become its query."""
    url: str = context["access"].url(name, *args, query=query)
    return url


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<i class="icon i-{}"></i>', name)


@register.simple_block_tag
def bulkbar(content: SafeString, url: str, label: str) -> SafeString:
    """The bar for the boxes with `form="bulk"`. Its buttons post them to `url`."""
    values = {"content": content, "url": url, "label": label}
    return render_to_string("components/bulk.html", values)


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
    assert context.template
    parts = map(context.template.engine.get_template, slots.templates[name])
    return SafeString("".join(part.render(context) for part in parts))


@register.simple_tag(takes_context=True)
def current_section(context: template.Context, groups: Any) -> str:
    """The section whose URL is the longest start of the page's, or of its `section_url`."""
    path = context.get("section_url") or context["request"].get_full_path()
    links = [
        (len(url), item.name)
        for _label, links in groups
        for item, url in links
        if path.startswith(url)
    ]
    return str(max(links, default=(0, ""))[1])
