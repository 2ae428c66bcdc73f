"""What this app adds to those below it."""

from django.utils.translation import gettext_lazy as _

import memory.butler.actions.decisions
import memory.butler.sure
from memory.butler.queue import Queue
from novaberg_admin.web import sections, slots
from novaberg_admin.web.sections import Group, Section

sections.register(
    Section("butler", _("Butler"), Group.TIDY, 10, lambda access: Queue(access).latest_count())
)
slots.fill("bulk-actions", "butler/decisions.html")
slots.fill("draft-suggestions", "butler/draft_slot.html")
