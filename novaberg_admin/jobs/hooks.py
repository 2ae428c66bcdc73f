"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

import novaberg_admin.jobs.upkeep
from novaberg_admin.jobs import routines
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("background", _("Background work"), Group.UPKEEP, 90))
sections.notices.append(routines.notice)
