"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("overview", _("Overview"), Group.START, 10))
