"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.recall.rules import Constants
from novaberg_admin.web import sections, slots
from novaberg_admin.web.sections import Group, Section

# A wrong constant stops the start, rather than the first question.
Constants.configured()
sections.register(Section("recall", _("Recall"), Group.UNDERSTAND, 20))
slots.fill("memory-panels", "recall/memory.html#slot")
slots.fill("turn-replay", "recall/turn.html#slot")
