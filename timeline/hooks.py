"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

import timeline.calendars.jobs
import timeline.carrier
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("timeline", _("Timeline"), Group.FIND, 50))
