from django import template
from django.utils.safestring import SafeString

from memory.entities.finding import entities_named
from memory.query.search import patterns
from memory.stores.relations import as_sentence
from memory.ui.rows import Chips
from novaberg_admin.access.grants import Access

MOST_HITS = 8

register = template.Library()
register.filter("sentence", as_sentence)


@register.simple_tag
def entity_hits(access: Access, query: str) -> list[SafeString]:
    found, chips = entities_named(access, query)[:MOST_HITS], Chips(access)
    return [chips.entity(entity, patterns(query)) for entity in found]
