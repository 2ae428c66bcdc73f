"""What this app adds to those below it."""

from django.db.backends.signals import connection_created

import memory.stores.forgetting
import memory.stores.overtaken
from memory.stores import copies, hashes
from novaberg_admin.journal import actions
from novaberg_admin.times import load_within_bounds
from novaberg_admin.web import sections

sections.notices.append(hashes.notice)
actions.companions.append(copies.write_copies)
connection_created.connect(load_within_bounds)
