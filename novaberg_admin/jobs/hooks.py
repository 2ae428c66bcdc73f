"""What this app adds to those below it."""

import novaberg_admin.jobs.upkeep
from novaberg_admin.jobs import routines
from novaberg_admin.web import sections

sections.notices.append(routines.notice)
