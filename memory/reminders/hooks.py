"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.reminders.listing import due_count
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("reminders", _("Reminders"), Group.TIDY, 30, due_count))
