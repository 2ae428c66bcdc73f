"""A list's rows as HTML. A template takes several times as long over fifty of them."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from memory.ui.rows import Row

register = template.Library()


@register.filter
def row_body(row: Row) -> SafeString:
    classes = "row-body retired" if row.retired else "row-body"
    return SafeString(
        f'<div class="{classes}">'
        f'<a class="row-text" href="{escape(row.url)}">{row.text}</a>'
        f'<div class="row-meta">{row.chips}<span>{escape(row.about)}</span></div></div>'
    )


@register.simple_tag
def row_items(rows: Iterable[Row], editable: bool) -> SafeString:
    select = f'type="checkbox" name="refs" form="bulk" aria-label="{escape(_("Select"))}"'
    edit = (
        '<button type="button" class="btn small quiet" data-edit data-key="e"'
        f' aria-expanded="false">{escape(_("Edit"))}</button>'
    )

    def item(row: Row) -> str:
        ref, body = escape(row.ref), row_body(row)
        content = f'<input {select} value="{ref}">{body}{edit}' if editable else body
        attributes = f'data-ref="{ref}" data-url="{escape(row.url)}" tabindex="-1"'
        return f'<li class="row" {attributes}>{content}</li>'

    return SafeString("\n".join(map(item, rows)))
