"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

import memory.world.tables
from memory.world.facts.review import open_count
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("facts", _("Facts"), Group.TIDY, 40, open_count))
sections.register(Section("objects", _("Objects"), Group.FIND, 60))
