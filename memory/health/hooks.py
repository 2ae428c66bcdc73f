"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from memory.health.report import total
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("health", _("Health"), Group.UPKEEP, 10, total))
