"""What this app adds to those below it."""

import memory.stores.declared
from memory.stores import hashes
from novaberg_admin.web import sections

sections.notices.append(hashes.notice)
