"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.entities import fact_texts, titles
from memory.entities.actions import merge_entities
from memory.stores.copies import other_copies
from novaberg_admin.journal.actions import companions
from novaberg_admin.journal.entries import named_titles
from novaberg_admin.web import sections, slots
from novaberg_admin.web.sections import Group, Section

sections.register(Section("entities", _("Entities"), Group.FIND, 20))
slots.fill("bundle-actions", "entities/slots/open.html")
slots.fill("search-hits", "entities/slots/hits.html")

companions.append(fact_texts.follow_names)
other_copies.append(fact_texts.catch_up)
named_titles[merge_entities.label] = titles.of_merges
