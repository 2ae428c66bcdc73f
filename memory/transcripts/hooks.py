"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from novaberg_admin.web import sections, slots
from novaberg_admin.web.sections import Group, Section

sections.register(Section("conversations", _("Conversations"), Group.UNDERSTAND, 10))
slots.fill("memory-origin", "transcripts/origin.html#slot")
