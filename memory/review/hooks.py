"""What this app adds to those below it."""

from django.utils.translation import pgettext_lazy

import memory.review.examining
from memory.review.queues import open_count
from novaberg_admin.web import sections
from novaberg_admin.web.sections import Group, Section

sections.register(Section("review", pgettext_lazy("section", "Review"), Group.TIDY, 20, open_count))
