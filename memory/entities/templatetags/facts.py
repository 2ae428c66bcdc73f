from django import template

from memory.stores.relations import as_sentence

register = template.Library()
register.filter("sentence", as_sentence)
