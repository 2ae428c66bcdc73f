"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

import memory.review.examining
from memory.review.queues import open_count
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("review", _("Review"), Group.TIDY, 20, open_count))
