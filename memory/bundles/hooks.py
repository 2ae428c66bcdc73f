"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("memories", _("All memories"), Group.FIND, 10))
sections.register(Section("themes", _("Themes"), Group.FIND, 30))
sections.register(Section("time", _("Memories by date"), Group.FIND, 40))
