"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.world.facts.review import open_count
from novaberg_admin.web import sections, slots
from novaberg_admin.web.sections import Group, Section

sections.register(Section("facts", _("Facts"), Group.TIDY, 40, open_count))
sections.register(Section("objects", _("Objects"), Group.FIND, 60))

slots.fill("bundle-actions", "world/slots/theme_actions.html")
slots.fill("entity-actions", "world/slots/entity_actions.html")
slots.fill("entity-about", "world/slots/entity_about.html")
slots.fill("memory-actions", "world/slots/memory_actions.html")
slots.fill("theme-tabs", "world/slots/theme_tabs.html")
slots.fill("theme-bulk", "world/slots/theme_bulk.html")
